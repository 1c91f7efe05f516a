"""The functions of `reference`, as launches of the Triton kernels. Importing this needs Triton."""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

from . import kernels
from .potentials import Potentials
from .reference import Chart

BLOCK = 32
"""Target positions a tile. Longer targets take several tiles, so one binary serves all lengths."""


def forward(potentials: Potentials) -> tuple[Tensor, Chart]:
    return _fill_chart(potentials, best=False)


def backward(
    potentials: Potentials, chart: Chart, weights: Tensor, *, transition: bool
) -> tuple[Tensor, Tensor, Tensor | None]:
    shapes = (
        chart.ends.shape,
        potentials.spans.shape,
        potentials.null.shape,
        (len(weights), *potentials.transition.shape) if transition else (1,),
    )
    real = torch.promote_types(potentials.spans.dtype, torch.float32)
    mass, spans, null, usage = (weights.new_zeros(shape, dtype=real) for shape in shapes)
    mass[:, 0, 0] = weights
    tensors = (*chart, mass, spans, null, usage)
    _launch(kernels.spread_mass, potentials, tensors, REAL=_real(potentials), TRANSITION=transition)
    return spans.to(potentials.spans.dtype), null, usage.sum(0) if transition else None


def viterbi(potentials: Potentials) -> tuple[Tensor, Tensor, Tensor]:
    best, chart = _fill_chart(potentials, best=True)
    spans, null = (x.new_zeros(x.shape) for x in (potentials.spans, potentials.null))
    _launch(kernels.trace_path, potentials, (*chart, spans, null))
    return spans, null, best


def _fill_chart(potentials: Potentials, *, best: bool) -> tuple[Tensor, Chart]:
    batch, n, _, m, _ = potentials.spans.shape
    shapes = (batch, n + 1, m + 1), (batch, n, m)
    chart = Chart(*(potentials.spans.new_zeros(shape, dtype=torch.float64) for shape in shapes))
    _launch(kernels.fill_chart, potentials, chart, REAL=_real(potentials), MAX=best)
    return chart.ends[:, 0, 0], chart


def _real(potentials: Potentials) -> Any:
    return tl.float64 if potentials.spans.dtype == torch.float64 else tl.float32


def _launch(
    kernel: Any, potentials: Potentials, tensors: tuple[Tensor, ...], **constants: Any
) -> None:
    p = potentials
    batch, n, width, m, _ = p.spans.shape
    inputs = (p.spans, p.null, p.transition, p.source_lengths, p.target_lengths)
    constants.update(D=width, SHAPES=triton.next_power_of_2(width * width), BLOCK=BLOCK)
    # One stage: pipelining could fetch a chart's row before the barrier that guards it.
    options = {"num_stages": 1, "enable_fp_fusion": False}
    with torch.cuda.device_of(p.spans):
        contiguous = (x.detach().contiguous() for x in inputs)
        kernel[(batch,)](*contiguous, *tensors, n, m, **constants, **options)
