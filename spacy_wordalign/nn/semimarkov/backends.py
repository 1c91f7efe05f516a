"""The choice between the Triton kernels and the torch version."""

import warnings
from functools import cache
from importlib.util import find_spec
from types import ModuleType

import torch

from . import reference
from .potentials import Potentials


def choose_backend(device: torch.device) -> ModuleType:
    """A module with `forward`, `backward` and `viterbi`. Triton is imported for CUDA only."""
    return _cuda_backend(device) if device.type == "cuda" else reference


@cache
def _cuda_backend(device: torch.device) -> ModuleType:
    if find_spec("triton") is None:
        return reference
    try:
        from . import fused

        _compare(fused, device)
    except Exception as error:  # Triton fails in many ways: no C compiler, an old GPU or driver.
        warnings.warn(
            f"The Triton kernels do not work on {device}, so the semi-CRF's dynamic program "
            f"uses its slower torch version. {type(error).__name__}: {error}",
            RuntimeWarning,
            stacklevel=2,
        )
        return reference
    return fused


def _compare(backend: ModuleType, device: torch.device) -> None:
    """Raise unless `backend` equals the reference on a small ragged batch."""
    generator = torch.Generator().manual_seed(0)
    shapes = (2, 5, 3, 40, 3), (2, 5), (41, 40)
    spans, null, transition = (torch.randn(s, generator=generator).to(device) for s in shapes)
    lengths = torch.tensor([[5, 3], [7, 40]], device=device)
    potentials = Potentials(spans, null, transition, lengths[0], lengths[1])
    results = []
    for module in backend, reference:
        total, chart = module.forward(potentials)
        gradients = module.backward(potentials, chart, torch.ones_like(total), transition=True)
        results.append([x.float() for x in (total, *gradients, *module.viterbi(potentials))])
    torch.testing.assert_close(results[0], results[1], rtol=1e-4, atol=1e-4)
