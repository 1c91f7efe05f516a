"""The table of piece vectors, which is most of a multilingual encoder's file."""

import json
import os
import weakref
from pathlib import Path
from typing import Any

import numpy
import torch
from torch import Tensor, nn


class PieceTable(nn.Embedding):
    """After `read_from`, a lookup reads its rows from the file and not through the mapped weight.

    Linux maps 64 kB or more around each row that is touched, so resident memory would grow with
    the corpus's vocabulary, up to the table's size. The weights are uninitialised until loaded.
    """

    _file: "_RowFile | None" = None

    def reset_parameters(self) -> None:
        """Left uninitialised."""

    def read_from(self, path: str | Path, key: str) -> None:
        """Say that the present weight is the tensor `key` of this safetensors file."""
        if hasattr(os, "pread") and not self.weight.is_inference():
            self._file = _RowFile(path, key, self.weight)

    def forward(self, ids: Tensor) -> Tensor:
        if self._file is None or self.weight.requires_grad or not self._file.holds(self.weight):
            return super().forward(ids)
        distinct, places = numpy.unique(ids.numpy(), return_inverse=True)
        return self._file.rows(distinct.tolist())[torch.from_numpy(places).view(ids.shape)]

    def __getstate__(self) -> dict[str, Any]:
        """A copy has weights of its own, or is in another process."""
        return super().__getstate__() | {"_file": None}


class _RowFile:
    """Stays open, so that it is the mapped file even after another has taken its name."""

    def __init__(self, path: str | Path, key: str, weight: Tensor) -> None:
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        length = int.from_bytes(os.pread(self._descriptor, 8, 0), "little")
        entry = json.loads(os.pread(self._descriptor, length, 8))[key]
        self._start, self._width = 8 + length + entry["data_offsets"][0], weight.shape[1]
        self._state = (weight.data_ptr(), weight._version) if entry["dtype"] == "F32" else None

    def holds(self, weight: Tensor) -> bool:
        """Whether the weight has been neither moved nor changed."""
        return weight.is_cpu and self._state == (weight.data_ptr(), weight._version)

    def rows(self, ids: list[int]) -> Tensor:
        size = 4 * self._width
        parts = [os.pread(self._descriptor, size, self._start + size * row) for row in ids]
        return torch.frombuffer(bytearray().join(parts), dtype=torch.float32).view(len(ids), -1)
