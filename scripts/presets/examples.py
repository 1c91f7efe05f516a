"""Training pairs as dense grids, which suit both gold links and a teacher's probabilities."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from spacy_wordalign.formats import Record
from spacy_wordalign.formats.sink import replacing
from spacy_wordalign.nn.encoder.wordpieces import WordTokenizer
from spacy_wordalign.nn.pairs import POSSIBLE, Pair


class Example(NamedTuple):
    """`grid` is [n, m] in float16: a link's probability, or POSSIBLE where nothing is known."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    grid: NDArray
    languages: tuple[str, str] = ("", "")

    @classmethod
    def from_record(
        cls, record: Record, languages: tuple[str, str], possible: float = POSSIBLE
    ) -> "Example":
        grid = numpy.zeros((len(record.source), len(record.target)), numpy.float16)
        if gold := record.alignment:
            for i, j in gold.pairs:
                grid[i, j] = possible if (i, j) in gold.possible else 1
        return cls(record.source, record.target, grid, languages)

    def swapped(self) -> "Example":
        return Example(self.target, self.source, self.grid.T, self.languages[::-1])

    def with_target(self, columns: Sequence[int], words: Sequence[str] | None = None) -> "Example":
        """A target whose k-th word has the links of the present word `columns[k]`."""
        words = [self.target[j] for j in columns] if words is None else words
        return self._replace(target=tuple(words), grid=self.grid[:, list(columns)])

    def encode(self, tokenizer: WordTokenizer) -> tuple[Pair, NDArray]:
        """The pair in pieces, and the grid over its visible words."""
        source, target = tokenizer.encode(self.source), tokenizer.encode(self.target)
        grid = self.grid
        if grid.shape != (len(source), len(target)):
            grid = grid[numpy.ix_(source.positions, target.positions)]
        return Pair(source, target), grid


def save(path: Path, value: Any) -> None:
    """A working file of the rebuild, which only its later steps read."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(pickle.dumps(value))


def load(path: Path) -> Any:
    return pickle.loads(path.read_bytes())
