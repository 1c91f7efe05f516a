"""Counting word and phrase pairs over an aligned corpus."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from ...links import WordAlignment

_PAIRS_IN_MEMORY = 100_000
_ADD = "INSERT INTO pairs VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n"
_ENTRIES = """
    SELECT * FROM (
        SELECT source, target, n,
            1.0 * n / sum(n) OVER (PARTITION BY kind, source),
            1.0 * n / sum(n) OVER (PARTITION BY kind, target),
            kind
        FROM pairs
    ) WHERE n >= ? ORDER BY kind DESC, n DESC, source, target
"""


class Entry(NamedTuple):
    source: str
    target: str
    count: int  # type: ignore[assignment]
    p_target_given_source: float
    p_source_given_target: float
    kind: str


class Lexicon:
    """A word table, which counts links, and a phrase table, which counts consistent phrase pairs.

    Counts spill to a temporary file, so memory does not grow with the corpus.
    `max_length` is the most words in a phrase; 1 leaves the phrase table out.
    """

    def __init__(self, *, max_length: int = 3, lowercase: bool = False) -> None:
        if max_length < 1:
            raise ValueError(f"max_length must be at least 1, not {max_length}.")
        self.max_length = max_length
        self.lowercase = lowercase
        self._counts: Counter[tuple[str, str, str]] = Counter()
        self._database = sqlite3.connect("")
        self._database.execute(
            "CREATE TABLE pairs (kind, source, target, n, PRIMARY KEY (kind, source, target))"
            " WITHOUT ROWID"
        )

    def add(self, source: Sequence[object], target: Sequence[object], links: WordAlignment) -> None:
        """Count one pair, given as two Docs or two lists of words."""
        if isinstance(source, str) or isinstance(target, str):
            raise TypeError("Give each side as a Doc or a list of words, not as one string.")
        left, right = (
            [str(word).lower() if self.lowercase else str(word) for word in side]
            for side in (source, target)
        )
        for i, j in links.pairs:
            if i >= len(left) or j >= len(right):
                raise ValueError(
                    f"The link {i}-{j} is outside a pair of {len(left)} and {len(right)} words."
                )
        self._counts.update(("word", left[i], right[j]) for i, j in links.pairs)
        if self.max_length > 1:
            self._counts.update(
                ("phrase", " ".join(left[old]), " ".join(right[new]))
                for old, new in phrase_pairs(links, self.max_length)
            )
        if len(self._counts) >= _PAIRS_IN_MEMORY:
            self._spill()

    def entries(self, *, min_count: int = 1) -> Iterator[Entry]:
        """Words, then phrases, the most frequent first. Rarer pairs still count in the totals.

        Each entry has `source`, `target`, `count`, `p_target_given_source`, `p_source_given_target`
        and `kind`.
        """
        self._spill()
        return (Entry(*row) for row in self._database.execute(_ENTRIES, (min_count,)))

    def close(self) -> None:
        """Delete the temporary file, as leaving a `with` block does."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _spill(self) -> None:
        with self._database:
            self._database.executemany(_ADD, ((*key, n) for key, n in self._counts.items()))
        self._counts.clear()


def phrase_pairs(links: WordAlignment, max_length: int) -> Iterator[tuple[slice, slice]]:
    """The phrase pairs consistent with the alignment that begin and end in linked words."""
    targets, sources = defaultdict(list), defaultdict(list)
    for i, j in links.pairs:
        targets[i].append(j)
        sources[j].append(i)
    for first in targets:
        reached: list[int] = []
        for last in range(first, first + max_length):
            if last not in targets:
                continue
            reached += targets[last]
            run = range(min(reached), max(reached) + 1)
            if len(run) > max_length:
                break
            if all(first <= i <= last for j in run for i in sources[j]):
                yield slice(first, last + 1), slice(run.start, run.stop)
