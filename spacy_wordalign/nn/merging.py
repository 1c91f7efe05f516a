"""One decision from the decisions of the two directions."""

import torch
from torch import Tensor

from ..symmetrize import METHODS, symmetrize
from .pairs import Decision

MERGES = ("average", "bidi-avg", *METHODS)

_BIDI_SHARE = 0.8  # Nagata et al. (2020) keep averages above 0.4 where one direction needs 0.5


def merge_directions(
    forward: Decision, reverse: Decision, method: str, threshold: float
) -> Decision:
    """Both decisions are [n, m]. A link's score is the mean of its two probabilities.

    `average` applies the threshold to that mean. `bidi-avg` first zeroes the links that a
    direction did not choose. The other methods are set heuristics over the chosen links.
    """
    mean = (forward.probabilities + reverse.probabilities) / 2
    if method == "average":
        return Decision(mean, mean > threshold)
    if method == "bidi-avg":
        chosen = forward.probabilities * forward.links + reverse.probabilities * reverse.links
        return Decision(mean, chosen / 2 > _BIDI_SHARE * threshold)
    links = torch.zeros_like(forward.links)
    if merged := symmetrize(_as_set(forward.links), _as_set(reverse.links), method):
        rows, columns = zip(*merged, strict=True)
        links[list(rows), list(columns)] = True
    return Decision(mean, links)


def _as_set(links: Tensor) -> set[tuple[int, int]]:
    return {(i, j) for i, j in links.nonzero().tolist()}
