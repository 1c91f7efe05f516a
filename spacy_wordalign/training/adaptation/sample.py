"""An even sample of a corpus of any size, in bounded memory. Importing it imports no torch."""

import hashlib
import heapq
from collections.abc import Iterable
from dataclasses import dataclass

from ...links import TokenLists

MAX_PAIRS, MODEL_PAIRS = 30_000, 5_000
"""By default, how many pairs are counted, and how many of them the neural model reads."""

_CELLS_A_PAIR = 1000


@dataclass
class Sample:
    """Distinct pairs in random order, and how many of those `read` were empty or too long."""

    pairs: list[TokenLists]
    read: int = 0
    empty: int = 0
    too_long: int = 0


def sample_pairs(pairs: Iterable[TokenLists], max_pairs: int, max_words: int) -> Sample:
    """The pairs with the highest hashes, so neither their order nor repeats change the sample.

    Memory goes with source words times target words, so long pairs make the sample smaller.
    """
    sample = Sample([])
    kept: dict[int, TokenLists] = {}
    ranks: list[int] = []
    floor, cells, max_cells = -1, 0, max(max_pairs * _CELLS_A_PAIR, max_words**2)
    for source, target in pairs:
        sample.read += 1
        if isinstance(source, str) or isinstance(target, str):
            raise TypeError(
                f"Pair {sample.read}: each side must be a list of tokens, not a string."
            )
        if not source or not target:
            sample.empty += 1
        elif max(len(source), len(target)) > max_words:
            sample.too_long += 1
        elif (rank := _rank(source, target)) > floor and rank not in kept:
            kept[rank] = source, target
            heapq.heappush(ranks, rank)
            cells += len(source) * len(target)
            while len(kept) > max_pairs or cells > max_cells:
                floor = heapq.heappop(ranks)
                dropped = kept.pop(floor)
                cells -= len(dropped[0]) * len(dropped[1])
    sample.pairs = [kept[rank] for rank in sorted(kept, reverse=True)]
    return sample


def _rank(*sides: Iterable[str]) -> int:
    text = "\n".join(map("\t".join, sides)).casefold().encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest())
