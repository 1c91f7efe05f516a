"""Giving memory back to the system. These are hints to Linux, and change no value.

`benchmarks.speed.startup --memory` measures what they save.
"""

import ctypes
import mmap
import sys
from functools import cache

from torch import Tensor

_MADV_PAGEOUT = 21


def page_out(weight: Tensor) -> None:
    """Drop the pages of a weight that is mapped from a file. They come back if it is read again."""
    if (libc := _libc()) and weight.is_cpu and weight.is_contiguous():
        start = -(-weight.data_ptr() // mmap.PAGESIZE) * mmap.PAGESIZE
        length = (weight.data_ptr() + weight.nbytes - start) // mmap.PAGESIZE * mmap.PAGESIZE
        if length > 0:
            libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(length), _MADV_PAGEOUT)


def trim_heap() -> None:
    """Return the memory that glibc keeps after many small objects have been freed."""
    if trim := getattr(_libc(), "malloc_trim", None):
        trim(0)


@cache
def _libc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if sys.platform == "linux" else None
