"""A training pair as a dense grid, which suits both gold links and a teacher's probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..formats import Record
from ..links import WordAlignment
from ..nn.pairs import POSSIBLE

Words = tuple[str, ...]

_FAINTEST = 0.02  # A less probable link is not kept.


class GridPair(NamedTuple):
    """`grid` is [n, m]: a link's probability, or POSSIBLE where nothing is known."""

    source: Words
    target: Words
    grid: NDArray
    languages: tuple[str, str] = ("source", "target")

    @classmethod
    def unlinked(cls, source: Words, target: Words, *languages: tuple[str, str]) -> "GridPair":
        grid = numpy.zeros((len(source), len(target)), numpy.float32)
        return cls(source, target, grid, *languages)

    @classmethod
    def from_record(cls, record: Record, possible: float = POSSIBLE) -> "GridPair":
        languages = record.source_lang or "source", record.target_lang or "target"
        pair = cls.unlinked(record.source, record.target, languages)
        if gold := record.alignment:
            for i, j, score in gold.triples:
                pair.grid[i, j] = possible if (i, j) in gold.possible else score
        return pair

    def to_record(self) -> Record:
        at = (self.grid >= _FAINTEST).nonzero()
        cells = list(zip(at[0].tolist(), at[1].tolist(), self.grid[at].tolist(), strict=True))
        links = WordAlignment(
            [cell for cell in cells if cell[2] != POSSIBLE],
            possible=[cell[:2] for cell in cells if cell[2] == POSSIBLE],
        )
        first, second = self.languages
        return Record(self.source, self.target, links, source_lang=first, target_lang=second)

    @property
    def strong(self) -> NDArray:
        """[n, m], true for the links that are sure or nearly so."""
        return (self.grid > 0.8) & (self.grid <= 1)

    def swapped(self) -> "GridPair":
        return GridPair(self.target, self.source, self.grid.T, self.languages[::-1])

    def with_target(self, columns: Sequence[int], words: Sequence[str] | None = None) -> "GridPair":
        """A target whose k-th word has the links of the present word `columns[k]`."""
        words = [self.target[j] for j in columns] if words is None else words
        return self._replace(target=tuple(words), grid=self.grid[:, list(columns)])
