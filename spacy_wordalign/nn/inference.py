"""Running a model on pairs that it can take whole, a batch at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence

import torch

from .aligner import Aligner
from .batching import runs_under
from .pairs import Pair

ScoredLinks = list[tuple[int, int, float]]

_PIECES_A_BATCH = 2048


def link_pairs(model: Aligner, pairs: Sequence[Pair], threshold: float) -> list[ScoredLinks]:
    """Each pair's links, over the token positions of its words."""
    links: list[ScoredLinks] = [[] for _ in pairs]
    with torch.no_grad():
        for indices in batches(model, pairs):
            decisions = model.decide([pairs[index] for index in indices], threshold)
            for index, (scores, chosen) in zip(indices, decisions, strict=True):
                rows, columns = pairs[index].source.positions, pairs[index].target.positions
                found = zip(chosen.nonzero().tolist(), scores[chosen].tolist(), strict=True)
                links[index] = [(rows[i], columns[j], score) for (i, j), score in found]
    return links


def batches(model: Aligner, pairs: Sequence[Pair]) -> Iterator[list[int]]:
    """Indices of pairs, under a budget of pieces."""
    # By length, and with the pairs that share a sentence together, so that it is encoded once.
    counts = Counter(side.ids for pair in pairs for side in (pair.source, pair.target))

    def rank(index: int) -> tuple[int, Sequence[int]]:
        source, target, _ = pairs[index]
        ids = max(source.ids, target.ids, key=lambda x: (counts[x], len(x)))
        return len(ids), ids

    order = sorted(range(len(pairs)), key=rank)
    for run in runs_under([pairs[index].piece_count for index in order], _PIECES_A_BATCH):
        yield order[run]
