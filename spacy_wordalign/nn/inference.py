"""Running a model on pairs that it can take whole, a batch at a time."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch

from .aligner import Aligner
from .batching import runs_under
from .pairs import Linked, Pair

_MOST_LANES = 4  # Each holds a batch in memory, and all share one interpreter.


def link_pairs(model: Aligner, pairs: Sequence[Pair], threshold: float) -> list[Linked]:
    """Each pair's links and its words' scores.

    When the device runs out of memory, the batch size is halved, for later calls too.
    """

    @torch.no_grad()
    def link(indices: list[int]) -> list[Linked]:
        return model.link([pairs[index] for index in indices], threshold)

    links: dict[int, Linked] = {}
    while waiting := [index for index in range(len(pairs)) if index not in links]:
        try:
            groups = [[waiting[k] for k in x] for x in batches(model, [pairs[k] for k in waiting])]
            with _side_by_side(model, len(groups)) as each:
                for indices, found in zip(groups, each(link, groups), strict=True):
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


@contextmanager
def _side_by_side(model: Aligner, count: int) -> Iterator[Callable]:
    """A `map` that shares torch's threads out among several batches.

    Most of a batch's operations are too small to keep two cores busy.
    """
    threads = torch.get_num_threads()
    lanes = min(threads, count, _MOST_LANES)
    if lanes < 2 or model.encoder.device.type != "cpu" or model.encoder.sizes.wide:
        yield map
        return
    try:
        with ThreadPoolExecutor(lanes, "wordalign", _use_threads, (threads // lanes,)) as pool:
            yield pool.map
    finally:
        torch.set_num_threads(threads)  # New threads take the number that was set last.


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # A thread's first call would overwrite its setting.
    torch.set_num_threads(count)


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
