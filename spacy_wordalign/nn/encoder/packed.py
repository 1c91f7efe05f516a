"""BERT layers over sequences laid end to end, so that no linear layer works on padding."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy
import torch
from torch import Tensor
from torch.nn import functional

from ..batching import length_mask, to_device

_FAMILIES = {"bert", "camembert", "roberta", "xlm-roberta"}


def can_pack(config: Any) -> bool:
    """Whether a model has BERT's own layer, with positions that enter at the embeddings only."""
    positions = getattr(config, "position_embedding_type", None) or "absolute"
    decoder = getattr(config, "is_decoder", False)
    return config.model_type in _FAMILIES and positions == "absolute" and not decoder


class AttentionByLength:
    """No padding: neighbouring sequences of one length share an attention call."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self._runs = [(len(list(run)), length) for length, run in groupby(lengths)]
        self._sizes = [count * length for count, length in self._runs]

    def __call__(self, projected: Sequence[Tensor], heads: int, dropout: float) -> Tensor:
        parts = zip(self._runs, *(x.float().split(self._sizes) for x in projected), strict=True)
        with torch.autocast("cpu", enabled=False):  # A CPU's attention is slower in bfloat16.
            return torch.cat([_attend(inputs, shape, heads, dropout) for shape, *inputs in parts])


class PaddedAttention:
    """One attention call, on copies of the sequences that are padded to the longest."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        mask = length_mask(lengths)
        self._shape = mask.shape
        self._mask = to_device(mask, device)[:, None, None]
        self._places = to_device(numpy.flatnonzero(mask), device)

    def __call__(self, projected: Sequence[Tensor], heads: int, dropout: float) -> Tensor:
        rows = self._mask.numel()
        padded = [x.new_zeros(rows, x.shape[1]).index_copy_(0, self._places, x) for x in projected]
        context = _attend(padded, self._shape, heads, dropout, self._mask)
        return context.index_select(0, self._places)


def run_layer(layer: Any, hidden: Tensor, attend: AttentionByLength | PaddedAttention) -> Tensor:
    """Apply a layer to the [pieces, width] states of sequences that lie end to end."""
    attention = layer.attention.self
    projected = attention.query.jointly((attention.key, attention.value), hidden)
    dropout = attention.dropout.p if layer.training else 0.0
    context = attend(projected, attention.num_attention_heads, dropout)
    hidden = layer.attention.output(context, hidden)
    return layer.output(layer.intermediate(hidden), hidden)


def _attend(
    inputs: Sequence[Tensor],
    shape: Sequence[int],
    heads: int,
    dropout: float,
    mask: Tensor | None = None,
) -> Tensor:
    query, key, value = (x.view(*shape, heads, -1).transpose(1, 2) for x in inputs)
    context = functional.scaled_dot_product_attention(query, key, value, mask, dropout)
    return context.transpose(1, 2).reshape(inputs[0].shape)
