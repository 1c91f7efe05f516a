"""SOAP (Vyas et al. 2024): Adam in the eigenbasis of each matrix's gradients."""

from typing import Any

import torch
from spacy.util import registry
from thinc.api import Optimizer
from torch import Tensor

_WIDEST = 800  # A longer side of a matrix keeps its own basis, as turning it costs too much.
_EARLY_REFRESHES, _REFRESH_EVERY = (1, 5, 10, 20), 40


class Soap(Optimizer):
    """Asks for SOAP in the aligner. Any other component takes it for Adam."""


@registry.optimizers("spacy-wordalign.Soap.v1")
def create_soap(
    learn_rate: Any,
    L2: float = 0.01,
    beta1: float = 0.95,
    beta2: float = 0.99,
    grad_clip: float = 1.0,
) -> Optimizer:
    """SOAP (Vyas et al. 2024), whose steps are slower than Adam's and teach the aligner more.

    learn_rate: a number or a schedule.
    beta1, beta2, L2, grad_clip: as for `Adam.v1`.
    """
    return Soap(
        learn_rate, L2=L2, beta1=beta1, beta2=beta2, grad_clip=grad_clip, use_averages=False
    )


@torch.no_grad()
def soap_update(
    weight: Tensor, gradient: Tensor, state: dict[str, Tensor], settings: dict[str, Any]
) -> None:
    """`state` is this weight's own, and `settings` is a parameter group of torch's AdamW."""
    (beta1, beta2), rate = settings["betas"], settings["lr"]
    gradient = gradient.reshape(len(weight) if weight.dim() > 1 else 1, -1)
    if not state:
        state["step"] = torch.tensor(0)
        state["mean"], state["square"] = torch.zeros_like(gradient), torch.zeros_like(gradient)
    step = int(state["step"].add_(1))
    for side, rows in (("left", gradient), ("right", gradient.T)):
        if weight.dim() > 1 and 1 < len(rows) <= _WIDEST:
            if step == 1:
                state[f"{side}_spread"] = rows.new_zeros(len(rows), len(rows))
            spread = state[f"{side}_spread"].addmm_(rows, rows.T, beta=beta2, alpha=1 - beta2)
            if step in _EARLY_REFRESHES or not step % _REFRESH_EVERY:
                state[side] = _eigenbasis(spread)
    left, right = state.get("left"), state.get("right")

    def turn(x: Tensor, *, back: bool = False) -> Tensor:
        x = x if left is None else (left if back else left.T) @ x
        return x if right is None else x @ (right.T if back else right)

    mean = state["mean"].lerp_(gradient, 1 - beta1) / (1 - beta1**step)
    square = state["square"].lerp_(turn(gradient) ** 2, 1 - beta2) / (1 - beta2**step)
    update = turn(turn(mean) / (square.sqrt() + settings["eps"]), back=True)
    weight.mul_(1 - rate * settings["weight_decay"]).sub_(update.view(weight.shape), alpha=rate)


def _eigenbasis(spread: Tensor) -> Tensor:
    """Contiguous, as a checkpoint holds it, so that a resumed run rounds in the same way."""
    scaled = spread / spread.trace().clamp(min=1e-30)
    scaled.diagonal().add_(1e-7)
    return torch.linalg.eigh(scaled).eigenvectors.contiguous()
