"""Stepping torch weights by the settings of a Thinc optimizer."""

import math
from typing import TYPE_CHECKING, Any

from thinc.api import Optimizer

from ..nn.optimizer import Stepper

if TYPE_CHECKING:
    from ..nn.aligner import Aligner


class TorchStepper:
    def __init__(self, model: "Aligner", encoder_rate: float) -> None:
        self._stepper = Stepper(model, encoder_rate)

    def step(self, sgd: Optimizer) -> None:
        self._stepper.step(
            _current(sgd, "learn_rate"),
            _current(sgd, "grad_clip") or math.inf,
            betas=(_current(sgd, "b1"), _current(sgd, "b2")),
            eps=_current(sgd, "eps"),
            weight_decay=_current(sgd, "L2"),
        )


def _current(sgd: Any, setting: str) -> float:
    """Thinc holds a setting as a number or, from version 9, as a schedule."""
    value = getattr(sgd, setting)
    if callable(value):
        value = value(step=sgd.step, key=(0, setting), last_score=sgd.last_score)
    return float(value)
