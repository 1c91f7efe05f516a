"""Stepping torch weights by the settings of a Thinc optimizer."""

import math
from typing import TYPE_CHECKING, Any

import torch
from thinc.api import Optimizer
from torch import Tensor

from .soap import Soap, soap_update

if TYPE_CHECKING:
    from ..nn.aligner import Aligner


class TorchStepper:
    """Fused AdamW, several times as fast as Thinc's, or SOAP. The encoder has its own rate."""

    def __init__(self, model: "Aligner", encoder_rate: float) -> None:
        self._weights = dict(model.trained_parameters())
        encoder = [x for name, x in self._weights.items() if "encoder." in name]
        head = [x for name, x in self._weights.items() if "encoder." not in name]
        groups = [{"params": head, "scale": 1.0}, {"params": encoder, "scale": encoder_rate}]
        self._adam = torch.optim.AdamW(groups, fused=True)

    def step(self, sgd: Optimizer) -> None:
        for group in self._adam.param_groups:
            group.update(
                lr=_current(sgd, "learn_rate") * group["scale"],
                betas=(_current(sgd, "b1"), _current(sgd, "b2")),
                eps=_current(sgd, "eps"),
                weight_decay=_current(sgd, "L2"),
            )
        clip = _current(sgd, "grad_clip") or math.inf
        if not torch.nn.utils.clip_grad_norm_(self._weights.values(), clip).isfinite():
            self._adam.zero_grad()
            raise FloatingPointError(
                "The gradient is not finite, so the weights were left as they were. "
                "Lower the learning rate."
            )
        if isinstance(sgd, Soap):
            for group in self._adam.param_groups:
                for weight in (x for x in group["params"] if x.grad is not None):
                    soap_update(weight, weight.grad, self._adam.state[weight], group)
        else:
            self._adam.step()
        self._adam.zero_grad()

    def state(self) -> dict[str, Tensor]:
        """The optimizer's moments and step counts, as `weight's name:kind`."""
        return {
            f"{name}:{kind}": value
            for name, weight in self._weights.items()
            for kind, value in self._adam.state.get(weight, {}).items()
        }

    def load_state(self, state: dict[str, Tensor]) -> None:
        for key, value in state.items():
            name, kind = key.split(":")
            weight = self._weights[name]
            self._adam.state[weight][kind] = value.to(weight.device, copy=True)


def _current(sgd: Any, setting: str) -> float:
    """Thinc holds a setting as a number or, from version 9, as a schedule."""
    value = getattr(sgd, setting)
    if callable(value):
        value = value(step=sgd.step, key=(0, setting), last_score=sgd.last_score)
    return float(value)
