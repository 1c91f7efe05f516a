"""Triton kernels for the recurrence in `reference`. One program takes one pair through a pass.

Tensors are contiguous, with the pair first. The charts are float64, because path scores grow
with length; exponentials are of differences, in the type REAL. A barrier stands wherever threads
go on to read what others wrote. SHAPES is D * D, rounded up to a power of two.
"""

# mypy: disable-error-code="no-untyped-def"

import triton
import triton.language as tl

# Finite, so that a difference of two is never NaN, and a float32, as Triton's literals are.
NEVER = tl.constexpr(-(2.0**127))


@triton.jit
def _load(pointer, mask):
    return tl.maximum(tl.load(pointer, mask, other=0).to(tl.float64), NEVER)


@triton.jit
def _exp(exponent, REAL: tl.constexpr):
    return tl.exp(tl.minimum(exponent, 0.0).to(REAL))


@triton.jit
def _span_scores(spans, ends, i, j, shape, rows, columns, m, D: tl.constexpr):
    """The score of each span with all that can follow it, its offset, and whether it fits."""
    d, e = shape // D, shape % D
    fits = (d < D) & (i + d < rows) & (j + e < columns)
    offset = ((i * D + d) * m + j) * D + e
    after = tl.load(ends + (i + d + 1) * (m + 1) + j + e + 1, fits, other=0)
    return tl.where(fits, _load(spans + offset, fits) + after, float("-inf")), offset, fits


@triton.jit(do_not_specialize=["n", "m"])
def fill_chart(
    spans, null, transition, source_lengths, target_lengths, ends, starts, n, m,
    D: tl.constexpr, SHAPES: tl.constexpr, BLOCK: tl.constexpr, REAL: tl.constexpr,
    MAX: tl.constexpr,
):  # fmt: skip
    """Fill ends [B, n + 1, m + 1], which comes zeroed, and starts [B, n, m]."""
    pair = tl.program_id(0).to(tl.int64)
    rows = tl.minimum(tl.load(source_lengths + pair), n).to(tl.int32)
    columns = tl.minimum(tl.load(target_lengths + pair), m).to(tl.int32)
    spans += pair * n * D * m * D
    ends += pair * (n + 1) * (m + 1)
    starts += pair * n * m
    lane, shape = tl.arange(0, BLOCK), tl.arange(0, SHAPES)[:, None]
    for step in range(rows):
        i = rows - 1 - step
        for j0 in range(0, columns, BLOCK):
            j = j0 + lane
            scores, _, _ = _span_scores(spans, ends, i, j[None, :], shape, rows, columns, m, D)
            start = tl.where(j < columns, tl.max(scores, 0), 0.0)
            if not MAX:
                start += tl.log(tl.maximum(tl.sum(_exp(scores - start[None, :], REAL), 0), 1.0))
            tl.store(starts + i * m + j, start, j < columns)
        tl.debug_barrier()
        stay = _load(null + pair * n + i, i < rows)
        for k0 in range(0, columns + 1, BLOCK):
            k = k0 + lane
            top = stay + tl.load(ends + (i + 1) * (m + 1) + k, k <= columns, other=0)
            total = tl.full([BLOCK], 1, REAL)
            for j0 in range(0, columns, BLOCK):
                to = j0 + lane[None, :]
                inside = (k[:, None] <= columns) & (to < columns)
                jumps = _load(transition + k[:, None] * m + to, inside)
                jumps += tl.load(starts + i * m + to, to < columns, other=float("-inf"))
                higher = tl.maximum(top, tl.max(jumps, 1))
                if not MAX:
                    total *= _exp(top - higher, REAL)
                    total += tl.sum(_exp(jumps - higher[:, None], REAL), 1)
                top = higher
            if not MAX:
                top += tl.log(total)
            tl.store(ends + i * (m + 1) + k, top, k <= columns)
        tl.debug_barrier()


