"""The head that reads a grid of word pairs."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..batching import grid_batches
from ..encoder.states import PairStates, SideBatch
from ..pairs import Pair
from .features import OUTSIDE, PairFeatures

_WORD_WIDTH = 64
_REACH = 6


class GridHead(nn.Module):
    """Turns encoder states into a vector and a logit for each word pair.

    Padding never reaches a real cell, so a pair's result does not depend on its batch.
    """

    def __init__(
        self, *, width: int, taps: int, channels: int, blocks: int, dropout: float
    ) -> None:
        super().__init__()
        self.features = PairFeatures(taps)
        self.cell = nn.Linear(self.features.size, channels)
        self.word = nn.Sequential(
            nn.LayerNorm(width, elementwise_affine=False),
            nn.Dropout(dropout),
            nn.Linear(width, _WORD_WIDTH),
            nn.GELU(),
        )
        self.row = nn.Linear(_WORD_WIDTH, channels)
        self.column = nn.Linear(_WORD_WIDTH, channels)
        self.blocks = nn.ModuleList(_Block(channels) for _ in range(blocks))
        self.norm = nn.LayerNorm(channels)
        self.logit = nn.Linear(channels, 1)
        nn.init.constant_(self.logit.bias, -3.0)

    def forward(
        self, pairs: Sequence[Pair], source: SideBatch, target: SideBatch
    ) -> tuple[Tensor, Tensor]:
        """[B, n, m, channels] cells and their [B, n, m] logits."""
        rows, columns = self.word(source.words[:, -1]), self.word(target.words[:, -1])
        cells = self.cell(self.features(pairs, source, target))
        cells = cells + self.row(rows)[:, :, None] + self.column(columns)[:, None]
        for block in self.blocks:
            cells = block(cells, rows, columns, source.mask, target.mask)
        cells = self.norm(cells)
        return cells, self.logit(cells)[..., 0]


def read_grids(
    head: GridHead, states: PairStates, budget: int, *, both_ways: bool = False
) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """For each batch of like shape: its pairs' indices, and the head's cells and logits.

    The head is not symmetric. `both_ways` averages its logits with those of the swapped pair.
    """
    for batch in grid_batches([pair.shape for pair in states.pairs], budget):
        pairs, (source, target) = [states.pairs[i] for i in batch], states.batch(batch)
        cells, logits = head(pairs, source, target)
        if both_ways:
            swapped = [Pair(pair.target, pair.source) for pair in pairs]
            logits = (logits + head(swapped, target, source)[1].mT) / 2
        yield batch, cells, logits


class _Block(nn.Module):
    """Tells a cell about its neighbours, its rivals, and the words that its own depend on."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(channels)
        self.neighbours = nn.Conv2d(channels, channels, 3, padding=1)
        self.row_best = nn.Linear(channels, channels, bias=False)
        self.column_best = nn.Linear(channels, channels, bias=False)
        self.leaning = _SentenceAttention()
        self.row_leaning = nn.Linear(channels, channels, bias=False)
        self.column_leaning = nn.Linear(channels, channels, bias=False)
        self.output = nn.Linear(channels, channels)

    def forward(
        self, cells: Tensor, rows: Tensor, columns: Tensor, row_mask: Tensor, column_mask: Tensor
    ) -> Tensor:
        real = (row_mask[:, :, None] & column_mask[:, None])[..., None]
        # Real cells are at least 0, so the zeros of padding never win a maximum.
        inputs = functional.relu(self.norm(cells)) * real
        from_rows = (self.leaning(rows, row_mask) @ inputs.flatten(2)).view_as(inputs)
        from_columns = self.leaning(columns, column_mask)[:, None] @ inputs
        hidden = self.row_leaning(from_rows.flatten(0, 2))
        hidden = hidden.addmm_(from_columns.flatten(0, 2), self.column_leaning.weight.T)
        hidden = hidden.view_as(inputs) + self.neighbours(inputs.permute(0, 3, 1, 2)).permute(
            0, 2, 3, 1
        )
        hidden += self.row_best(inputs.amax(2, keepdim=True))
        hidden += self.column_best(inputs.amax(1, keepdim=True))
        return cells + self.output(hidden.relu_())


class _SentenceAttention(nn.Module):
    """Attention within a sentence, by which an article or an ending can find its head word."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(_WORD_WIDTH, _WORD_WIDTH // 2)
        self.key = nn.Linear(_WORD_WIDTH, _WORD_WIDTH // 2)
        self.by_offset = nn.Linear(_WORD_WIDTH, 2 * _REACH + 1)
        distance = torch.arange(-_REACH, _REACH + 1).abs()
        self.by_offset.bias.data = -0.7 * distance.masked_fill(distance == 0, _REACH).float()

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        """[B, n, n] weights from [B, n, width] words."""
        positions = torch.arange(words.shape[1], device=words.device)
        offsets = (positions - positions[:, None]).clamp(-_REACH, _REACH) + _REACH
        scores = self.query(words) @ self.key(words).mT * (_WORD_WIDTH // 2) ** -0.5
        scores = scores + self.by_offset(words).gather(2, offsets.expand(len(words), -1, -1))
        return scores.masked_fill(~mask[:, None], OUTSIDE).softmax(2)
