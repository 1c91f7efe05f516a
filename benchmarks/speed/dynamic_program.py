"""Check and time the semi-CRF's dynamic program on whatever device is present.

Needs only torch, and triton for the kernels; the package need not be installed. With no GPU the
kernels are checked in Triton's interpreter, whose times mean nothing and are left out.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from types import ModuleType

import torch
from torch import Tensor

from spacy_wordalign.nn.semimarkov import Potentials, reference

DENSE_WORDS = 50
"""The longest pairs that the dense baseline runs on: its memory grows with the cube."""


def dense_log_partition(p: Potentials) -> Tensor:
    """The textbook recurrence, over every previous label, label and span length: O(n D^3 m^2).

    Batched, for autograd, and for pairs of full length. The labels are the target spans, and one
    NULL for each end position that it may carry.
    """
    batch, n, width, m, _ = p.spans.shape
    device, never = p.spans.device, -1e9
    start = torch.arange(m, device=device).repeat_interleave(width)
    end = start + torch.arange(width, device=device).repeat(m) + 1
    fits, positions = end <= m, torch.arange(m + 1, device=device)
    start, end = start[fits], torch.cat([end[fits], positions])
    to_span, to_null = p.transition[end][:, start], (end[:, None] != positions) * never
    spans = [word.unbind(1) for word in p.spans.flatten(3)[..., fits].unbind(1)]
    null = p.null[..., None].unbind(1)
    chart = [p.spans.new_full((batch, len(end)), never)]
    chart[0][:, len(start)] = 0
    for i in range(n):
        by_length = [
            (chart[i - d][..., None] + to_span).logsumexp(1) + spans[i - d][d]
            for d in range(min(width, i + 1))
        ]
        unaligned = (chart[i][..., None] + to_null).logsumexp(1) + null[i]
        chart.append(torch.cat([torch.stack(by_length).logsumexp(0), unaligned], 1))
    return chart[n].logsumexp(1)


def dense_forward_backward(p: Potentials) -> list[Tensor]:
    scores = [x.detach().requires_grad_() for x in (p.spans, p.null, p.transition)]
    total = dense_log_partition(Potentials(*scores, p.source_lengths, p.target_lengths))
    return [total.detach(), *torch.autograd.grad(total.sum(), scores)]


def forward_backward(backend: ModuleType, p: Potentials, transition: bool = True) -> list[Tensor]:
    total, chart = backend.forward(p)
    return [total, *backend.backward(p, chart, torch.ones_like(total), transition=transition)]


def inference(backend: ModuleType, p: Potentials) -> list[Tensor]:
    """Marginals and best path, as aligning in one direction needs."""
    return [*forward_backward(backend, p, transition=False)[:3], *backend.viterbi(p)]


def make_potentials(
    batch: int, words: int, width: int, device: torch.device, *, ragged: bool = False
) -> Potentials:
    shapes = (batch, words, width, words, width), (batch, words), (words + 1, words)
    spans, null, transition = (torch.randn(shape, device=device) for shape in shapes)
    lengths = torch.randint(1 if ragged else words, words + 1, (2, batch), device=device)
    return Potentials(spans, null, transition, lengths[0], lengths[1])


def check(name: str, results: list[Tensor], expected: list[Tensor], tolerance: float) -> None:
    ours, theirs = ([x.float() for x in tensors] for tensors in (results, expected))
    torch.testing.assert_close(ours, theirs, rtol=tolerance, atol=tolerance)
    print(f"Equal to the torch version: {name}")


def milliseconds(function: Callable[[], object], device: torch.device, repeats: int) -> float:
    """The median, after a call to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        function()
        if device.type != "cpu":
            torch.accelerator.synchronize(device)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times[1:])


def check_all(
    backends: dict[str, ModuleType], args: argparse.Namespace, device: torch.device
) -> None:
    p = make_potentials(2, 12, args.width, device)
    check("dense baseline", dense_forward_backward(p), forward_backward(reference, p), 1e-3)
    if find_spec("triton") is None:
        print("Triton is not installed, so the kernels are left out.")
        return
    if "triton" not in backends:
        os.environ["TRITON_INTERPRET"] = "1"
    from spacy_wordalign.nn.semimarkov import fused

    native = "triton" in backends
    for batch, words in [(args.batch, words) for words in args.words] if native else [(2, 8)]:
        p = make_potentials(
            batch, words, args.width, device if native else torch.device("cpu"), ragged=True
        )
        for function in forward_backward, inference:
            name = f"{'' if native else 'interpreted '}kernels, {function.__name__}, {words} words"
            check(name, function(fused, p), function(reference, p), 1e-4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--words", type=int, nargs="+", default=[25, 50, 100], help="a side")
    parser.add_argument("--batch", type=int, default=16)
    parser.add_argument("--width", type=int, default=3, help="D, the longest span")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    if min(*args.words, args.batch, args.width, args.repeats) < 1:
        parser.error("--words, --batch, --width and --repeats must be at least 1")
    device = torch.device(args.device)
    if device.type == "cuda" and not torch.cuda.is_available():
        parser.error("torch finds no CUDA device")
    backends = {"torch": reference}
    if device.type == "cuda" and find_spec("triton"):
        from spacy_wordalign.nn.semimarkov import fused

        backends["triton"] = fused
    hardware = torch.cuda.get_device_name(device) if device.type == "cuda" else device
    print(f"{hardware}, {torch.get_num_threads()} threads, torch {torch.__version__}")
    torch.manual_seed(0)
    check_all(backends, args, device)

    def a_pair(function: Callable[..., object], *arguments: object) -> float:
        return milliseconds(partial(function, *arguments), device, args.repeats) / args.batch

    print(f"\nMilliseconds a pair and direction, in batches of {args.batch}, D = {args.width}\n")
    print("| Words | Version | Forward + backward | Speed-up on dense | Marginals + Viterbi |")
    print("| ---: | --- | ---: | ---: | ---: |")
    for words in args.words:
        p = make_potentials(args.batch, words, args.width, device)
        dense = a_pair(dense_forward_backward, p) if words <= DENSE_WORDS else None
        if dense:
            print(f"| {words} | dense | {dense:.3f} | 1.0 | |")
        for name, backend in backends.items():
            both = a_pair(forward_backward, backend, p)
            ratio = f"{dense / both:.1f}" if dense else ""
            aligning = a_pair(inference, backend, p)
            print(f"| {words} | {name} | {both:.3f} | {ratio} | {aligning:.3f} |")


if __name__ == "__main__":
    main()
