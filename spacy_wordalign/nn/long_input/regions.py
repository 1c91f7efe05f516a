"""Parts of a pair that a model can take at once."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ...links import TokenLists, WordAlignment
from ..aligner import Aligner
from ..batching import runs_under
from ..inference import link_pairs
from ..pairs import Linked, Pair, Side
from .segments import Segment, split_segments, split_sentences

REGION_WORDS = 64
"""How long a region's side may grow where there is no sentence end to cut at."""


class Box(NamedTuple):
    """A run of source words and a run of target words."""

    source: range
    target: range

    def through(self, other: "Box") -> "Box":
        """The smallest box that holds both."""
        runs = zip(self, other, strict=True)
        return Box(*(range(min(a.start, b.start), max(a.stop, b.stop)) for a, b in runs))


def takes(model: Aligner, pair: Pair) -> bool:
    return max(pair.shape) <= model.max_words and model.fits(pair)


def select(pair: Pair, rows: Sequence[int], columns: Sequence[int]) -> Pair:
    return Pair(pair.source.select(rows), pair.target.select(columns))


def fitting(model: Aligner, pair: Pair) -> list[Pair]:
    """The pair, or if it is too long, each run of its source with each run of its target."""
    if takes(model, pair):
        return [pair]
    source, target = (list(_runs(model, side)) for side in (pair.source, pair.target))
    return [Pair(rows, columns) for rows in source for columns in target]


def link_boxes(
    model: Aligner, pair: Pair, boxes: Sequence[Box], threshold: float
) -> dict[Box, Linked]:
    work = [(box, region) for box in boxes for region in fitting(model, select(pair, *box))]
    found = link_pairs(model, [region for _, region in work], threshold)
    parts: dict[Box, list[Linked]] = {box: [] for box in boxes}
    for (box, _), part in zip(work, found, strict=True):
        parts[box].append(part)
    return {box: Linked.join(own) for box, own in parts.items()}


def split_labelled(
    model: Aligner, pair: Pair, tokens: TokenLists, gold: Collection[tuple[int, int]]
) -> Iterator[Pair]:
    """The pair if the model can take it, or else regions such that each gold link lies in one."""
    if takes(model, pair):
        yield pair
        return
    source, target = (
        split_segments(side, split_sentences(side, words, None), model.side_pieces, REGION_WORDS)
        for side, words in zip((pair.source, pair.target), tokens, strict=True)
    )
    left, right = _by_position(pair.source, source), _by_position(pair.target, target)
    edges = WordAlignment({(left[i], right[j]) for i, j in gold if i in left and j in right})
    partners: defaultdict[int, list[int]] = defaultdict(list)
    for s, t, _ in edges:
        partners[s] += target[t].words
    for rows, columns in edges.phrases():
        words = [i for s in rows for i in source[s].words]
        whole = select(pair, words, [j for t in columns for j in target[t].words])
        if takes(model, whole):
            yield whole
            continue
        for s in rows:
            yield from fitting(model, select(pair, source[s].words, partners[s]))


def _by_position(side: Side, segments: Sequence[Segment]) -> dict[int, int]:
    return {side.positions[i]: k for k, segment in enumerate(segments) for i in segment.words}


def _runs(model: Aligner, side: Side) -> Iterator[Side]:
    if len(side) <= model.max_words and len(side.ids) <= model.side_pieces:
        yield side
        return
    least = -(-model.side_pieces // model.max_words)  # so that few pieces mean few words too
    for run in runs_under([max(len(word), least) for word in side.pieces], model.side_pieces):
        yield side.select(range(len(side))[run])
