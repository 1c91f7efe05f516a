"""Reducing links to disjoint pairs of word runs, the units that edits are made of."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...links import WordAlignment
from ..projection.placement import LinkIndex


class Block(NamedTuple):
    source: range
    target: range


def blocks(links: WordAlignment) -> list[Block]:
    """One block for each connected group of links, in target order.

    A group with a gap ("turn it off" for "disable it") keeps its best linked pair of runs.
    """
    index = LinkIndex(links)
    found = []
    for sources, targets in links.phrases():
        source_runs, target_runs = _runs(set(sources)), _runs(set(targets))
        mass: defaultdict[Block, float] = defaultdict(float)
        for i in sources:
            for j, score in index.by_source[i].items():
                mass[Block(source_runs[i], target_runs[j])] += score
        found.append(max(mass, key=mass.__getitem__))
    return sorted(found, key=lambda block: block.target.start)


def in_order(found: Sequence[Block]) -> set[Block]:
    """The blocks with the most words that stand in the same order on both sides."""
    # Chains that are not outdone by one that ends earlier: both lists rise together.
    ends, weights = [-1], [0]
    tails: list[Block | None] = [None]
    previous: dict[Block, Block | None] = {}
    for block in found:
        k = bisect_left(ends, block.source.start)
        weight = weights[k - 1] + len(block.source) + len(block.target)
        previous[block] = tails[k - 1]
        outdone = slice(k, bisect_left(weights, weight + 1, lo=k))
        ends[outdone], weights[outdone], tails[outdone] = [block.source.start], [weight], [block]
    chain = set()
    tail = tails[-1]
    while tail is not None:
        chain.add(tail)
        tail = previous[tail]
    return chain


def _runs(indices: set[int]) -> dict[int, range]:
    runs: dict[int, range] = {}
    for start in indices:
        if start - 1 not in indices:
            stop = start
            while stop in indices:
                stop += 1
            runs.update(dict.fromkeys(range(start, stop), range(start, stop)))
    return runs
