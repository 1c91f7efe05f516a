"""How many threads this machine can really run, and how to hold a process to its share."""

import contextlib
import math
import os
from pathlib import Path


def available_cores() -> int:
    """The cores that affinity and a container's quota allow, which `cpu_count` ignores."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


def threads_per_worker(workers: int) -> int:
    share = max(1, available_cores() // workers)
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(share, int(asked)) if asked.isdecimal() and int(asked) else share


def limit_threads(threads: int) -> None:
    """Most of these pools are sized when their library is first imported, so call this early."""
    for pool in ("OMP", "MKL", "OPENBLAS", "BLIS", "RAYON"):
        os.environ[f"{pool}_NUM_THREADS"] = str(threads)
    import torch

    torch.set_num_threads(threads)
