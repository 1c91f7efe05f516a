"""Partition function, marginals and best path, on whichever backend suits the device."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from .backends import choose_backend
from .potentials import Potentials
from .reference import Chart


def log_partition(potentials: Potentials) -> Tensor:
    """[B]: the log of the sum of exp(score) over each pair's paths. Differentiable once."""
    return _LogPartition.apply(
        potentials.spans,
        potentials.null,
        potentials.transition,
        potentials.source_lengths,
        potentials.target_lengths,
    )


@torch.no_grad()
def marginals(potentials: Potentials) -> tuple[Tensor, Tensor, Tensor]:
    """The marginal probability of each entry of `spans` and of `null`, and the log partition."""
    backend = choose_backend(potentials.spans.device)
    total, chart = backend.forward(potentials)
    spans, null, _ = backend.backward(potentials, chart, torch.ones_like(total), transition=False)
    return spans, null.to(potentials.null.dtype), _as_score(total, potentials)


@torch.no_grad()
def viterbi(potentials: Potentials) -> tuple[Tensor, Tensor, Tensor]:
    """The best path, as 0 or 1 for each entry of `spans` and of `null`, and its score [B]."""
    spans, null, best = choose_backend(potentials.spans.device).viterbi(potentials)
    return spans, null.to(potentials.null.dtype), _as_score(best, potentials)


def _as_score(total: Tensor, potentials: Potentials) -> Tensor:
    """At least float32: half precision is too coarse for the score of a whole path."""
    return total.to(torch.promote_types(potentials.spans.dtype, torch.float32), copy=True)


class _LogPartition(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *tensors: Tensor) -> Tensor:
        potentials = Potentials(*tensors)
        ctx.backend = choose_backend(potentials.spans.device)
        total, chart = ctx.backend.forward(potentials)
        ctx.save_for_backward(*tensors, *chart)
        return _as_score(total, potentials)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, weights: Tensor) -> tuple[Tensor | None, ...]:
        *tensors, ends, starts = ctx.saved_tensors
        gradients = ctx.backend.backward(
            Potentials(*tensors),
            Chart(ends, starts),
            weights,
            transition=ctx.needs_input_grad[2],
        )
        return *gradients, None, None
