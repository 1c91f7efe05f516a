"""A second look, with the model's own links, where neighbours both have words left over."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from ..aligner import Aligner
from ..pairs import Linked, Pair
from .regions import Box, link_boxes, select, takes
from .segments import Segment

_SPARE_WORDS = 1.5
_LEAST_GAIN = 2.0
_ROUNDS = 2


class _Proposal(NamedTuple):
    """A box to try, and the aligned boxes whose words it takes, if any."""

    box: Box
    replaces: tuple[Box, ...]


def repair(
    model: Aligner,
    pair: Pair,
    segments: Sequence[Sequence[Segment]],
    links: dict[Box, Linked],
    threshold: float,
) -> dict[Box, Linked]:
    """Join a box to a neighbour, or move one of its sides, wherever that links more words."""
    tried: dict[Box, Linked] = {}
    links = dict(links)
    for _ in range(_ROUNDS if links else 0):
        fresh = (x for x in _proposals(segments, links) if x.box not in tried)
        proposals = [x for x in dict.fromkeys(fresh) if takes(model, select(pair, *x.box))]
        tried |= link_boxes(model, pair, list(dict.fromkeys(x.box for x in proposals)), threshold)
        for box, replaces in _best(proposals, tried, links):
            for old in replaces:
                del links[old]
            links[box] = tried[box]
    return links


def _best(
    proposals: Sequence[_Proposal], tried: dict[Box, Linked], links: dict[Box, Linked]
) -> list[_Proposal]:
    """The proposals that gain most, such that no two share a word."""
    gains = {
        x: sum(_linked(tried[x.box])) - sum(sum(_linked(links[old])) for old in x.replaces)
        for x in proposals
    }
    chosen = []
    changed: tuple[set[int], set[int]] = set(), set()
    for proposal, gain in sorted(gains.items(), key=lambda item: -item[1]):
        enough = gain >= _LEAST_GAIN if proposal.replaces else gain > 0
        boxes = proposal.box, *proposal.replaces
        if enough and all(changed[side].isdisjoint(box[side]) for box in boxes for side in (0, 1)):
            chosen.append(proposal)
            for side in (0, 1):
                changed[side].update(*(box[side] for box in boxes))
    return chosen


def _linked(found: Linked) -> tuple[float, float]:
    """How many source words and target words have links, each counted by its best score."""
    rising = sorted(found.links, key=lambda link: link[2])
    return sum({i: x for i, _, x in rising}.values()), sum({j: x for _, j, x in rising}.values())


def _proposals(
    segments: Sequence[Sequence[Segment]], links: dict[Box, Linked]
) -> Iterator[_Proposal]:
    linked = {box: _linked(found) for box, found in links.items()}
    usual = [median(x[side] / len(box[side]) for box, x in linked.items()) for side in (0, 1)]
    spare = {
        box: [usual[side] * len(box[side]) - x[side] >= _SPARE_WORDS for side in (0, 1)]
        for box, x in linked.items()
    }
    starting = {(box.source.start, box.target.start): box for box in links}
    weak = [(side, box) for box in links if all(spare[box]) for side in (0, 1)]
    weak_starting = {(side, box[side].start): box for side, box in weak}
    weak_ending = {(side, box[side].stop): box for side, box in weak}
    gaps = [_Gaps(segments[side], [box[side] for box in links]) for side in (0, 1)]
    for box in links:
        following = starting.get((box.source.stop, box.target.stop))
        if following and any(spare[box][side] and spare[following][1 - side] for side in (0, 1)):
            yield _Proposal(box.through(following), (box, following))
        for beside, weak_from in ((_Gaps.before, weak_ending), (_Gaps.after, weak_starting)):
            gap = Box(*map(beside, gaps, box))
            if all(gap):
                yield _Proposal(gap, ())
            for side in (side for side in (0, 1) if gap[side]):
                if spare[box][1 - side]:
                    yield _Proposal(box.through(_with(box, side, gap[side])), (box,))
                # Beside missing text, a sentence may have been matched at the gap's wrong end.
                if neighbour := weak_from.get((1 - side, gap[1 - side].start)):
                    yield _Proposal(_with(neighbour, side, gap[side]), (neighbour,))


def _with(box: Box, side: int, run: range) -> Box:
    return Box(box.source, run) if side else Box(run, box.target)


class _Gaps:
    """Finds the words beside a run that lie in no box, up to the end of their segment."""

    def __init__(self, segments: Sequence[Segment], runs: Sequence[range]) -> None:
        self._taken = {word for run in runs for word in run}
        ends = (end for run in runs for end in (run.start, run.stop))
        self._cuts = sorted({0, *ends, *(segment.words.stop for segment in segments)})

    def before(self, run: range) -> range:
        start = self._cuts[max(bisect_left(self._cuts, run.start) - 1, 0)]
        return range(run.start if start in self._taken else start, run.start)

    def after(self, run: range) -> range:
        stop = self._cuts[min(bisect_right(self._cuts, run.stop), len(self._cuts) - 1)]
        return range(run.stop, run.stop if run.stop in self._taken else stop)
