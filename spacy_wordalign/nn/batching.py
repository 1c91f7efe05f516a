"""Grouping work under a budget, and moving it to the device."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

CPU_PIECES, GPU_PIECES = 2048, 65_536


class BatchSizes(NamedTuple):
    """Every budget follows from the number of word pieces in a batch of pairs.

    A CPU is fastest on batches that stay in its cache and have no padding. A GPU is fastest with
    few calls, so from `wide` on a batch is one encoder call with one attention call a layer.
    """

    pieces: int

    @property
    def wide(self) -> bool:
        return self.pieces > 4 * CPU_PIECES

    @property
    def encoder_pieces(self) -> int:
        """Pieces in one encoder call, special tokens included."""
        return 2 * self.pieces if self.wide else self.pieces * 11 // 32

    def cells(self, training: bool) -> int:
        """Word pairs in one padded batch of grids."""
        return 16 * self.pieces if self.wide else self.pieces * 3 // (1 + training)


def runs_under(sizes: Sequence[int], budget: int) -> Iterator[slice]:
    """Consecutive items whose sizes add up to at most `budget`. A larger item goes alone."""
    start = total = 0
    for index, size in enumerate(sizes):
        if total + size > budget and index > start:
            yield slice(start, index)
            start, total = index, 0
        total += size
    if start < len(sizes):
        yield slice(start, len(sizes))


def grid_batches(shapes: Sequence[tuple[int, int]], budget: int) -> Iterator[list[int]]:
    """Indices of grids of like shape that, padded to one shape, hold at most `budget` cells."""
    batch: list[int] = []
    rows = columns = 0
    for index in sorted(range(len(shapes)), key=lambda i: (max(shapes[i]), shapes[i])):
        n, m = shapes[index]
        if batch and (len(batch) + 1) * max(rows, n) * max(columns, m) > budget:
            yield batch
            batch, rows, columns = [], 0, 0
        batch.append(index)
        rows, columns = max(rows, n), max(columns, m)
    if batch:
        yield batch


def to_device(array: NDArray, device: torch.device) -> Tensor:
    """Send an array without waiting for the work that a GPU has queued."""
    tensor = torch.from_numpy(array)
    if device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def length_mask(lengths: Sequence[int] | NDArray) -> NDArray:
    """[rows, longest], true within each row's length."""
    sizes = numpy.asarray(lengths)
    return numpy.arange(sizes.max()) < sizes[:, None]


def pad_rows(rows: Sequence[Sequence[int]], value: int) -> NDArray:
    """Rows of integers as one [rows, longest] array."""
    mask = length_mask([len(row) for row in rows])
    padded = numpy.full(mask.shape, value, dtype=numpy.int64)
    padded[mask] = numpy.fromiter(chain.from_iterable(rows), numpy.int64)
    return padded


def join_ranges(starts: Sequence[int] | NDArray, lengths: Sequence[int] | NDArray) -> NDArray:
    """The ranges of these starts and lengths, end to end."""
    mask = length_mask(lengths)
    return (numpy.asarray(starts)[:, None] + numpy.arange(mask.shape[1]))[mask]
