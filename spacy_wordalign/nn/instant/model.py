"""Instant: cached word vectors, and a small convolutional network over the grid."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..batching import grid_batches, length_mask, to_device
from ..encoder.model import Encoder
from ..grid_aligner import GridAligner
from ..onepass.features import OUTSIDE, equal_words, progress
from ..pairs import Pair, Side
from .words import POOLS, WordVectors

_TRAITS = 48
_FEATURES = 8 + POOLS**2
# A shorter side counts as this many words, or a batch of short pairs would hold many word vectors.
_FEWEST = 12


class _Sentences(NamedTuple):
    """One side of a batch. `outside` is 0 for a word and OUTSIDE for padding."""

    meanings: Tensor  # [B, n, POOLS * width]
    context: Tensor  # [B, n, _TRAITS]
    progress: Tensor  # [B, n]
    outside: Tensor  # [B, n]


class Instant(GridAligner):
    """Uses the encoder's piece table alone, so give it an encoder with `layers = 0`.

    Padding never reaches a real cell, so a pair's result does not depend on its batch.

    width: the width to which piece vectors are projected.
    channels: the width of the network over the grid.
    blocks: the depth of that network.
    dropout: the dropout on piece vectors.
    possible, lift, cautious_lift: as for `OnePass.v1`.
    """

    def __init__(
        self,
        encoder: Encoder,
        *,
        width: int = 256,
        channels: int = 16,
        blocks: int = 6,
        dropout: float = 0.1,
        possible: str = "mask",
        lift: float = 0.0,
        cautious_lift: float = 0.0,
    ) -> None:
        super().__init__(encoder, possible, lift, cautious_lift)
        encoder.stack().requires_grad_(False)
        table = encoder.transformer.get_input_embeddings()
        self.width = width
        self.words = WordVectors(table.weight.shape[1], width, _TRAITS, dropout)
        self.context = nn.ModuleList(nn.Linear(3 * _TRAITS, _TRAITS) for _ in range(2))
        self.match = nn.Linear(_TRAITS, _TRAITS, bias=False)
        self.log_sharpness = nn.Parameter(torch.tensor(math.log(15.0)))
        self.cell = nn.Linear(_FEATURES, channels)
        # What a word adds to each cell of its row or column, in the first layer and in each block.
        self.row = nn.Linear(_TRAITS, (blocks + 1) * channels)
        self.column = nn.Linear(_TRAITS, (blocks + 1) * channels)
        self.row.weight.data *= 0.2
        self.column.weight.data *= 0.2
        self.blocks = nn.ModuleList(_Block(channels, 1 + k % 2) for k in range(blocks))
        self.logit = nn.Linear(channels, 1)
        nn.init.constant_(self.logit.bias, -3.0)

    @property
    def pieces_a_batch(self) -> int:
        """Pairs cost so little that a batch can be large enough to find many of each shape."""
        sizes = self.encoder.sizes
        return sizes.pieces * (1 if sizes.wide or self.training else 32)

    def set_precision(self, precision: str) -> None:
        super().set_precision(precision)
        self.words.set_precision(precision)

    def forward(self, pairs: Sequence[Pair]) -> Iterator[tuple[list[int], Tensor]]:
        sizes = self.encoder.sizes
        budget = sizes.cells(self.training) * (1 if sizes.wide else 3)
        shapes = [(max(n, _FEWEST), max(m, _FEWEST)) for n, m in (pair.shape for pair in pairs)]
        words = chain.from_iterable(side.pieces for pair in pairs for side in pair[:2])
        self.words.expect(self.encoder.transformer.get_input_embeddings(), dict.fromkeys(words))
        for indices in grid_batches(shapes, budget):
            batch = [pairs[index] for index in indices]
            source, target = self._read([x.source for x in batch], [x.target for x in batch])
            rows, columns = (
                (linear(side.context) + side.outside[..., None]).chunk(len(self.blocks) + 1, 2)
                for linear, side in ((self.row, source), (self.column, target))
            )
            features = self._features(batch, source, target)
            weight = (3 * self.cell.weight.T).expand(len(batch), -1, -1)
            cells = (features.flatten(2).mT @ weight).unflatten(1, features.shape[2:])
            cells = (
                (cells + (rows[0] + self.cell.bias)[:, :, None]).add_(columns[0][:, None]).relu_()
            )
            for block, row, column in zip(self.blocks, rows[1:], columns[1:], strict=True):
                cells = block(cells, row, column)
            yield indices, self.logit(cells)[..., 0]

    def _read(self, sources: list[Side], targets: list[Side]) -> tuple[_Sentences, _Sentences]:
        """Both sides in one padded batch, which halves the number of tensor operations."""
        sides, device = sources + targets, self.encoder.device
        longest = max(map(len, sides))
        padded = (side.pieces + side.pieces[:1] * (longest - len(side)) for side in sides)
        words = list(chain.from_iterable(padded))
        vectors = self.words(self.encoder.transformer.get_input_embeddings(), words)
        meanings, context = (part.view(len(sides), longest, -1) for part in vectors)
        mask = to_device(length_mask(list(map(len, sides))).astype(numpy.float32), device)
        for linear in self.context:
            wide = functional.pad(context * mask[..., None], (0, 0, 1, 1))
            window = torch.cat([wide[:, :-2], wide[:, 1:-1], wide[:, 2:]], 2)
            context = context + functional.gelu(linear(window))
        parts = meanings, context, progress(mask), (1 - mask) * OUTSIDE
        halves = (slice(len(sources)), sources), (slice(len(sources), None), targets)
        source, target = (
            _Sentences(*(part[half, : max(map(len, own))] for part in parts))
            for half, own in halves
        )
        return source, target

    def _features(self, pairs: Sequence[Pair], source: _Sentences, target: _Sentences) -> Tensor:
        """[B, _FEATURES, n, m]"""
        left, right = (x.meanings.view(len(pairs), -1, self.width) for x in (source, target))
        products = (left @ right.mT).unflatten(1, (-1, POOLS)).unflatten(3, (-1, POOLS))
        cosines = [products[:, :, a, :, b] for a in range(POOLS) for b in range(POOLS)]
        cosine = (cosines[0] + cosines[-1]) / 2
        by_row, by_column = cosine + target.outside[:, None], cosine + source.outside[:, :, None]
        sharpness = self.log_sharpness.exp()
        row_share, column_share = (
            (by_row * sharpness).softmax(2),
            (by_column * sharpness).softmax(1),
        )
        features = [
            *cosines,
            row_share,
            column_share,
            row_share * column_share,
            cosine - by_row.amax(2, keepdim=True),
            cosine - by_column.amax(1, keepdim=True),
            (self.match(source.context) / _TRAITS) @ target.context.mT,
            equal_words(pairs, cosine.device).to(cosine.dtype),
            (source.progress[:, :, None] - target.progress[:, None]).abs(),
        ]
        return torch.stack(features, 1)


class _Block(nn.Module):
    """Tells a cell about its neighbours, and about the best cells of its row and its column.

    Real cells are at least 0 and padding is 0, so padding never wins a maximum. The convolution
    starts near the identity, which takes the place of a residual connection.
    """

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.neighbours = nn.Conv2d(
            channels, channels, 3, padding=dilation, dilation=dilation, bias=False
        )
        self.row_best = nn.Linear(channels, channels, bias=False)
        self.column_best = nn.Linear(channels, channels, bias=False)
        for weight in self.parameters():
            weight.data *= 0.2
        self.neighbours.weight.data[:, :, 1, 1] += torch.eye(channels)

    def forward(self, cells: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
        """[B, n, m, channels] cells, from those and the words' [B, n] and [B, m, channels]."""
        planes = cells.permute(0, 3, 1, 2)
        # On a CPU, pooling is several times as fast as `amax` along a row of so few channels.
        row = (1, cells.shape[2])
        by_row = cells.amax(2) if cells.is_cuda else functional.max_pool2d(planes, row)[..., 0].mT
        by_column = cells.amax(1)
        rows, columns = rows + self.row_best(by_row), columns + self.column_best(by_column)
        hidden = self.neighbours(planes).permute(0, 2, 3, 1)
        if torch.is_grad_enabled():  # in place, on a view, autograd would copy the whole grid
            return (hidden + rows[:, :, None] + columns[:, None]).relu()
        return hidden.add_(rows[:, :, None]).add_(columns[:, None]).relu_()
