"""The HMM alignment model of Vogel et al. (1996), for a batch of pairs in one direction."""

from typing import NamedTuple

import torch
from torch import Tensor

REACH = 12
"""Jumps of this many words or more, forwards or back, share one weight."""

JUMPS = 2 * REACH + 1


class Expectations(NamedTuple):
    """links: [B, n, m], the probability that column word j comes from row word i.

    jumps: [2, JUMPS], how often each jump is taken, and how often it is on offer for each unit
    of its weight. Their ratio is the next estimate of that weight.
    """

    links: Tensor
    jumps: Tensor


def first_jumps() -> Tensor:
    """[JUMPS] weights that favour a step of one word forwards."""
    return (1.0 + (torch.arange(-REACH, REACH + 1) - 1).abs()) ** -1.5


def forward_backward(
    scores: Tensor, null_score: float, rows: Tensor, columns: Tensor, jumps: Tensor
) -> Expectations:
    """Each column word comes from a row word, or from none, which leaves the position as it was.

    `scores` [B, n, m] are emission weights, zero in padding. `rows` [B, n] and `columns` [B, m]
    mark real words. A path starts before the first row word, and ends with a jump past the last.
    """
    size, n, m = scores.shape
    places = torch.arange(n + 2)
    buckets = (places - places[:, None]).clamp(-REACH, REACH) + REACH
    weights = jumps[buckets]
    ends = rows.sum(1) + 1
    reachable = ((places > 0) & (places <= ends[:, None])).to(scores.dtype)
    normalisers = 1 / (reachable @ weights.T)
    emissions = torch.nn.functional.pad(scores.permute(2, 0, 1), (1, 1)).contiguous()
    nulls = torch.where(columns, null_score, 1.0).T[..., None]

    leaving, arriving, after = (torch.empty_like(emissions) for _ in range(3))
    scales = scores.new_empty(m, size, 1)
    alpha = (places == 0).to(scores.dtype).expand(size, -1)
    for j in range(m):
        leaving[j] = alpha * normalisers
        arriving[j] = (leaving[j] @ weights) * emissions[j]
        alpha = arriving[j] + alpha * nulls[j]
        scales[j] = 1 / alpha.sum(1, keepdim=True)
        alpha = alpha * scales[j]
    beta = weights.T[ends] * normalisers
    beta = beta / (alpha * beta).sum(1, keepdim=True)
    for j in reversed(range(m)):
        after[j] = beta * scales[j]
        beta = ((after[j] * emissions[j]) @ weights.T) * normalisers + after[j] * nulls[j]

    ahead = after * emissions
    taken = (leaving.flatten(0, 1).T @ ahead.flatten(0, 1)) * weights
    offered = ((leaving * (ahead @ weights.T)).sum(0) * normalisers).T @ reachable
    counts = [torch.bincount(buckets.flatten(), x.flatten(), JUMPS) for x in (taken, offered)]
    return Expectations((arriving * after)[..., 1:-1].permute(1, 2, 0), torch.stack(counts))
