"""Sums over the transitions from each previous end k to each next start j."""

import math

import torch
from torch import Tensor


def bounded_exp_(exponents: Tensor) -> Tensor:
    """exp in place. Results below the smallest normal number, which are slow to compute, rise."""
    return exponents.clamp_(min=math.log(torch.finfo(exponents.dtype).tiny) + 10).exp_()


def log_sum_exp_(scores: Tensor, dim: int) -> Tensor:
    """`torch.logsumexp` for finite scores, which it overwrites."""
    top = scores.amax(dim, keepdim=True)
    return bounded_exp_(scores.sub_(top)).sum(dim).log_().add_(top.squeeze(dim))


class LogJumps:
    """In log space, for any scores."""

    def __init__(self, transition: Tensor) -> None:
        self._transition = transition

    def total(self, starts: Tensor) -> Tensor:
        """[B, m] -> [B, m + 1]: the log of the sum over j of exp(transition[k, j] + starts[j])."""
        return log_sum_exp_(self._transition + starts[:, None], 2)

    def spread(self, mass: Tensor, ends: Tensor, starts: Tensor, usage: Tensor | None) -> Tensor:
        """Move the share exp(transition[k, j] + starts[j] - ends[k]) of mass[k] to j.

        mass, ends: [B, m + 1]. starts, result: [B, m]. What moves is added to usage [m + 1, m].
        """
        moved = (self._transition + starts[:, None]).sub_(ends[..., None]).exp_()
        moved.mul_(mass[..., None])
        if usage is not None:
            usage += moved.sum(0)
        return moved.sum(1)


class ProductJumps:
    """The same as matrix products, for transitions whose exponentials stay in range."""

    def __init__(self, transition: Tensor) -> None:
        self._top = transition.max()
        self._weights = (transition - self._top).exp()

    def total(self, starts: Tensor) -> Tensor:
        top = starts.amax(1, keepdim=True)
        return ((starts - top).exp_() @ self._weights.T).log_().add_(top + self._top)

    def spread(self, mass: Tensor, ends: Tensor, starts: Tensor, usage: Tensor | None) -> Tensor:
        top = starts.amax(1, keepdim=True)
        before = (top + self._top - ends).exp_().mul_(mass)
        after = (starts - top).exp_()
        if usage is not None:
            usage.addcmul_(before.T @ after, self._weights)
        return (before @ self._weights).mul_(after)


def make_jumps(transition: Tensor) -> LogJumps | ProductJumps:
    """Products where what they lose to underflow is below rounding error, or else log space."""
    limits = torch.finfo(transition.dtype)
    safe_range = math.log(limits.eps / limits.tiny) * 0.75
    if bool(transition.max() - transition.min() < safe_range):
        return ProductJumps(transition)
    return LogJumps(transition)
