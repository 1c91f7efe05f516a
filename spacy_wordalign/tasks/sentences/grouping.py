"""Sentence pairs from word links."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy

from ...links import WordAlignment
from ...nn.long_input.matching import Matcher, Segments
from ...nn.long_input.path import LARGEST_GROUP, Indices
from .linked import LinkCoverage

Runs = tuple[range, range]


class Group(NamedTuple):
    """Sentence numbers and token indices on each side. A side with no counterpart has none."""

    sentences: Runs
    tokens: Runs
    score: float


def group_sentences(
    alignment: WordAlignment, starts: tuple[Sequence[int], Sequence[int]]
) -> list[Group]:
    """Every sentence in exactly one group, in the source's order.

    `starts` holds, for each side, the rising indices of the tokens that start a sentence.
    """
    assert alignment.words is not None
    bounds = [
        sorted({0, *(k for k in own if 0 < k < len(words)), len(words)})
        for own, words in zip(starts, alignment.words, strict=True)
    ]
    pairs = _matched(alignment, list(map(numpy.array, bounds))) if all(alignment.words) else []
    groups = list(_with_unmatched(pairs, len(bounds[0]) - 1, len(bounds[1]) - 1))
    tokens = [
        (range(bounds[0][x.start], bounds[0][x.stop]), range(bounds[1][y.start], bounds[1][y.stop]))
        for x, y in groups
    ]
    return list(map(Group, groups, tokens, _scores(tokens, alignment)))


def _matched(alignment: WordAlignment, bounds: Sequence[Indices]) -> list[Runs]:
    assert alignment.words is not None
    by_sentence = LinkCoverage(alignment, bounds)
    rows, columns = units = [_units(by_sentence.partners(k), len(bounds[k])) for k in (0, 1)]
    bounds = [own[kept] for own, kept in zip(bounds, units, strict=True)]
    joins = (numpy.ones(len(own) - 1) for own in bounds)
    source, target = map(Segments, alignment.words, bounds, joins)
    return [
        (range(rows[x.start], rows[x.stop]), range(columns[y.start], columns[y.stop]))
        for x, y, _ in Matcher(source, target, LinkCoverage(alignment, bounds)).groups()
    ]


def _units(partners: Indices, bounds: int) -> list[int]:
    """The bounds to keep. More sentences than a group holds are one unit if they have one partner.

    That is so opposite a transcript, and for the phrases of Thai.
    """
    inner: set[int] = set()
    for _, same in groupby(partners.tolist(), key=lambda pair: pair[1]):
        if len(sentences := [k for k, _ in same]) >= LARGEST_GROUP:
            near = ((a, b) for a, b in pairwise(sentences) if b - a < LARGEST_GROUP)
            inner.update(k + 1 for a, b in near for k in range(a, b))
    return [k for k in range(bounds) if k not in inner]


def _with_unmatched(pairs: Sequence[Runs], rows: int, columns: int) -> Iterator[Runs]:
    """A target sentence with no counterpart comes after the group of the one before it."""
    owners = {s: pair for pair in pairs for s in pair[0]}
    taken = {t for pair in pairs for t in pair[1]}

    def unmatched_from(t: int) -> Iterator[Runs]:
        while t < columns and t not in taken:
            yield range(0), range(t, t + 1)
            t += 1

    yield from unmatched_from(0)
    for s in range(rows):
        if (pair := owners.get(s)) is None:
            yield range(s, s + 1), range(0)
        elif s == pair[0].start:
            yield pair
            yield from unmatched_from(pair[1].stop)


def _scores(tokens: Sequence[Runs], alignment: WordAlignment) -> Iterator[float]:
    """A group's score is that of its own links, as `WordAlignment.score` defines it."""
    words = alignment.words
    assert words is not None
    columns_of = {i: columns for rows, columns in tokens for i in rows}
    best = [[0.0] * len(side) for side in words]
    for i, j, score in alignment.triples:
        if j in columns_of[i]:
            best[0][i], best[1][j] = max(best[0][i], score), max(best[1][j], score)
    for runs in tokens:
        scores = [best[k][n] for k in (0, 1) for n in runs[k] if not words[k][n].isspace()]
        yield sum(scores) / max(len(scores), 1)
