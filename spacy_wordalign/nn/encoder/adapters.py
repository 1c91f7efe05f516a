"""Linear layers with a low-rank adapter (Hu et al. 2022) that costs nothing at inference."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .int8_training import FrozenProducts
from .memory import page_out
from .precision import bias_of, lower_precision

_MERGING = Lock()


class AdaptedLinear(nn.Module):
    """Takes over a linear layer's weights and adds `up @ down` to them; rank 0 adds nothing.

    Inference uses a merged copy at the chosen precision, made on first use and dropped whenever
    the weights may have changed. The original weights stay apart, so training can always resume.
    With `trains_in_int8`, training rounds the frozen weights too.
    """

    def __init__(self, linear: "nn.Linear | AdaptedLinear", *, rank: int) -> None:
        super().__init__()
        self.weight: Tensor = linear.weight
        self.bias: Any = linear.bias
        self.rank = rank
        outputs, inputs = self.weight.shape
        self.precision, self.trains_in_int8 = "float32", False
        if rank:
            bound = inputs**-0.5
            self.down = nn.Parameter(torch.empty(rank, inputs).uniform_(-bound, bound))
            self.up = nn.Parameter(torch.zeros(outputs, rank))
        self._merged: list[Callable[[Tensor], Tensor]] = []  # a list hides it from state_dict
        self._joint: list[Callable[[Tensor], Tensor]] = []
        self._frozen: FrozenProducts | None = None
        self.register_load_state_dict_post_hook(lambda module, _: module.unmerge())

    def unmerge(self) -> None:
        self._merged.clear()
        self._joint.clear()
        self._frozen = None

    def train(self, mode: bool = True) -> "AdaptedLinear":
        if mode != self.training:
            self.unmerge()
        return super().train(mode)

    def forward(self, inputs: Tensor) -> Tensor:
        if self.training and self.trains_in_int8:
            self._frozen = self._frozen or FrozenProducts(self.weight, self.bias)
            if self.rank:
                return self._frozen(inputs, self.down, self.up)
            if not inputs.requires_grad:
                return self._frozen.forward(inputs)
            return self._frozen(inputs, self.weight[:0], self.weight[:, :0])  # above a marker
        if self.training or torch.is_grad_enabled():
            if self.rank and inputs.is_cuda:  # On a GPU, passes over the states cost the most.
                with torch.autocast("cuda", enabled=False):
                    weight = torch.addmm(self.weight, self.up, self.down)
                return functional.linear(inputs, weight, self.bias)
            outputs = functional.linear(inputs, self.weight, self.bias)
            if self.rank:
                outputs = outputs + inputs @ self.down.T @ self.up.T
            return outputs
        return _merged_once(self._merged, [self])(inputs)

    def jointly(self, others: Sequence["AdaptedLinear"], inputs: Tensor) -> Sequence[Tensor]:
        """This layer's outputs and those of `others`. Inference makes them in one product."""
        layers = [self, *others]
        if self.training or torch.is_grad_enabled():
            return [layer(inputs) for layer in layers]
        outputs = _merged_once(self._joint, layers)(inputs)
        return outputs.split([len(layer.weight) for layer in layers], -1)


def _merged_once(kept: list, layers: Sequence[AdaptedLinear]) -> Callable[[Tensor], Tensor]:
    if not kept:
        with _MERGING:
            kept[:] = kept or [_merge(layers)]
    return kept[0]


def _merge(layers: Sequence[AdaptedLinear]) -> nn.Module:
    """One linear layer, at their precision, that gives all their outputs side by side."""
    first = layers[0]
    with torch.autocast(first.weight.device.type, enabled=False):
        weights = [torch.addmm(x.weight, x.up, x.down) if x.rank else x.weight for x in layers]
    linear = nn.Linear(1, 1, device="meta")
    if len(layers) == 1:
        linear.weight, linear.bias = nn.Parameter(weights[0].detach(), False), first.bias
    else:
        linear.weight = nn.Parameter(torch.cat(weights), False)
        linear.bias = nn.Parameter(torch.cat([bias_of(layer) for layer in layers]), False)
    merged = lower_precision(linear, first.precision)
    if first.rank or first.precision != "float32" or len(layers) > 1:
        for layer in layers:
            page_out(layer.weight)
    return merged


def adapt(layer: nn.Module, *, rank: int) -> None:
    """Replace every linear layer inside `layer`."""
    for parent in list(layer.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, nn.Linear | AdaptedLinear):
                setattr(parent, name, AdaptedLinear(child, rank=rank))
