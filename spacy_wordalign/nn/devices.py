"""Choosing the torch device."""

import re

import torch


def check_device_name(name: str) -> str:
    if not re.fullmatch(r"cpu|mps|auto|cuda(:\d+)?", name):
        raise ValueError(f"`device` is {name!r}, but must be cpu, cuda, cuda:N, mps or auto.")
    return name


def find_device(name: str) -> torch.device:
    """The named device if this machine has it; for `auto`, the first of cuda, mps and cpu."""
    counts = {"cuda": torch.cuda.device_count(), "mps": torch.backends.mps.is_available(), "cpu": 1}
    if check_device_name(name) == "auto":
        name = next(kind for kind, count in counts.items() if count)
    device = torch.device(name)
    if (device.index or 0) >= counts[device.type]:
        raise ValueError(
            f"`device` is {name!r}, but torch {torch.__version__} finds no such device here. "
            "Use 'cpu' or 'auto', or install a build of torch for your hardware."
        )
    return device
