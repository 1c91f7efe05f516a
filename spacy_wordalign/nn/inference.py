"""Running a model on pairs that it can take whole, a batch at a time."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence

import torch

from .aligner import Aligner
from .batching import runs_under
from .pairs import Linked, Pair


def link_pairs(model: Aligner, pairs: Sequence[Pair], threshold: float) -> list[Linked]:
    """Each pair's links and its words' scores.

    When the device runs out of memory, the batch size is halved, for later calls too.
    """
    links: dict[int, Linked] = {}
    while waiting := [index for index in range(len(pairs)) if index not in links]:
        try:
            for batch in batches(model, [pairs[index] for index in waiting]):
                indices = [waiting[k] for k in batch]
                with torch.no_grad():
                    found = model.link([pairs[index] for index in indices], threshold)
                links.update(zip(indices, found, strict=True))
        except torch.OutOfMemoryError:
            if (pieces := model.encoder.sizes.pieces // 2) < model.encoder.window // 2:
                raise
            model.batch_pieces = pieces
            warnings.warn(
                f"The device ran out of memory, so batches now have {pieces:,} word pieces. "
                "Set `batch_pieces` to start with that size.",
                RuntimeWarning,
                stacklevel=2,
            )
    return [links[index] for index in range(len(pairs))]


def batches(model: Aligner, pairs: Sequence[Pair]) -> Iterator[list[int]]:
    """Indices of pairs, under a budget of pieces."""
    # By length, and with the pairs that share a sentence together, so that it is encoded once.
    counts = Counter(side.ids for pair in pairs for side in (pair.source, pair.target))

    def rank(index: int) -> tuple[int, Sequence[int]]:
        source, target, _ = pairs[index]
        ids = max(source.ids, target.ids, key=lambda x: (counts[x], len(x)))
        return len(ids), ids

    order = sorted(range(len(pairs)), key=rank)
    for run in runs_under([pairs[index].piece_count for index in order], model.pieces_a_batch):
        yield order[run]
