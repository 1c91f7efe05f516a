"""A pair that is too long for a model, as several pairs that are not."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ...links import WordAlignment
from ..aligner import Aligner
from ..batching import runs_under
from ..pairs import Pair, Side
from .matching import Edge, match_segments
from .segments import Segment, split_segments


def split_pair(
    model: Aligner, pair: Pair, gold: Collection[tuple[int, int]] | None = None
) -> list[Pair]:
    """The pair itself if the model can take it, or else its corresponding regions.

    No word pair lies in two regions. `gold` links, over token positions, choose the regions in
    place of the encoder, so that each of them lies in one.
    """
    if _takes(model, pair):
        return [pair]
    source, target = (split_segments(side, model.side_pieces) for side in pair[:2])  # type: ignore[arg-type]
    if gold is None:
        edges = match_segments(model.encoder, pair, source, target)
    else:
        left, right = _by_position(pair.source, source), _by_position(pair.target, target)
        edges = {(left[i], right[j]) for i, j in gold if i in left and j in right}
    return list(_regions(model, pair, source, target, edges))


def _takes(model: Aligner, pair: Pair) -> bool:
    return max(pair.shape) <= model.max_words and model.fits(pair)


def _by_position(side: Side, segments: Sequence[Segment]) -> dict[int, int]:
    return {side.positions[i]: k for k, segment in enumerate(segments) for i in segment.words}


def _regions(
    model: Aligner,
    pair: Pair,
    source: Sequence[Segment],
    target: Sequence[Segment],
    edges: set[Edge],
) -> Iterator[Pair]:
    """Each connected group of segments whole, or if too long, a source segment at a time."""

    def region(rows: Sequence[int], columns: Sequence[int]) -> Pair:
        return Pair(
            pair.source.select([i for s in rows for i in source[s].words]),
            pair.target.select([j for t in columns for j in target[t].words]),
        )

    partners = defaultdict(list)
    for s, t in sorted(edges):
        partners[s].append(t)
    for rows, columns in WordAlignment(edges).phrases():
        if _takes(model, whole := region(rows, columns)):
            yield whole
            continue
        for s in rows:
            sizes = [sum(len(pair.target.pieces[j]) for j in target[t].words) for t in partners[s]]
            for run in runs_under(sizes, model.side_pieces):
                yield region([s], partners[s][run])
