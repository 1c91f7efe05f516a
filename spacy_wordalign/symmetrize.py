"""Merge the links of two alignment directions (Koehn et al. 2005), under fast_align's names."""

from collections.abc import Set as AbstractSet

from .links import IndexPair

__all__ = ["symmetrize"]

METHODS = ("intersection", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and")
_ALIASES = {"intersect": "intersection"}
_NEIGHBOURS = [(di, dj) for di in (-1, 0, 1) for dj in (-1, 0, 1) if di or dj]


def symmetrize(
    forward: AbstractSet[IndexPair], reverse: AbstractSet[IndexPair], method: str
) -> set[IndexPair]:
    """Merge two sets of links, both in `(source, target)` order.

    `method` is `intersection`, `union`, `grow-diag`, `grow-diag-final` or `grow-diag-final-and`.
    `grow-diag` starts from the intersection, and adds each link of the union that touches a kept
    link and has an unlinked word. `-final` then adds any link with an unlinked word, and
    `-final-and` any link with two. Candidates are tried in sorted order, forward before reverse.
    """
    method = _ALIASES.get(method, method)
    if method not in METHODS:
        raise ValueError(f"Unknown merge method {method!r}. Choose from: {', '.join(METHODS)}.")
    if method == "union":
        return set(forward | reverse)
    kept = set(forward & reverse)
    if method == "intersection":
        return kept
    sources, targets = {i for i, _ in kept}, {j for _, j in kept}

    def keep(i: int, j: int) -> None:
        kept.add((i, j))
        sources.add(i)
        targets.add(j)

    candidates = sorted(forward ^ reverse)
    while True:
        waiting, size = [], len(kept)
        for i, j in candidates:
            if i in sources and j in targets:
                continue
            if any((i + di, j + dj) in kept for di, dj in _NEIGHBOURS):
                keep(i, j)
            else:
                waiting.append((i, j))
        if len(kept) == size:
            break
        candidates = waiting

    if method != "grow-diag":
        unlinked_needed = 2 if method == "grow-diag-final-and" else 1
        for i, j in sorted(forward) + sorted(reverse):
            if (i not in sources) + (j not in targets) >= unlinked_needed:
                keep(i, j)
    return kept
