"""Similarity features for every word pair of a batch."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..batching import pad_rows, to_device
from ..encoder.states import SideBatch
from ..pairs import Pair

OUTSIDE = -1e4
"""A score that loses to every real one, yet keeps a softmax over padding alone finite."""


class PairFeatures(nn.Module):
    """Features that name no language, so that they carry over to unseen ones.

    For each tapped layer: the words' cosine, its softmax along rows and columns, its distance
    from the row's and the column's best, and the two softmaxes over pieces, summed by word.
    Once: whether the words are equal, and their distance from the diagonal.
    """

    def __init__(self, taps: int) -> None:
        super().__init__()
        self.size = 7 * taps + 2
        self.log_sharpness = nn.Parameter(torch.full((2, taps, 1, 1), math.log(20.0)))

    def forward(self, pairs: Sequence[Pair], source: SideBatch, target: SideBatch) -> Tensor:
        """[B, n, m, size]"""
        word_sharpness, piece_sharpness = self.log_sharpness.exp()
        cosine = _cosine(source.words, target.words)
        by_row, by_column = _masked(cosine, source.mask, target.mask)
        piece_by_row, piece_by_column = _masked(
            _cosine(source.pieces, target.pieces) * piece_sharpness,
            source.members.any(1),
            target.members.any(1),
        )
        features = [
            2 * cosine,
            2 * (by_row * word_sharpness).softmax(3),
            2 * (by_column * word_sharpness).softmax(2),
            4 * (cosine - by_row.amax(3, keepdim=True)),
            4 * (cosine - by_column.amax(2, keepdim=True)),
            2 * source.averaging @ piece_by_row.softmax(3) @ target.members[:, None].mT,
            2 * source.members[:, None] @ piece_by_column.softmax(2) @ target.averaging.mT,
            equal_words(pairs, cosine.device)[:, None].to(cosine.dtype),
            (progress(source.mask)[:, :, None] - progress(target.mask)[:, None]).abs()[:, None],
        ]
        return torch.cat(features, dim=1).permute(0, 2, 3, 1)


def _cosine(left: Tensor, right: Tensor) -> Tensor:
    rows, columns = (x.norm(dim=-1, keepdim=True).clamp(min=1e-6) for x in (left, right))
    return left @ right.mT / (rows * columns.mT)


def _masked(scores: Tensor, rows: Tensor, columns: Tensor) -> tuple[Tensor, Tensor]:
    """[B, taps, n, m] scores, made ready for comparing along a row and along a column."""
    return (
        scores.masked_fill(~columns[:, None, None], OUTSIDE),
        scores.masked_fill(~rows[:, None, :, None], OUTSIDE),
    )


def progress(mask: Tensor) -> Tensor:
    """[B, n]: how far through its sentence each word is, from 0 to 1."""
    return (mask.cumsum(1) - 0.5) / mask.sum(1, keepdim=True)


def equal_words(pairs: Sequence[Pair], device: torch.device) -> Tensor:
    """[B, n, m], true where the two words are the same string."""
    source, target = (
        to_device(pad_rows([list(map(hash, side.words)) for side in sides], -1), device)
        for sides in ([pair.source for pair in pairs], [pair.target for pair in pairs])
    )
    return source[:, :, None] == target[:, None]
