"""The kernels run on a GPU if there is one, or else in Triton's interpreter."""

import os
import subprocess
import sys

import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from spacy_wordalign.nn.semimarkov import (
    Potentials,
    backends,
    inference,
    log_partition,
    marginals,
    reference,
    viterbi,
)

triton = pytest.importorskip("triton")
fused = pytest.importorskip("spacy_wordalign.nn.semimarkov.fused")

INTERPRETED = os.environ.get("TRITON_INTERPRET") == "1"
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
RUNNABLE = INTERPRETED or DEVICE.type == "cuda"


def make(lengths, width, scale=1.0, seed=0, dtype=torch.float32):
    """Whole-number scores have ties. The tensors are not contiguous, and padded on both sides."""
    source, target = torch.tensor(lengths, device=DEVICE).T
    n, m = int(source.max()) + 1, int(target.max()) + 1
    generator = torch.Generator().manual_seed(seed)
    shapes = (len(lengths), n, width, m, width), (len(lengths), n), (m + 1, m)
    scores = (torch.randint(-4, 5, (*s, 2), generator=generator) * scale for s in shapes)
    return Potentials(
        *(s.to(DEVICE, dtype)[..., 0].requires_grad_() for s in scores), source, target
    )


def results(backend, p, block=4):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inference, "choose_backend", lambda device: backend)
        patch.setattr(fused, "BLOCK", block)
        total = log_partition(p)
        weights = torch.tensor([1.0, -0.5], device=DEVICE)[: len(total)]
        gradients = torch.autograd.grad(total, (p.spans, p.null, p.transition), weights)
        return total, *gradients, *marginals(p), *viterbi(p)


class Runs:
    """Collected only where the kernels can run."""

    __test__ = RUNNABLE

    @settings(max_examples=6, deadline=None)
    @given(
        lengths=st.lists(st.tuples(st.integers(1, 5), st.integers(1, 6)), min_size=1, max_size=2),
        width=st.integers(1, 4),
        scale=st.sampled_from([0.25, 1.0, 25.0]),
        seed=st.integers(0, 2**31),
        dtype=st.sampled_from([torch.float32, torch.float64]),
    )
    @example([(5, 4), (2, 9)], 3, 25.0, 0, torch.float32)
    @example([(1, 1), (3, 2)], 1, 1.0, 0, torch.float64)
    @example([(5, 5)], 4, 1.0, 0, torch.float16)
    def test_kernels_equal_the_reference(self, lengths, width, scale, seed, dtype):
        p = make(lengths, width, scale, seed, dtype)
        assert_close(results(fused, p), results(reference, p))

    def test_forbidden_entries_and_junk_past_the_lengths(self):
        p = make([(3, 3)], 2)
        with torch.no_grad():
            p.spans[0, 0, :, 1] = p.spans[0, 1] = p.null[0, 2] = p.transition[0, 0] = -torch.inf
            p.spans[0, 3] = p.spans[0, :, :, 3] = p.null[0, 3] = p.transition[:, 3] = 3e38
        assert_close(results(fused, p, block=32), results(reference, p))

    def test_working_kernels_are_chosen(self):
        assert backends._cuda_backend.__wrapped__(DEVICE) is fused


@pytest.mark.skipif(RUNNABLE, reason="the kernels run in this process")
def test_in_the_interpreter():
    """Triton reads TRITON_INTERPRET at import, so it takes a process of its own."""
    command = [sys.executable, "-m", "pytest", "-q", "--noconftest", f"{__file__}::Runs"]
    environment = {**os.environ, "TRITON_INTERPRET": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif(INTERPRETED, reason="the interpreter replaces the compiler")
@pytest.mark.parametrize(("width", "dtype"), [(3, torch.float32), (1, torch.float64)])
def test_every_launch_compiles_for_sm_90(width, dtype, monkeypatch):
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource
    from triton.runtime.jit import mangle_type

    binaries = []

    def compile_instead(kernel, *arguments, grid, warmup, **constants):
        options = {name: constants.pop(name) for name in set(constants) - set(kernel.arg_names)}
        types = [mangle_type(x) for x in arguments] + ["constexpr"] * len(constants)
        source = ASTSource(kernel, dict(zip(kernel.arg_names, types, strict=True)), constants)
        target = GPUTarget("cuda", 90, 32)
        binaries.append(triton.compile(source, target=target, options=options).asm)

    monkeypatch.setattr(triton.JITFunction, "run", compile_instead)
    results(fused, make([(2, 2)], width, dtype=dtype), fused.BLOCK)
    assert len(binaries) == 6
    assert all(asm["cubin"] and ".target sm_90" in asm["ptx"] for asm in binaries)
