"""What the models take and give: pairs of words in pieces, and grids of links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from torch import Tensor

SURE, POSSIBLE = 1, 2

ScoredLinks = list[tuple[int, int, float]]


@dataclass(frozen=True)
class Side:
    """The visible words of one text. `positions` holds each word's index among its tokens."""

    words: tuple[str, ...]
    pieces: tuple[tuple[int, ...], ...]
    positions: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def ids(self) -> tuple[int, ...]:
        return tuple(chain.from_iterable(self.pieces))

    @cached_property
    def owners(self) -> tuple[int, ...]:
        """For each piece, the index of its word."""
        return tuple(index for index, word in enumerate(self.pieces) for _ in word)

    def select(self, indices: Sequence[int]) -> "Side":
        return Side(
            tuple(self.words[i] for i in indices),
            tuple(self.pieces[i] for i in indices),
            tuple(self.positions[i] for i in indices),
        )


class Pair(NamedTuple):
    """Two non-empty sides. In training, `gold` is [n, m], on the CPU.

    It holds 0, SURE or POSSIBLE, or a teacher's probability from 0 to 1.
    """

    source: Side
    target: Side
    gold: Tensor | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source), len(self.target)

    @property
    def piece_count(self) -> int:
        return len(self.source.ids) + len(self.target.ids)

    @property
    def labels(self) -> Tensor:
        if self.gold is None:
            raise ValueError("A pair without gold links cannot be trained on.")
        return self.gold

    def swapped(self) -> "Pair":
        return Pair(self.target, self.source, None if self.gold is None else self.gold.T)


class Decision(NamedTuple):
    """For one pair, the [n, m] link probabilities and the [n, m] mask of chosen links."""

    probabilities: Tensor
    links: Tensor


class Linked(NamedTuple):
    """Sorted links, and for each side every word's best link probability, by token positions."""

    links: ScoredLinks
    best: tuple[dict[int, float], dict[int, float]]

    @classmethod
    def of(
        cls, pair: Pair, links: ScoredLinks, rows: Sequence[float], columns: Sequence[float]
    ) -> "Linked":
        """`rows` and `columns` are the maxima of the pair's grid, which may end in padding."""
        source = dict(zip(pair.source.positions, rows, strict=False))
        return cls(links, (source, dict(zip(pair.target.positions, columns, strict=False))))

    @classmethod
    def join(cls, parts: Iterable["Linked"]) -> "Linked":
        """The results of a pair's regions, which may overlap, as one."""
        links: dict[tuple[int, int], float] = {}
        best: tuple[dict[int, float], dict[int, float]] = {}, {}
        for part in parts:
            links |= {(i, j): score for i, j, score in part.links}
            for known, found in zip(best, part.best, strict=True):
                known |= {k: max(score, known.get(k, 0.0)) for k, score in found.items()}
        return cls([(i, j, score) for (i, j), score in sorted(links.items())], best)
