"""The dynamic program in torch: the kernel's reference, and what runs where the kernel cannot.

One recurrence fills two charts from the last source word to the first, with `+` either
log-sum-exp or max:

    starts[i, j] = + over d, e of spans[i, d, j, e] + ends[i + d + 1, j + e + 1]
    ends[i, k]   = + of null[i] + ends[i + 1, k] and, over j, transition[k, j] + starts[i, j]

`ends[0, 0]` is the answer. A second sweep, from the first word to the last, follows the charts:
with probability mass for the marginals, or with one position for the best path.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from .jumps import bounded_exp_, log_sum_exp_, make_jumps
from .potentials import Potentials


class Chart(NamedTuple):
    """A backend's two charts. Here ends is [n + D, B, m + D], so that no span falls off it."""

    ends: Tensor
    starts: Tensor


class _Scores:
    """Potentials, masked and laid out word by word: spans [n, D, D, B, m], null [n, B, 1].

    A word past its pair's length can only take NULL, at no cost. Path scores grow with length,
    so they are kept in float64 where the device has it.
    """

    def __init__(self, potentials: Potentials) -> None:
        batch, n, width, m, _ = potentials.spans.shape
        device = potentials.spans.device
        dtype = torch.float32 if device.type == "mps" else torch.float64
        # Finite, so that a difference of two is never NaN, and with room for sums of many.
        never = -(torch.finfo(dtype).max ** 0.75)
        i, d, j = (torch.arange(size, device=device) for size in (n, width, m))
        source_past = (i[:, None] + d)[..., None] >= potentials.source_lengths
        target_past = (d[:, None] + j)[:, None] >= potentials.target_lengths[:, None]
        self.padding = source_past[:, 0]
        self.spans = torch.empty(n, width, width, batch, m, dtype=dtype, device=device)
        self.spans.copy_(potentials.spans.permute(1, 2, 4, 0, 3)).clamp_(min=never)
        self.spans.masked_fill_(source_past[:, :, None, :, None] | target_past, never)
        null = potentials.null.T.to(dtype).clamp(min=never)
        self.null = null.masked_fill(self.padding, 0)[..., None]
        self.transition = potentials.transition.to(dtype).clamp(min=never)

    def new_chart(self) -> Chart:
        n, width, _, batch, m = self.spans.shape
        zeros = self.spans.new_zeros
        return Chart(zeros(n + width, batch, m + width), zeros(n, batch, m))

    def after(self, ends: Tensor) -> Tensor:
        """A view of `ends` shaped like `spans`, with the state that each span leads to."""
        word, pair, position = ends.stride()
        return ends[1:, :, 1:].as_strided(self.spans.shape, (word, word, position, pair, position))


def forward(potentials: Potentials) -> tuple[Tensor, Chart]:
    """The log partition [B], and the chart that `backward` needs."""
    scores = _Scores(potentials)
    n, _, _, _, m = scores.spans.shape
    jumps = make_jumps(scores.transition)
    chart = scores.new_chart()
    spans, null, after = scores.spans.unbind(), scores.null.unbind(), scores.after(chart.ends)
    ends = chart.ends[:, :, : m + 1].unbind()
    for i in reversed(range(n)):
        chart.starts[i] = starts = log_sum_exp_((spans[i] + after[i]).flatten(0, 1), 0)
        torch.logaddexp(null[i] + ends[i + 1], jumps.total(starts), out=ends[i])
    return ends[0][:, 0], chart


def backward(
    potentials: Potentials, chart: Chart, weights: Tensor, *, transition: bool
) -> tuple[Tensor, Tensor, Tensor | None]:
    """The gradients of sum(weights * log partition): for spans, null and, if asked, transition."""
    scores = _Scores(potentials)
    n, width, _, _, m = scores.spans.shape
    jumps = make_jumps(scores.transition)
    ends = chart.ends[: n + 1, :, : m + 1]
    # The chance of each span given its two starts, and of NULL given the state.
    shares = scores.spans.add_(scores.after(chart.ends)).sub_(chart.starts[:, None, None])
    shares = torch.threshold_(bounded_exp_(shares), 1e-30, 0.0)  # Masked spans get exactly 0.
    stays = (scores.null + ends[1:]).sub_(ends[:-1]).exp_()
    usage = torch.zeros_like(scores.transition) if transition else None
    padded = torch.zeros_like(chart.ends)
    padded[0, :, 0] = weights
    mass, arrivals = padded[:, :, : m + 1], scores.after(padded)
    for i in range(n):
        moved = shares[i].mul_(jumps.spread(mass[i], ends[i], chart.starts[i], usage))
        mass[i + 1].add_(stays[i].mul_(mass[i]))
        for e in range(width):  # One at a time, because their arrivals overlap.
            arrivals[i, :, e].add_(moved[:, e])
    spans = torch.empty_like(potentials.spans).copy_(shares.permute(3, 0, 1, 4, 2))
    return spans, stays.sum(2).masked_fill_(scores.padding, 0).T, usage


def viterbi(potentials: Potentials) -> tuple[Tensor, Tensor, Tensor]:
    """Ties go to NULL, then to the first target start, then to the shortest spans."""
    scores = _Scores(potentials)
    n, width, _, batch, m = scores.spans.shape
    chart = scores.new_chart()
    ends, after = chart.ends[:, :, : m + 1], scores.after(chart.ends)
    for i in reversed(range(n)):
        starts = torch.amax(scores.spans[i].add_(after[i]), (0, 1), out=chart.starts[i])
        jump = (scores.transition + starts[:, None]).amax(2)
        torch.maximum(scores.null[i] + ends[i + 1], jump, out=ends[i])

    rows = torch.arange(batch, device=ends.device)
    stays = scores.null + ends[1 : n + 1]
    position, end = torch.zeros_like(rows), torch.zeros_like(rows)
    steps = []
    for i in range(n):
        jump, j = (scores.transition[end] + chart.starts[i]).max(1)
        shape = scores.spans[i, :, :, rows, j].flatten(0, 1).argmax(0)
        d, e = shape // width, shape % width
        free = position <= i
        taken = free & (jump > stays[i, rows, end])
        position = torch.where(taken, d + (i + 1), position)
        end = torch.where(taken, j + e + 1, end)
        steps.append((free, taken, d, j, e))
    free, taken, d, j, e = (torch.stack(column, 1) for column in zip(*steps, strict=True))
    spans = torch.zeros_like(potentials.spans)
    spans[rows[:, None], torch.arange(n, device=rows.device), d, j, e] = taken.to(spans.dtype)
    return spans, free & ~taken & ~scores.padding.T, ends[0, :, 0]
