"""Term pairs: phrase pairs without function words, ranked by association, with examples."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import copysign, log
from typing import NamedTuple

from ...formats.record import Record
from ...links import IndexPair
from ...tokenization.text import TokenizedText
from .counts import phrase_pairs
from .function_words import FunctionWords

_JOINERS = frozenset("-‐‑'’·・&/")
_CONTEXT_WORDS = 25
_TABLES = """
    CREATE TABLE examples (id INTEGER PRIMARY KEY, source_text, target_text, place);
    CREATE TABLE seen (source, target, example);
"""
_RANKED = """
    SELECT source, target, n, 1.0 * n / of_source, 1.0 * n / of_target,
        association(n, of_source, of_target, total) AS score
    FROM (
        SELECT source, target, count(*) AS n,
            sum(count(*)) OVER (PARTITION BY source) AS of_source,
            sum(count(*)) OVER (PARTITION BY target) AS of_target,
            sum(count(*)) OVER () AS total
        FROM seen GROUP BY source, target
    )
    WHERE n >= ? AND relevance(source, target)
    ORDER BY relevance(source, target) DESC, score DESC, source, target
"""
_EXAMPLES = """
    SELECT source_text, target_text, place FROM seen JOIN examples ON example = id
    WHERE source = ? AND target = ? ORDER BY example
"""


class Example(NamedTuple):
    source: str
    target: str
    place: str


class Term(NamedTuple):
    source: str
    target: str
    count: int  # type: ignore[assignment]
    p_target_given_source: float
    p_source_given_target: float
    association: float
    examples: list[Example]


class Terms:
    """Counts term pairs in a temporary file, so memory does not grow with the corpus.

    With `lookups`, only terms that hold one of those words are listed, even function words.
    """

    def __init__(
        self,
        function_words: Sequence[FunctionWords],
        *,
        max_length: int,
        lowercase: bool,
        lookups: Collection[str] = (),
    ) -> None:
        self._max_length, self._lowercase = max_length, lowercase
        self._lookups = [" ".join(phrase.lower().split()) for phrase in lookups]
        wanted = {word for phrase in self._lookups for word in phrase.split()}
        self._stop = [side.words - wanted for side in function_words]
        self._sure = [side.sure - wanted for side in function_words]
        self._has_list = [side.lang is not None for side in function_words]
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self._database.create_function("association", 4, log_likelihood_ratio)
        self._database.create_function("relevance", 2, self._relevance)

    def add(self, record: Record) -> None:
        if not record.alignment:
            return
        words = (record.source, record.target)
        sides = record.located()
        found = {
            runs
            for slices in phrase_pairs(record.alignment, self._max_length)
            if (runs := self._trimmed(words, slices, record.alignment.pairs))
        }
        rows = []
        stored: dict[tuple[range, ...], int | None] = {}
        for runs in sorted(found, key=lambda runs: runs[0].start):
            texts = [_text(side, run) for side, run in zip(sides, runs, strict=True)]
            texts = [text.lower() for text in texts] if self._lowercase else texts
            around = tuple(map(_context, runs, map(len, words)))
            if around not in stored:
                example = [_text(side, run) for side, run in zip(sides, around, strict=True)]
                stored[around] = self._database.execute(
                    "INSERT INTO examples VALUES (NULL, ?, ?, ?)", (*example, record.place)
                ).lastrowid
            rows.append((*texts, stored[around]))
        self._database.executemany("INSERT INTO seen VALUES (?, ?, ?)", rows)

    def entries(self, *, min_count: int, examples: int) -> Iterator[Term]:
        """The most strongly associated first. Rarer pairs still count in the totals."""
        self._database.execute("CREATE INDEX IF NOT EXISTS terms ON seen (source, target, example)")
        for source, target, n, there, back, score in self._database.execute(_RANKED, (min_count,)):
            found = self._examples(source, target, examples)
            yield Term(source, target, n, there, back, score, found)

    def close(self) -> None:
        self._database.close()

    def _trimmed(
        self, words: Sequence[Sequence[str]], slices: Sequence[slice], links: Collection[IndexPair]
    ) -> tuple[range, ...] | None:
        """The phrase pair without function words at its edges, if that leaves a term."""
        whole = [range(part.start, part.stop) for part in slices]
        runs = list(map(_strip, words, whole, self._stop))
        # For a word that a stop list may hold wrongly, the other language's list decides.
        is_content = any(run and listed for run, listed in zip(runs, self._has_list, strict=True))
        if is_content and all(len(run) == 1 for run in whole):
            runs = list(map(_strip, words, whole, self._sure))
        linked = [link for link in product(*runs) if link in links]
        if not linked:
            return None
        # A word that was linked only to function words goes with them.
        runs = [range(min(side), max(side) + 1) for side in zip(*linked, strict=True)]
        inner = (side[k] for side, run in zip(words, runs, strict=True) for k in run)
        is_term = all(word in _JOINERS or any(map(str.isalnum, word)) for word in inner)
        return tuple(runs) if is_term else None

    def _relevance(self, *sides: str) -> int:
        """2 for a side that was looked up, 1 for one that holds such a word, and otherwise 0."""
        lower = [side.lower() for side in sides]
        if not self._lookups or any(side in self._lookups for side in lower):
            return 2
        return any(f" {phrase} " in f" {side} " for phrase in self._lookups for side in lower)

    def _examples(self, source: str, target: str, count: int) -> list[Example]:
        """The first sentence pairs that differ."""
        found: dict[tuple[str, ...], Example] = {}
        for row in self._database.execute(_EXAMPLES, (source, target)):
            if len(found) == count:
                break
            found.setdefault(row[:2], Example(*row))
        return list(found.values())


def log_likelihood_ratio(both: int, of_source: int, of_target: int, total: int) -> float:
    """Dunning's G² (1993), made negative if the two are paired less often than by chance."""
    cells = [
        (both, of_source, of_target),
        (of_source - both, of_source, total - of_target),
        (of_target - both, total - of_source, of_target),
        (total - of_source - of_target + both, total - of_source, total - of_target),
    ]
    ratio = 2 * sum(n * log(n * total / (row * column)) for n, row, column in cells if n)
    return copysign(ratio, both * total - of_source * of_target)


def _strip(words: Sequence[str], run: range, stop: Collection[str]) -> range:
    """The run from its first to its last word that has a letter and is not in `stop`."""
    kept = [k for k in run if any(map(str.isalpha, words[k])) and words[k].lower() not in stop]
    return range(kept[0], kept[-1] + 1) if kept else range(0)


def _context(run: range, length: int) -> range:
    """The words to show with a term: all of a sentence, or a window of a long text."""
    if length <= 3 * _CONTEXT_WORDS:
        return range(length)
    start = run.start - run.start % _CONTEXT_WORDS
    return range(length)[max(0, start - _CONTEXT_WORDS) : start + 2 * _CONTEXT_WORDS]


def _text(text: TokenizedText, run: range) -> str:
    return " ".join(text.text_of(run).split())
