"""Updating a model's weights. This needs no spaCy."""

from typing import TYPE_CHECKING

import torch

if TYPE_CHECKING:
    from .aligner import Aligner


class Stepper:
    """Fused AdamW, which is several times as fast as Thinc's, with a rate for the encoder apart."""

    def __init__(self, model: "Aligner", encoder_rate: float) -> None:
        self._weights = dict(model.trained_parameters())
        encoder = [x for name, x in self._weights.items() if "encoder." in name]
        head = [x for name, x in self._weights.items() if "encoder." not in name]
        groups = [{"params": head, "scale": 1.0}, {"params": encoder, "scale": encoder_rate}]
        self.adam = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)

    def step(self, learning_rate: float, clip: float = 1.0, **settings: object) -> None:
        """`clip` limits the gradient's norm, and `settings` replace those of AdamW."""
        for group in self.adam.param_groups:
            group.update(settings, lr=learning_rate * group["scale"])
        if not torch.nn.utils.clip_grad_norm_(self._weights.values(), clip).isfinite():
            self.adam.zero_grad()
            raise FloatingPointError(
                "The gradient is not finite, so the weights were left as they were. "
                "Lower the learning rate."
            )
        self.adam.step()
        self.adam.zero_grad()