@triton.jit(do_not_specialize=["n", "m"])
def spread_mass(
    spans, null, transition, source_lengths, target_lengths, ends, starts,
    mass, spans_out, null_out, transition_out, n, m,
    D: tl.constexpr, SHAPES: tl.constexpr, BLOCK: tl.constexpr, REAL: tl.constexpr,
    TRANSITION: tl.constexpr,
):  # fmt: skip
    """Carry mass [B, n + 1, m + 1] on from [:, 0, 0]. The outputs come zeroed, one a pair."""
    pair = tl.program_id(0).to(tl.int64)
    rows = tl.minimum(tl.load(source_lengths + pair), n).to(tl.int32)
    columns = tl.minimum(tl.load(target_lengths + pair), m).to(tl.int32)
    spans += pair * n * D * m * D
    spans_out += pair * n * D * m * D
    ends += pair * (n + 1) * (m + 1)
    mass += pair * (n + 1) * (m + 1)
    starts += pair * n * m
    lane, shape = tl.arange(0, BLOCK), tl.arange(0, SHAPES)[:, None]
    d, e = shape // D, shape % D
    for i in range(rows):
        for j0 in range(0, columns, BLOCK):
            j = j0 + lane[None, :]
            start = tl.load(starts + i * m + j, j < columns, other=0)
            entering = tl.zeros([BLOCK], REAL)
            for k0 in range(0, columns + 1, BLOCK):
                k = k0 + lane[:, None]
                inside = (k <= columns) & (j < columns)
                jumps = _load(transition + k * m + j, inside) + start
                jumps -= tl.load(ends + i * (m + 1) + k, k <= columns, other=0)
                moved = _exp(jumps, REAL) * tl.load(mass + i * (m + 1) + k, k <= columns, other=0)
                entering += tl.sum(moved, 0)
                if TRANSITION:
                    usage = transition_out + (pair * (m + 1) + k) * m + j
                    tl.store(usage, tl.load(usage, inside, other=0) + moved, inside)
            scores, offset, fits = _span_scores(spans, ends, i, j, shape, rows, columns, m, D)
            tl.store(spans_out + offset, entering[None, :] * _exp(scores - start, REAL), fits)
        tl.debug_barrier()
        stay = _load(null + pair * n + i, i < rows)
        unaligned = tl.zeros([BLOCK], REAL)
        for k0 in range(0, columns + 1, BLOCK):
            end = k0 + lane
            here, live = i * (m + 1) + end, end <= columns
            share = stay + tl.load(ends + here + m + 1, live, other=0)
            share -= tl.load(ends + here, live, other=0)
            stayed = _exp(share, REAL) * tl.load(mass + here, live, other=0)
            unaligned += stayed
            first = end[None, :] - e - 1
            arrives = (d < D) & (d <= i) & (first >= 0) & live[None, :]
            arrived = tl.load(spans_out + (((i - d) * D + d) * m + first) * D + e, arrives, other=0)
            tl.store(mass + here + m + 1, stayed + tl.sum(arrived, 0), live)
        tl.store(null_out + pair * n + i, tl.sum(unaligned, 0))
        tl.debug_barrier()


@triton.jit(do_not_specialize=["n", "m"])
def trace_path(
    spans, null, transition, source_lengths, target_lengths, ends, starts,
    spans_out, null_out, n, m,
    D: tl.constexpr, SHAPES: tl.constexpr, BLOCK: tl.constexpr,
):  # fmt: skip
    """Mark the best path in the zeroed outputs, given charts of maxima."""
    pair = tl.program_id(0).to(tl.int64)
    rows = tl.minimum(tl.load(source_lengths + pair), n).to(tl.int32)
    columns = tl.minimum(tl.load(target_lengths + pair), m).to(tl.int32)
    spans += pair * n * D * m * D
    spans_out += pair * n * D * m * D
    ends += pair * (n + 1) * (m + 1)
    starts += pair * n * m
    lane, shape = tl.arange(0, BLOCK), tl.arange(0, SHAPES)
    i, k = tl.full([], 0, tl.int32), tl.full([], 0, tl.int32)
    while i < rows:
        best = _load(null + pair * n + i, i < rows) + tl.load(ends + (i + 1) * (m + 1) + k)
        choice = tl.full([], -1, tl.int32)
        for j0 in range(0, columns, BLOCK):
            j = j0 + lane
            jumps = _load(transition + k * m + j, j < columns)
            jumps += tl.load(starts + i * m + j, j < columns, other=float("-inf"))
            top = tl.max(jumps, 0)
            choice = tl.where(top > best, j0 + tl.argmax(jumps, 0), choice)
            best = tl.maximum(top, best)
        if choice < 0:
            tl.store(null_out + pair * n + i, 1.0)
            i += 1
        else:
            scores, offset, fits = _span_scores(spans, ends, i, choice, shape, rows, columns, m, D)
            winner = tl.argmax(scores, 0)
            tl.store(spans_out + offset, 1.0, fits & (shape == winner))
            i += winner // D + 1
            k = tl.minimum(choice + winner % D + 1, columns)
