"""Choosing the torch device."""

import re

import torch


def check_device_name(name: str) -> str:
    if not re.fullmatch(r"cpu|mps|auto|cuda(:\d+)?", name):
        raise ValueError(f"`device` is {name!r}, but must be cpu, cuda, cuda:N, mps or auto.")
    return name


def has_device(name: str) -> bool:
    kind, _, index = check_device_name(name).partition(":")
    if kind == "cuda":
        return int(index or 0) < torch.cuda.device_count()
    return kind != "mps" or torch.backends.mps.is_available()


def find_device(name: str) -> torch.device:
    """The named device if this machine has it; for `auto`, the first of cuda, mps and cpu."""
    if not has_device(name):
        raise ValueError(
            f"`device` is {name!r}, but torch {torch.__version__} finds no such device here. "
            "Use 'cpu' or 'auto', or install a build of torch for your hardware."
        )
    return torch.device(
        next(filter(has_device, ("cuda", "mps", "cpu"))) if name == "auto" else name
    )


def check_not_forked(name: str, *, loaded: bool) -> None:
    """In a forked process, refuse a GPU that the parent has started or `loaded` the model on."""
    if name == "cpu" or not (loaded or torch.cuda._is_in_bad_fork()):
        return
    if (device := find_device(name)).type != "cpu":
        raise RuntimeError(
            f"The aligner runs on {device}, which a process cannot use once it is forked from one "
            "that has started it. On a GPU, leave `n_process` at 1, or call "
            "multiprocessing.set_start_method('spawn') first. For workers on the CPU, set `device` "
            "to 'cpu'."
        )
