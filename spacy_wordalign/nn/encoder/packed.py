"""BERT layers over sequences laid end to end, so that no work goes to padding."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_FAMILIES = {"bert", "camembert", "roberta", "xlm-roberta"}


def can_pack(config: Any) -> bool:
    """Whether a model has BERT's own layer, with positions that enter at the embeddings only."""
    positions = getattr(config, "position_embedding_type", None) or "absolute"
    decoder = getattr(config, "is_decoder", False)
    return config.model_type in _FAMILIES and positions == "absolute" and not decoder


def run_layer(layer: Any, hidden: Tensor, lengths: Sequence[int]) -> Tensor:
    """Apply a layer to [sum(lengths), width] states. Neighbours of one length share a call."""
    attention = layer.attention.self
    runs = [(length, len(list(run))) for length, run in groupby(lengths)]
    sizes = [length * count for length, count in runs]
    maps = (attention.query, attention.key, attention.value)
    projected = [linear(hidden).split(sizes) for linear in maps]
    contexts = []
    for (length, count), *inputs in zip(runs, *projected, strict=True):
        query, key, value = (
            x.view(count, length, attention.num_attention_heads, -1).transpose(1, 2) for x in inputs
        )
        context = functional.scaled_dot_product_attention(query, key, value)
        contexts.append(context.transpose(1, 2).reshape(count * length, -1))
    hidden = layer.attention.output(torch.cat(contexts), hidden)
    return layer.output(layer.intermediate(hidden), hidden)
