"""The best path of groups through two texts: monotone, but for jumps that each have a price."""

from math import log
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

Indices = NDArray[numpy.int64]
Scores = NDArray[numpy.floating]

LARGEST_GROUP = 6
SHAPES = (
    (1, 1),
    *((1, n) for n in range(2, LARGEST_GROUP + 1)),
    *((n, 1) for n in range(2, LARGEST_GROUP + 1)),
    *((2, 2), (2, 3), (3, 2), (3, 3), (2, 4), (4, 2)),
)
"""How many source and target segments a group may have."""

_SKIP = 2.0

_DOWN, _ACROSS = numpy.array([*SHAPES, (1, 0)]).T
_JUMPED = -1


class Group(NamedTuple):
    """Source segments and the target segments that correspond to them."""

    source: range
    target: range
    score: float


class _Row(NamedTuple):
    """For each cut in the target: the best path's score, and how it got there."""

    cuts: Indices
    totals: Scores
    origins: Indices
    moves: NDArray[numpy.uint8]
    gains: Scores


class PathSearch:
    """Viterbi search over cuts between segments, a block of source segments at a time.

    Each block looks at only some of the target's cuts, so that time and memory are linear. From
    any point, a path may take a group, skip a segment of either side, or jump to any cut of the
    target. A jump may go back, so two groups can claim the same target segment.
    """

    def __init__(self, first_cuts: Indices, jump: float) -> None:
        self._jump = jump
        self._rows: list[_Row] = []
        self._peaks = [(0.0, 0, 0)]
        arrivals = numpy.where(first_cuts == 0, 0.0, -numpy.inf)
        self._add_row(first_cuts, arrivals, numpy.zeros(len(first_cuts), int), arrivals)

    @property
    def position(self) -> int:
        """The target cut at which the best path so far stands."""
        return self._peaks[-1][2]

    def extend(self, cuts: Indices, scores: Scores) -> None:
        """Take the [rows, shapes, cuts] scores of the groups that end at each new row and cut."""
        width = len(cuts)
        starts = numpy.arange(width) - _ACROSS[:, None]
        whole = (starts >= 0) & (cuts - cuts[starts.clip(0)] == _ACROSS[:, None])
        scores = numpy.concatenate([scores, numpy.full((len(scores), 1, width), -_SKIP)], axis=1)
        scores = numpy.where(whole, scores, -numpy.inf)
        totals = numpy.full((LARGEST_GROUP + len(scores), width), -numpy.inf)
        for back in range(1, min(LARGEST_GROUP, len(self._rows)) + 1):
            totals[LARGEST_GROUP - back] = self._totals_at(len(self._rows) - back, cuts)
        before = (LARGEST_GROUP - _DOWN[:, None]) * width + starts.clip(0)
        every = numpy.arange(width)
        for row, gains in enumerate(scores):
            options = totals.take(before + row * width) + gains
            moves = options.argmax(0)
            self._add_row(cuts, options[moves, every], moves, gains[moves, every])
            totals[LARGEST_GROUP + row] = self._rows[-1].totals

    def groups(self, last_cut: int) -> list[Group]:
        """The best path's groups, in the source's order, each target segment in one at most.

        Where groups claim the same segment, the better one keeps it. A long monotone run speaks
        for each of its groups, so a sentence's second copy loses to the one that is in order.
        """
        claims = [
            (group.score + self._jump * log(len(run)) / 2, group)
            for run in self.runs(last_cut)
            for group in run
        ]
        kept, taken = [], set[int]()
        for _, group in sorted(claims, key=lambda claim: -claim[0]):
            if taken.isdisjoint(group.target):
                taken.update(group.target)
                kept.append(group)
        # One sentence can be too little to pay for a jump into a long text and out again.
        return sorted(kept, key=lambda group: group.source.start) or self._best_group()

    def runs(self, last_cut: int) -> list[list[Group]]:
        """The best path's groups, in a list for each monotone run."""
        runs: list[list[Group]] = [[]]
        row, cut = len(self._rows) - 1, last_cut
        while row:
            cuts, _, origins, moves, gains = self._rows[row]
            index = int(cuts.searchsorted(cut))
            index = origins[index] if index < len(cuts) and cuts[index] == cut else _JUMPED
            if index == _JUMPED:
                _, row, cut = self._peaks[row]
                if not row:
                    break
                runs.append([])
                cuts, _, _, moves, gains = self._rows[row]
                index = int(cuts.searchsorted(cut))
            down, across = int(_DOWN[moves[index]]), int(_ACROSS[moves[index]])
            cut = int(cuts[index])
            if across:
                score = float(gains[index])
                runs[-1].append(Group(range(row - down, row), range(cut - across, cut), score))
            row, cut = row - down, cut - across
        return runs[::-1]

    def _best_group(self) -> list[Group]:
        """The one group with the highest score on any path, unless it is likely by chance."""
        options = []
        for row, (cuts, _, _, moves, gains) in enumerate(self._rows[1:], 1):
            scores = numpy.where(_ACROSS[moves] > 0, gains, -numpy.inf)
            index = scores.argmax()
            options.append((float(scores[index]), row, int(cuts[index]), moves[index]))
        score, row, cut, move = max(options)
        group = Group(range(row - _DOWN[move], row), range(cut - _ACROSS[move], cut), score)
        return [group] if score > 0 else []

    def _add_row(self, cuts: Indices, arrivals: Scores, moves: Indices, gains: Scores) -> None:
        """Let the paths that arrive in a row skip target segments, or jump."""
        if self._rows:
            best = int(arrivals.argmax())
            peak = float(arrivals[best]), len(self._rows), int(cuts[best])
            self._peaks.append(max(self._peaks[-1], peak))
        levelled = arrivals + _SKIP * cuts
        highest = numpy.maximum.accumulate(levelled)
        origins = numpy.maximum.accumulate(numpy.arange(len(cuts)) * (levelled == highest))
        totals, jump = highest - _SKIP * cuts, self._peaks[-1][0] - self._jump
        origins[totals < jump] = _JUMPED
        self._rows.append(
            _Row(
                cuts,
                totals.clip(jump),
                origins.astype(numpy.int16),
                moves.astype(numpy.uint8),
                gains.astype(numpy.float32),
            )
        )

    def _totals_at(self, row: int, cuts: Indices) -> Scores:
        """An earlier row's totals. A cut that it did not look at can be reached by a jump."""
        known = self._rows[row]
        places = known.cuts.searchsorted(cuts).clip(max=len(known.cuts) - 1)
        jump = self._peaks[row][0] - self._jump
        return numpy.where(known.cuts[places] == cuts, known.totals[places], jump)
