"""Finding which segments of two texts correspond."""

from collections.abc import Iterator, Sequence

import numpy

from ..aligner import Aligner
from ..pairs import Pair
from .evidence import Evidence, Indices
from .path import LARGEST_GROUP, SHAPES, Group, PathSearch, Scores
from .segments import Segment

# Scores and prices are in nats. They were chosen with `benchmarks.tasks.sentences ntrex`.
_JOIN = 1.0
_CUT_JOIN = 0.1
_LEFTOVER = 6.0

# Sizes are in segments.
_PASSAGE = 8
_BLOCK = 4 * _PASSAGE
_LIKE_PASSAGES = 2
_FEW_SEGMENTS = 128


def match_segments(
    model: Aligner, pair: Pair, source: Sequence[Segment], target: Sequence[Segment]
) -> list[Group]:
    """Groups in the source's order. A segment with no counterpart is in none."""
    evidence = Evidence(model, pair, source, target)
    joins = _join_costs(source), _join_costs(target)
    rows, columns = numpy.arange(len(source)), numpy.arange(len(target))
    for _ in range(3):
        groups = _search(evidence, joins, rows, columns)
        # The ratio of the whole texts' lengths is wrong where much of one has no counterpart.
        assumed, evidence.ratio = evidence.ratio, _ratio(evidence, groups)
        if 0.9 < evidence.ratio / assumed < 1.1:
            break
    # A sentence that has moved far is too little to make its passage like another.
    rows = numpy.setdiff1d(rows, [s for group in groups for s in group.source])
    columns = numpy.setdiff1d(columns, [t for group in groups for t in group.target])
    if len(rows) and len(columns):
        groups += [x for x in _search(evidence, joins, rows, columns) if x.score > _LEFTOVER]
    return sorted(groups, key=lambda group: group.source.start)


def _join_costs(segments: Sequence[Segment]) -> Scores:
    """For each segment, the price of putting it in one group with the one before."""
    return numpy.array([0, *(_CUT_JOIN if x.broken else _JOIN for x in segments[:-1])])


def _ratio(evidence: Evidence, groups: Sequence[Group]) -> float:
    source, target = evidence.source.characters, evidence.target.characters
    ratios = [target[group.target].sum() / source[group.source].sum() for group in groups]
    return float(numpy.median(ratios)) if ratios else evidence.ratio


def _search(
    evidence: Evidence, joins: tuple[Scores, Scores], rows: Indices, columns: Indices
) -> list[Group]:
    """Match the segments in `rows` with those in `columns`."""
    down, across = numpy.array(SHAPES).T - 1
    row_costs = _run_costs(joins[0], rows)[:, down, None]
    column_costs = _run_costs(joins[1], columns)[:, across].T
    alike = _like_passages(evidence, rows, columns)
    search = PathSearch(numpy.arange(min(len(columns), _FEW_SEGMENTS) + 1))
    for start in range(0, len(rows), _BLOCK):
        cuts = _cuts_to_try(search.position, next(alike, []), len(columns), len(rows))
        first, stop, ends = max(start - LARGEST_GROUP + 1, 0), start + _BLOCK, (cuts - 1).clip(0)
        scores = evidence.scores(rows[first:stop], columns[ends], SHAPES).numpy()
        scores = scores[:, start - first :].swapaxes(0, 1)
        search.extend(cuts, scores - row_costs[start:stop] - column_costs[:, ends])
    # One sentence can be too little to pay for a jump into a long text and out again.
    groups = list(_without_rivals(search.runs(len(columns)))) or search.best_groups()
    return [
        Group(_span(rows, group.source), _span(columns, group.target), group.score)
        for group in groups
    ]


def _span(segments: Indices, run: range) -> range:
    return range(segments[run.start], segments[run.start] + len(run))


def _run_costs(joins: Scores, segments: Indices) -> Scores:
    """[segments, sizes]: the price of a group's side that ends at a segment. It has no gaps."""
    steps = numpy.where(numpy.diff(segments, prepend=-2) == 1, joins[segments], numpy.inf)
    shifted = [numpy.roll(steps, shift) for shift in range(LARGEST_GROUP - 1)]
    return numpy.cumsum([numpy.zeros(len(steps)), *shifted], axis=0).T


def _like_passages(evidence: Evidence, rows: Indices, columns: Indices) -> Iterator[list[int]]:
    """For each block of rows, where the passages most like its own start among the columns."""
    if len(columns) > _FEW_SEGMENTS:
        targets = evidence.target.passages(columns, _PASSAGE)
        for block in evidence.source.passages(rows, _PASSAGE).split(_BLOCK // _PASSAGE):
            yield (_PASSAGE * (block @ targets.T).topk(_LIKE_PASSAGES).indices).flatten().tolist()


def _cuts_to_try(position: int, passages: list[int], columns: int, rows: int) -> Indices:
    """The cuts ahead of the path so far, and those around passages that it may jump to."""
    if columns <= _FEW_SEGMENTS:
        return numpy.arange(columns + 1)
    ahead = round(1.5 * _BLOCK * min(max(columns / rows, 1), LARGEST_GROUP))
    windows = [(position - 2 * _PASSAGE, position + ahead)]
    windows += [(start - _PASSAGE, start + 2 * _PASSAGE) for start in passages]
    cuts = numpy.concatenate([numpy.arange(first, last + 1) for first, last in windows])
    return numpy.unique(cuts.clip(0, columns))


def _without_rivals(runs: list[list[Group]]) -> Iterator[Group]:
    """Where groups claim the same target segment, the one in the better run keeps it."""
    taken: set[int] = set()
    for run in sorted(runs, key=lambda run: -sum(group.score for group in run)):
        for group in run:
            if taken.isdisjoint(group.target):
                taken.update(group.target)
                yield group
