"""Training an adapter beside a frozen weight whose products run in int8, forward and backward."""

from typing import Any

import torch
from torch import Tensor, nn

from .precision import lower_precision, supports


class FrozenProducts:
    """A linear layer in int8, and its transpose, which takes the gradient back to the inputs."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self.forward = _int8(weight, bias)
        self.backward = _int8(weight.T.contiguous(), None)
        self.low_rank_type = torch.bfloat16 if supports("bfloat16", weight.device) else weight.dtype

    def __call__(self, inputs: Tensor, down: Tensor, up: Tensor) -> Tensor:
        """`inputs @ (weight + up @ down).T + bias`"""
        outputs = _AdaptedProduct.apply(inputs.flatten(0, -2), down, up, self)
        return outputs.unflatten(0, inputs.shape[:-1])


class _AdaptedProduct(torch.autograd.Function):
    """The narrow factor of each low-rank product stands on the left, where it is twice as fast."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, down: Tensor, up: Tensor, frozen: Any) -> Tensor:
        rounded = inputs.to(frozen.low_rank_type)
        low = down.to(rounded.dtype) @ rounded.T
        ctx.save_for_backward(rounded, low, down, up)
        ctx.frozen = frozen
        return frozen.forward(inputs).addmm_(low.T.float(), up.T)

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> tuple[Tensor | None, Tensor, Tensor, None]:
        (outputs,), (inputs, low, down, up) = gradients, ctx.saved_tensors
        rounded = outputs.to(inputs.dtype)
        to_low = up.T.to(rounded.dtype) @ rounded.T
        to_inputs = None
        if ctx.needs_input_grad[0]:
            to_inputs = ctx.frozen.backward(outputs).addmm_(to_low.T.float(), down)
        return to_inputs, (to_low @ inputs).float(), (low @ rounded).T.float(), None


def _int8(weight: Tensor, bias: Any) -> nn.Module:
    linear = nn.Linear(1, 1, device="meta")
    linear.weight, linear.bias = nn.Parameter(weight.detach(), False), bias
    return lower_precision(linear, "int8")
