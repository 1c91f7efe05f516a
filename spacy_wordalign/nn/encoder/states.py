"""Encoder states of pairs, and padded batches of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from ..batching import length_mask, pad_rows, to_device
from ..pairs import Pair, Side
from .model import Encoder
from .wordpieces import Framed


@dataclass
class SideBatch:
    """`pieces` is [B, taps, P, width]; `members` is [B, n, P], 1 where a word owns a piece."""

    pieces: Tensor
    members: Tensor

    @cached_property
    def mask(self) -> Tensor:
        """[B, n], true for real words."""
        return self.members.any(2)

    @cached_property
    def averaging(self) -> Tensor:
        """[B, 1, n, P] weights that average each word's pieces."""
        return (self.members / self.members.sum(2, keepdim=True).clamp(min=1))[:, None]

    @cached_property
    def words(self) -> Tensor:
        """[B, taps, n, width]"""
        return self.averaging @ self.pieces


class Placement(NamedTuple):
    """The rows at which a pair's two texts start, and the rows of the inputs that hold them."""

    source: int
    target: int
    inputs: tuple[range, ...]


class PairStates:
    """Encodes pairs, each distinct input once.

    With `together`, a pair that fits the window is one input, and a longer one is two.
    """

    def __init__(
        self, encoder: Encoder, pairs: Sequence[Pair], taps: Sequence[int], *, together: bool
    ) -> None:
        framed = [_frame(encoder, pair, together) for pair in pairs]
        distinct = dict.fromkeys(x for inputs in framed for x in inputs)
        inputs = sorted(distinct, key=lambda x: len(x.ids))
        offsets = accumulate((len(x.ids) for x in inputs), initial=0)
        rows = {x: range(at, at + len(x.ids)) for x, at in zip(inputs, offsets, strict=False)}
        self.pairs = pairs
        self.states = encoder(inputs, taps)
        self.placements = []
        for parts in framed:
            source, target = (rows[x].start + start for x in parts for start in x.starts)
            self.placements.append(Placement(source, target, tuple(rows[x] for x in parts)))

    def batch(self, indices: Sequence[int]) -> tuple[SideBatch, SideBatch]:
        return (
            self._pad([(self.pairs[i].source, self.placements[i].source) for i in indices]),
            self._pad([(self.pairs[i].target, self.placements[i].target) for i in indices]),
        )

    def _pad(self, sides: Sequence[tuple[Side, int]]) -> SideBatch:
        device = self.states.device
        mask = length_mask([len(side.ids) for side, _ in sides])
        starts = numpy.array([start for _, start in sides])
        rows = (starts[:, None] + numpy.arange(mask.shape[1])) * mask
        taps = self.states.shape[1]
        at = to_device(rows[:, None] * taps + numpy.arange(taps)[:, None], device)
        pieces = self.states.flatten(0, 1).index_select(0, at.flatten()).unflatten(0, at.shape)
        owners = to_device(pad_rows([side.owners for side, _ in sides], -1), device)
        words = torch.arange(max(len(side) for side, _ in sides), device=device)
        members = owners[:, None] == words[:, None]
        return SideBatch(pieces, members.to(pieces.dtype))


def fits_together(encoder: Encoder, pair: Pair, extra: int = 0) -> bool:
    return pair.piece_count + encoder.tokenizer.special_count(2) + extra <= encoder.window


def _frame(encoder: Encoder, pair: Pair, together: bool) -> tuple[Framed, ...]:
    frame = encoder.tokenizer.frame
    if together and fits_together(encoder, pair):
        return (frame(pair.source.ids, pair.target.ids),)
    return frame(pair.source.ids), frame(pair.target.ids)
