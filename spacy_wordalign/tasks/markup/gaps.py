"""Finding the gap between two target words that matches a gap between two source words."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from statistics import median_low
from typing import NamedTuple

from ...tokenization.text import TokenizedText
from ..projection.placement import LinkIndex

# How many words to each side are looked at. The limit keeps the work linear in the text's length.
_REACH = 60
_NEIGHBOURS = 4


class Gap(NamedTuple):
    """The gap before the target word `cut`."""

    cut: int
    score: float


class GapFinder:
    """For the source words `whole`, which the target words `room` translate."""

    def __init__(
        self,
        source: TokenizedText,
        target: TokenizedText,
        index: LinkIndex,
        whole: range,
        room: range,
    ) -> None:
        self.source, self.target, self.index = source, target, index
        self.whole, self.room = whole, room
        self._anchors = [(i, j) for i in whole for j in index.by_source[i] if j in room]

    def near(self, i: int) -> range:
        """The target words around the counterpart of source word `i`."""
        k = bisect_left(self._anchors, (i,))
        anchors = self._anchors[max(0, k - _NEIGHBOURS) : k + _NEIGHBOURS]
        centre = median_low(j for _, j in anchors) if anchors else round(self._expected(i))
        return range(max(self.room.start, centre - _REACH), min(self.room.stop, centre + _REACH))

    def best(self, i: int, cuts: Sequence[int], *, variable: bool = False) -> Gap:
        """Of the sorted `cuts`, the one for the gap before source word `i`.

        Few links should cross the two gaps. A `variable` moves with its phrase, so for one only
        the links of the words beside it count.
        """
        near = self.near(i)
        links = [
            [(k >= i, s) for k, s in self.index.by_target[j].items() if k in self.whole]
            for j in near
        ]
        later = (sum(s if after else -s for after, s in row) for row in links)
        earlier = sum(s for row in links for after, s in row if not after)
        crossings = list(accumulate(later, initial=earlier))

        def crossing(cut: int) -> float:
            return max(0.0, crossings[min(max(cut - near.start, 0), len(near))])

        def beside(cut: int) -> tuple[float, float]:
            rows = self.index.by_source
            return rows[i - 1].get(cut - 1, 0.0), rows[i].get(cut, 0.0)

        def cost(cut: int) -> tuple[float, float]:
            fit = sum(beside(cut)) / 2 + self._spacing(i, cut)
            return round((0 if variable else crossing(cut)) - fit, 6), abs(cut - self._expected(i))

        first, last = bisect_left(cuts, near.start), bisect_left(cuts, near.stop)
        cut = min(cuts[max(0, first - 1) : last + 1], key=cost)
        if self._spacing(i, cut) > 0:
            return Gap(cut, 0.9)
        support = sum(beside(cut))
        if variable:  # only both neighbours together pin it down
            return Gap(cut, max(min(beside(cut)), support / 4))
        return Gap(cut, support / (support + crossing(cut) + 0.25))

    def _spacing(self, i: int, cut: int) -> float:
        old, new = self.source.gap_before(i) or 0, self.target.gap_before(cut)
        if old > 1 and (new or 0) > 1:  # a code between two spaces was taken out of both texts
            return 2.0
        return -0.5 if old and new == 0 else 0.0

    def _expected(self, i: int) -> float:
        return self.room.start + len(self.room) * (i - self.whole.start) / len(self.whole)
