"""AdamW as the configs set it, for training where spaCy is not installed."""

import torch

from spacy_wordalign.nn.aligner import Aligner


class Stepper:
    """Weight decay 0.01, gradients clipped to a norm of 1, and a rate for the encoder apart."""

    def __init__(self, model: Aligner, encoder_rate: float) -> None:
        self.weights = dict(model.trained_parameters())
        groups = [
            {"params": [x for name, x in self.weights.items() if ("encoder." in name) == inside]}
            | {"scale": encoder_rate if inside else 1.0}
            for inside in (False, True)
        ]
        self.adam = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)

    def step(self, learning_rate: float) -> None:
        for group in self.adam.param_groups:
            group["lr"] = learning_rate * group["scale"]
        torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0)
        self.adam.step()
        self.adam.zero_grad()
