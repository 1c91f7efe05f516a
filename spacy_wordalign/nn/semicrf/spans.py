"""Scores for pairs of spans: the semi-CRF's representation and interaction layers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_VALUES_A_CHUNK = 1 << 22


def windows(values: Tensor, size: int, dim: int) -> Tensor:
    """Insert an axis after `dim` that holds positions i to i + size - 1, zero past the end."""
    padding = [0, 0] * (values.dim() - dim - 1) + [0, size - 1]
    return functional.pad(values, padding).unfold(dim, size, 1).movedim(-1, dim + 1)


class SpanScorer(nn.Module):
    """A span is its attention-pooled words and its two ends; a PReLU network scores two spans.

    With `span_width`, spans are projected to that width before the network.
    """

    def __init__(
        self, *, width: int, max_span: int, span_width: int | None, hidden: int, dropout: float
    ) -> None:
        super().__init__()
        self.max_span = max_span
        self.dropout = nn.Dropout(dropout)
        self.attention = nn.Linear(width, 1)
        self.projection = nn.Linear(width, 3 * span_width) if span_width else None
        size = span_width or 3 * width
        self.norm = nn.LayerNorm(size)
        self.null = nn.Parameter(torch.zeros(size))
        # One linear map of [s; t; |s - t|; s * t], in parts, as s and t need mapping only once.
        self.source = nn.Linear(size, hidden)
        self.target = nn.Linear(size, hidden, bias=False)
        self.joint = nn.Linear(2 * size, hidden, bias=False)
        self.activation = nn.PReLU()
        self.score = nn.Linear(hidden, 1)

    def forward(self, source: Tensor, target: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From [B, n, width] and [B, m, width] words: span scores [B, n, D, m, D], and the
        scores [B, n] and [B, m] of each side's words against NULL."""
        left, right = self._represent(source), self._represent(target)
        scores = self._interact(left.flatten(1, 2), right.flatten(1, 2))
        null = self.null.expand(len(source), 1, -1)
        return (
            scores.view(*left.shape[:3], *right.shape[1:3]),
            self._interact(left[:, :, 0], null)[..., 0],
            self._interact(right[:, :, 0], null)[..., 0],
        )

    def _represent(self, words: Tensor) -> Tensor:
        """[B, n, D, size]"""
        size = self.max_span
        words = self.dropout(words)
        inside = torch.ones(size, size, dtype=torch.bool, device=words.device).tril()
        weights = windows(self.attention(words)[..., 0], size, 1)[:, :, None]
        weights = weights.masked_fill(~inside, -torch.inf).softmax(3)
        inner, first, last = self.projection(words).chunk(3, -1) if self.projection else [words] * 3
        pooled = weights @ windows(inner, size, 1)
        parts = [pooled, first[:, :, None].expand_as(pooled), windows(last, size, 1)]
        return self.norm(torch.stack(parts).sum(0) if self.projection else torch.cat(parts, -1))

    def _interact(self, left: Tensor, right: Tensor) -> Tensor:
        """[B, a, b] scores of [B, a, size] against [B, b, size], a few rows at a time."""
        from_right = self.target(right)[:, None]
        scores = []
        for rows in left.split(max(1, _VALUES_A_CHUNK // right.numel()), dim=1):
            s, t = rows[:, :, None], right[:, None]
            hidden = self.joint(torch.cat([(s - t).abs(), s * t], -1)) + self.source(s) + from_right
            scores.append(self.score(self.activation(hidden))[..., 0])
        return torch.cat(scores, 1)


class GridSpanScores(nn.Module):
    """Span scores from OnePass's cells: the block's logits, and terms for its two corners."""

    def __init__(self, *, channels: int, max_span: int) -> None:
        super().__init__()
        self.max_span = max_span
        self.corners = nn.Linear(channels, 2 * max_span**2)
        self.null = nn.Linear(channels, 1)
        lengths = torch.arange(1, max_span + 1)
        self.block_weight = nn.Parameter(torch.minimum(lengths, lengths[:, None]) ** -0.5)
        nn.init.zeros_(self.corners.weight)
        nn.init.zeros_(self.corners.bias)

    def forward(self, cells: Tensor, logits: Tensor, real: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The same three results as `SpanScorer`. `real` is the [B, n, m] mask of cells."""
        size = self.max_span
        blocks = windows(windows(logits, size, 2).cumsum(3), size, 1).cumsum(2)
        first, last = self.corners(cells).unflatten(3, (2, size, size)).unbind(3)
        last = windows(last, size, 2).diagonal(dim1=3, dim2=5)  # [B, n, m, d, e], shifted by e
        last = windows(last, size, 1).diagonal(dim1=2, dim2=4)  # [B, n, m, e, d], and by d
        spans = blocks * self.block_weight[:, None] + first.transpose(2, 3)
        active = cells.relu() * real[..., None]
        return (
            spans + last.permute(0, 1, 4, 2, 3),
            self.null(active.amax(2))[..., 0],
            self.null(active.amax(1))[..., 0],
        )
