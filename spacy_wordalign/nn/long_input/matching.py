"""Finding which segments of two long texts correspond, from the encoder's word vectors."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ..batching import runs_under
from ..encoder.model import Encoder
from ..pairs import Pair, Side
from .segments import Segment

Edge = tuple[int, int]
"""A source segment and a target segment, by index."""

_CANDIDATES = 6
_PIECES_A_BATCH = 4096
_CONTEXT_WEIGHT = 0.15
_DIAGONAL_WEIGHT = 0.05
_SEGMENT_WEIGHT = 0.3


def match_segments(
    encoder: Encoder, pair: Pair, source: Sequence[Segment], target: Sequence[Segment]
) -> set[Edge]:
    """Segments correspond where enough of their words are each other's nearest.

    Order only breaks ties, so text may be moved, and text with no counterpart gets no edge.
    """
    left, right = _vectors(encoder, pair.source, source), _vectors(encoder, pair.target, target)
    centre = (left.sum(0) + right.sum(0)) / (len(left) + len(right))
    rows = functional.normalize(left - centre).split([len(s.words) for s in source])
    columns = functional.normalize(right - centre).split([len(t.words) for t in target])
    counts = _count_anchors(rows, columns, _affinity(rows, columns))
    strong = {
        (s, t)
        for (s, t), count in counts.items()
        if count >= _anchors_needed(min(len(rows[s]), len(columns[t])))
    }

    def continues(s: int, t: int) -> bool:
        """Whether the edge carries a strong one on, over a cut inside a sentence."""
        return any(
            ((s + step, t) in strong and source[min(s, s + step)].broken)
            or ((s, t + step) in strong and target[min(t, t + step)].broken)
            for step in (-1, 1)
        )

    return strong | {edge for edge in counts if continues(*edge)}


def _anchors_needed(words: int) -> float:
    """A quarter of the shorter segment's words, but two where it has two, and six at most."""
    return min(max(words / 4, min(words, 2)), 6)


def _vectors(encoder: Encoder, side: Side, segments: Sequence[Segment]) -> Tensor:
    """[words, width] on the CPU: each word's mean piece, encoded a segment at a time."""
    parts = [side.select(segment.words) for segment in segments]
    vectors = []
    for run in runs_under([len(part.ids) for part in parts], _PIECES_A_BATCH):
        inputs = [encoder.tokenizer.frame(part.ids) for part in parts[run]]
        # The middle layers of a base-size encoder match words best.
        states = encoder(inputs, [min(encoder.layers, 6)])[:, 0].cpu()
        by_input = states.split([len(framed.ids) for framed in inputs])
        for part, framed, hidden in zip(parts[run], inputs, by_input, strict=True):
            pieces = hidden[framed.starts[0] :][: len(part.ids)]
            members = functional.one_hot(torch.tensor(part.owners)).T.float()
            vectors.append(members @ pieces / members.sum(1, keepdim=True))
    return torch.cat(vectors)


def _affinity(rows: Sequence[Tensor], columns: Sequence[Tensor]) -> Tensor:
    """[S, T] similarity of segments. Neighbours and position tell repeated sentences apart."""
    left, right = (
        functional.normalize(torch.stack([x.mean(0) for x in s])) for s in (rows, columns)
    )
    cosine = left @ right.T
    affinity = cosine.clone()
    affinity[1:, 1:] += _CONTEXT_WEIGHT * cosine[:-1, :-1]
    affinity[:-1, :-1] += _CONTEXT_WEIGHT * cosine[1:, 1:]
    # The first and last segments have one neighbour less, so their own similarity stands in.
    affinity[0] += _CONTEXT_WEIGHT * cosine[0]
    affinity[1:, 0] += _CONTEXT_WEIGHT * cosine[1:, 0]
    affinity[-1] += _CONTEXT_WEIGHT * cosine[-1]
    affinity[:-1, -1] += _CONTEXT_WEIGHT * cosine[:-1, -1]
    down, across = ((torch.arange(size) + 0.5) / size for size in cosine.shape)
    return affinity.sub_((down[:, None] - across).abs_(), alpha=_DIAGONAL_WEIGHT)


def _count_anchors(
    rows: Sequence[Tensor], columns: Sequence[Tensor], affinity: Tensor
) -> Counter[Edge]:
    """For each edge, how many word pairs are mutually nearest among the candidate segments."""
    by_row = affinity.topk(min(_CANDIDATES, len(columns)), dim=1).indices.tolist()
    by_column = affinity.topk(min(_CANDIDATES, len(rows)), dim=0).indices.T.tolist()
    candidates = {(s, t) for s, best in enumerate(by_row) for t in best}
    candidates |= {(s, t) for t, best in enumerate(by_column) for s in best}
    row_best = [torch.full((len(x),), -torch.inf) for x in rows]
    column_best = [torch.full((len(x),), -torch.inf) for x in columns]
    grids = {}
    for s, t in candidates:
        grid = grids[s, t] = rows[s] @ columns[t].T + _SEGMENT_WEIGHT * affinity[s, t]
        row_best[s] = torch.maximum(row_best[s], grid.amax(1))
        column_best[t] = torch.maximum(column_best[t], grid.amax(0))
    counts: Counter[Edge] = Counter()
    for (s, t), grid in grids.items():
        if count := int(((grid == row_best[s][:, None]) & (grid == column_best[t])).sum()):
            counts[s, t] = count
    return counts
