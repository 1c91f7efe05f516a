"""Finding which segments of two texts correspond: one score for a group, and the best path.

The score says how well each side covers the other's words, and how well their lengths and their
final punctuation agree. Coverage comes from the likeness of words before they are linked, and
from their links afterwards.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy
import regex

from .path import LARGEST_GROUP, SHAPES, Group, Indices, PathSearch, Scores

_LENGTH_VARIANCE = 0.025
_SHORT_LENGTH_VARIANCE = 6.0
_ODD_LENGTH_SHARE = 0.0125
BLOCK = 32
"""How many source segments are scored at once. The search's reach follows from it."""

# A question, an exclamation, a quotation, and a stop of any kind, in a segment's last punctuation.
_ENDINGS = [
    regex.compile(rf"[{marks}]\W*$")
    for marks in ("?？؟", "!！", r"\p{Quotation_Mark}", r"\p{Sentence_Terminal}…")
]
_DOWN, _ACROSS = numpy.array(SHAPES).T - 1


class Weights(NamedTuple):
    """What each term of a group's score is worth. `benchmarks.tasks.fit_matcher` fits them."""

    coverage: float
    word: float
    length: float
    ending: float
    join: float
    group: float


class Segments(NamedTuple):
    """The words of one side, and the index at which each segment starts and the last one ends.

    `joins` is 1 for a segment that starts a sentence, and less if its cut may lie inside one.
    """

    words: Sequence[str]
    bounds: Indices
    joins: Scores


class Evidence(Protocol):
    weights: Weights
    jump: float
    """The price of leaving the texts' order."""
    anchors: Indices
    """[count, 2]: source and target segments that probably correspond, in the source's order."""
    sizes: Sequence[Scores]
    """For each side's segments, how many words a translation would be expected to cover."""

    def coverage(self, rows: Indices, columns: Indices) -> Sequence[Scores]:
        """How well each segment's words are covered by each run of segments opposite.

        The source's is [run sizes, rows, columns], for the runs that end at each column. The
        target's is [run sizes, columns, rows].
        """


class Matcher:
    """Searches a block of source segments at a time, near the path so far and near the anchors."""

    def __init__(self, source: Segments, target: Segments, evidence: Evidence) -> None:
        self.evidence, self.joins = evidence, (source.joins, target.joins)
        self.lengths = [
            numpy.add.reduceat([len(word) or 1 for word in side.words], side.bounds[:-1])
            for side in (source, target)
        ]
        self.endings = _endings(source), _endings(target)
        self.rows, self.columns = map(len, self.lengths)
        self.ratio = _length_ratio(self.lengths, evidence.anchors)

    def groups(self, progress: Callable[[float], object] | None = None) -> list[Group]:
        """In the source's order. A segment with no counterpart is in none."""
        return self.search(self.evidence.weights, progress).groups(self.columns)

    def search(
        self, weights: Sequence[float], progress: Callable[[float], object] | None = None
    ) -> PathSearch:
        vector = numpy.array(weights, numpy.float32)
        search = PathSearch(numpy.arange(min(self.columns, 4 * BLOCK) + 1), self.evidence.jump)
        for start in range(0, self.rows, BLOCK):
            cuts, terms = self.block(start, search.position)
            search.extend(cuts, numpy.tensordot(vector, terms, 1))
            if progress:
                progress(min((start + BLOCK) / self.rows, 1))
        return search

    def block(self, start: int, position: int) -> tuple[Indices, Scores]:
        """Cuts in the target, and the [terms, rows, shapes, cuts] of the groups that end there."""
        cuts = self._cuts(start, position)
        rows = numpy.arange(max(start - LARGEST_GROUP + 1, 0), min(start + BLOCK, self.rows))
        columns = (cuts - 1).clip(0)

        def totals(sides: Sequence[Scores], *how: Callable[..., Scores]) -> tuple[Scores, Scores]:
            down, across = runs(sides[0][rows], 0, *how), runs(sides[1][columns], 0, *how)
            return down[_DOWN, :, None], across[_ACROSS, None]

        there, back = (runs(side, 1) for side in self.evidence.coverage(rows, columns))
        # A group's first segment is joined to nothing.
        firsts = totals(self.joins, lambda _, earlier: earlier)
        terms = numpy.broadcast_arrays(
            there[_DOWN, _ACROSS] + back[_ACROSS, _DOWN].swapaxes(1, 2),
            -numpy.add(*totals(self.evidence.sizes)),
            _length_scores(*totals(self.lengths), self.ratio),
            -(self.endings[0][rows, None] != self.endings[1][columns]).sum(2),
            numpy.add(*firsts) - numpy.add(*totals(self.joins)),
            1,
        )
        return cuts, numpy.array(terms, numpy.float32)[:, :, start - rows[0] :].swapaxes(1, 2)

    def _cuts(self, start: int, position: int) -> Indices:
        if self.columns <= 4 * BLOCK:
            return numpy.arange(self.columns + 1)
        ahead = round(1.5 * BLOCK * min(max(self.columns / self.rows, 1), LARGEST_GROUP))
        rows, columns = self.evidence.anchors.T
        anchors = columns[slice(*rows.searchsorted([start, start + BLOCK]))]
        near = anchors[:, None] + numpy.arange(-LARGEST_GROUP, LARGEST_GROUP + 1)
        cuts = numpy.append(near, numpy.arange(position - BLOCK // 2, position + ahead))
        return numpy.unique(cuts.clip(0, self.columns))


def runs(values: Scores, axis: int, combine: Callable[..., Scores] = numpy.add) -> Scores:
    """The sums of the 1, 2, ... items that end at each index of `axis`, along a new first axis.

    A run that would start before the first item has an arbitrary sum.
    """
    sums = [values]
    for shift in range(1, LARGEST_GROUP):
        sums.append(combine(sums[-1], numpy.roll(values, shift, axis)))
    return numpy.stack(sums)


def _endings(side: Segments) -> Scores:
    """[segments, kinds of ending]"""
    tails = ("".join(side.words[a:b][-3:]).strip()[-8:] for a, b in pairwise(side.bounds))
    return numpy.array([[bool(kind.search(tail)) for kind in _ENDINGS] for tail in tails])


def _length_ratio(lengths: Sequence[Indices], anchors: Indices) -> float:
    """The target's length over the source's, or that from each anchor through the next.

    The second is less exact, but it is right even where much of one text has no counterpart.
    """
    whole = lengths[1].sum() / lengths[0].sum()
    source, target = (
        own.cumsum()[numpy.append(at[1:], at[-1:])] - own.cumsum()[at] + own[at]
        for own, at in zip(lengths, anchors.T, strict=True)
    )
    local = numpy.median(target / source) if len(anchors) else whole
    differs = local > 0 and len(anchors) * numpy.log(local / whole) ** 2 > 1
    return float(local if differs else whole)


def _length_scores(source: Scores, target: Scores, ratio: float) -> Scores:
    """Translations keep the texts' ratio of lengths, the more closely the longer they are."""
    source, target = source * ratio**0.5, target / ratio**0.5
    variance = _LENGTH_VARIANCE + _SHORT_LENGTH_VARIANCE / (source + target)
    density = numpy.exp(-0.5 * numpy.log(target / source) ** 2 / variance) / numpy.sqrt(variance)
    return numpy.log(density + _ODD_LENGTH_SHARE)
