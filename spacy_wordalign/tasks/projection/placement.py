"""Choosing the run of target words that stands for a run of source words."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import zip_longest
from statistics import median
from typing import NamedTuple

from ...links import Link

_LONG_GAP = 50


class Weights(NamedTuple):
    """What a target word adds to a run that holds it, or costs it, for each unit of score."""

    further: float  # linked to a word of the span that has a better link
    doubt: float  # the share of the better link's score that it must pass, or else it costs
    shared: float  # linked outside the span as well
    foreign: float  # linked outside the span only
    unlinked: float
    reach: int  # how far past the outermost linked words a run may go


class Placement(NamedTuple):
    words: range
    score: float


def copies(
    name: Sequence[str], words: Sequence[str], within: range, taken: Container[int]
) -> Iterator[range]:
    """The runs of `words` that repeat `name` and have no word of `taken`."""
    for start in range(within.start, within.stop - len(name) + 1):
        run = range(start, start + len(name))
        if all(words[j] == word and j not in taken for j, word in zip(run, name, strict=True)):
            yield run


class LinkIndex:
    """The links of one pair, by source word and by target word."""

    def __init__(self, links: Iterable[Link]) -> None:
        self.by_source: defaultdict[int, dict[int, float]] = defaultdict(dict)
        self.by_target: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for i, j, score in links:
            self.by_source[i][j] = self.by_target[j][i] = score

    def place(
        self,
        span: range,
        within: range,
        *,
        taken: Container[int],
        weights: Weights,
        opening: Callable[[int], float],
        closing: Callable[[int], float],
    ) -> Placement | None:
        """The best run for `span` that has a link to it and no word of `taken`.

        A run is worth the sum of its words' gains, plus `opening` of its first word and
        `closing` of its last. That is a maximum subarray, found in one pass.
        """
        support = self._support(span, within, taken, weights)
        if not support:
            return None
        nothing = (float("-inf"), 0)
        bare = linked = nothing  # (worth, start) of the best open run without and with a link
        best, words = float("-inf"), range(0)
        for j in _near(support, within, weights.reach, _LONG_GAP + 2 * len(span)):
            if j is None or j in taken:
                bare = linked = nothing
                continue
            bare = max(bare, (opening(j), j))
            if j in support:
                bare, linked = nothing, max(bare, linked)
            gain = support.get(j, 0.0) - self._cost(j, span, weights)
            bare, linked = (bare[0] + gain, bare[1]), (linked[0] + gain, linked[1])
            if (worth := linked[0] + closing(j)) > best:
                best, words = worth, range(linked[1], j + 1)
        return Placement(words, self.agreement(span, words)) if words else None

    def prefer_copy(self, span: range, place: Placement, copies: Iterable[range]) -> Placement:
        """An untranslated span is its own best translation, if its links lead there."""
        for run in copies:
            if run.start < place.words.stop and place.words.start < run.stop:
                return Placement(run, self.agreement(span, run))
        return place

    def agreement(self, span: range, words: range) -> float:
        """The mean, over the words of both runs, of each one's best link into the other run."""
        rows = [(self.by_source[i], words) for i in span]
        rows += [(self.by_target[j], span) for j in words]
        total = sum(max((s for k, s in row.items() if k in run), default=0) for row, run in rows)
        return total / len(rows)

    def _support(
        self, span: range, within: range, taken: Container[int], weights: Weights
    ) -> dict[int, float]:
        """What each target word gains from its links to the span."""
        rows = [
            row
            for i in span
            if (
                row := {
                    j: s for j, s in self.by_source[i].items() if j in within and j not in taken
                }
            )
        ]
        if not rows:
            return {}
        centre = median(j for row in rows for j in row)
        main: defaultdict[int, float] = defaultdict(float)
        further: dict[int, float] = {}
        for row in rows:
            best = max(row, key=lambda j: (row[j], -abs(j - centre)))
            main[best] += row[best]
            for j, score in row.items():
                gain = weights.further * (score - weights.doubt * row[best])
                further[j] = max(gain, further.get(j, gain))
        return further | main

    def _cost(self, j: int, span: range, weights: Weights) -> float:
        row = self.by_target[j]
        if not row:
            return weights.unlinked
        outside = max((score for i, score in row.items() if i not in span), default=0.0)
        return outside * (weights.shared if any(i in span for i in row) else weights.foreign)


def _near(linked: Iterable[int], within: range, reach: int, gap: int) -> Iterator[int | None]:
    """The words around and between the linked ones, with None in place of a longer gap.

    No run crosses such a gap, so a stray link to the far end of a document costs no time.
    """
    ordered = sorted(linked)
    first = ordered[0]
    for j, following in zip_longest(ordered, ordered[1:]):
        if following is None or following - j > gap + 2 * reach:
            yield from range(max(within.start, first - reach), min(within.stop, j + 1 + reach))
            yield None
            first = following
