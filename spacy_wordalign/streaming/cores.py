"""How many threads this machine can really run, and how to hold a process to its share."""

import os


def available_cores() -> int:
    """The cores that affinity and a container's quota allow."""
    from loky import cpu_count

    return cpu_count()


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
