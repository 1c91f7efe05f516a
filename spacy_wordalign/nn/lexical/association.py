"""From a corpus's counts to link probabilities, for a batch of pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from .hmm import forward_backward
from .keys import LEVELS, Texts

CELLS_A_BATCH = 100_000

# Chosen on the dev sets of XL-WA and HELFI.
NULL_SCORE = 0.1
_LOOKALIKE_SCORE = 30.0
_BACKOFF, _BACKOFF_GROWTH = 3.0, 1.5
_PRIOR_FLOOR = 0.01


class WordCounts(NamedTuple):
    """[LEVELS, B, n]: how often each word's keys were seen and linked, among `total` words."""

    seen: Tensor
    linked: Tensor
    total: float


class Counts(NamedTuple):
    """`links` [LEVELS, B, n, m] is how often each two words' keys were linked to each other."""

    links: Tensor
    source: WordCounts
    target: WordCounts


def association(counts: Counts, source: Texts, target: Texts) -> Tensor:
    """[B, n, m]: how many times likelier each word is as the other's translation than by chance.

    Each level's estimate is smoothed towards that of the next shorter stem, so a rare or new
    word borrows from its relatives. The result is the geometric mean of the two directions.
    """
    lookalike = source.openings[:, :, None] == target.openings[:, None]
    there = back = 1 + _LOOKALIKE_SCORE * lookalike
    for level in reversed(range(LEVELS)):
        links = counts.links[level]
        there = _smoothed(links, there, counts.source, counts.target, level)
        back = _smoothed(links.mT, back.mT, counts.target, counts.source, level).mT
    return (there * back).sqrt_() * (source.mask[:, :, None] & target.mask[:, None])


def _smoothed(
    links: Tensor, coarser: Tensor, given: WordCounts, made: WordCounts, level: int
) -> Tensor:
    """p(column word | row word) / p(column word), with `coarser` as its prior mean."""
    linked = given.linked[level][:, :, None]
    # A frequent word has more kinds of translation, so its prior weighs more.
    strength = _BACKOFF + _BACKOFF_GROWTH * linked.sqrt()
    rarity = made.total / (made.seen[level][:, None] + 1)
    return (links * rarity).addcmul_(strength, coarser).div_(linked + strength)


def with_prior(scores: Tensor, probabilities: Tensor, source: Texts, target: Texts) -> Tensor:
    """Weigh the scores by a model's [B, n, m] probabilities, relative to their row and column.

    A model that finds no link for a word then has no say about it, and a flat grid has none at all.
    """
    prior = (probabilities + _PRIOR_FLOOR) * (source.mask[:, :, None] & target.mask[:, None])
    by_row = prior.sum(2) / target.mask.sum(1, keepdim=True)
    by_column = prior.sum(1) / source.mask.sum(1, keepdim=True)
    return scores * prior * (by_row[:, :, None] * by_column[:, None] + 1e-12).rsqrt()


def both_directions(
    scores: Tensor, source: Texts, target: Texts, jumps: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Each direction's [B, n, m] link probabilities, and their stacked `Expectations.jumps`."""
    there = forward_backward(scores, NULL_SCORE, source.mask, target.mask, jumps[0])
    back = forward_backward(scores.mT, NULL_SCORE, target.mask, source.mask, jumps[1])
    return there.links, back.links.mT, torch.stack([there.jumps, back.jumps])


def pad_grids(grids: Sequence[Tensor]) -> Tensor:
    """[n, m] grids as one [B, n, m] tensor on the CPU."""
    padded = torch.zeros(len(grids), *(max(x.shape[dim] for x in grids) for dim in (0, 1)))
    for place, grid in zip(padded, grids, strict=True):
        place[: grid.shape[0], : grid.shape[1]] = grid
    return padded
