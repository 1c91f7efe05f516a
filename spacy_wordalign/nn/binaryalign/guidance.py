"""Two extra losses that help the paper's BinaryAlign learn in hours. They leave no weights.

To find a marked word's counterparts, a piece must attend to its translation, and that must know
that it is marked. Neither pays without the other, so the link loss alone learns both slowly.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..encoder.model import MARKER
from ..pairs import POSSIBLE
from .markers import Marked, TokenMarker

_ATTENTION_WEIGHT, _MARK_WEIGHT = 0.2, 0.3


class Guidance:
    """Adds its losses, times `strength`, to the gradient of a `TokenMarker`'s training passes.

    Each of `heads`, a layer and a head counted from 0, learns to attend along the gold links. The
    model's own logit learns to tell the marked pieces, below the first such layer and at the top.
    """

    def __init__(self, model: Any, heads: Sequence[Sequence[int]]) -> None:
        self.strength = 1.0
        self._seen: dict[str, dict[nn.Module, list[Tensor]]] = defaultdict(dict)
        layers = model.encoder.stack()
        count = model.config.num_attention_heads
        if not isinstance(getattr(model, "marker", None), TokenMarker):
            raise ValueError("Guidance is for BinaryAlign with no `marked_layers`.")
        if not heads or not all(0 < a < len(layers) and 0 <= b < count for a, b in heads):
            raise ValueError(
                f"Guidance needs heads as [layer from 1 to {len(layers) - 1}, head from 0 to "
                f"{count - 1}] for this encoder, not {list(heads)}."
            )
        width = model.encoder.width // count
        for layer, head in heads:
            columns, attention = slice(head * width, (head + 1) * width), layers[layer].attention
            attention.self.query.register_forward_hook(partial(self._keep, "queries", columns))
            attention.self.key.register_forward_hook(partial(self._keep, "keys", columns))
        for layer in (heads[0][0] - 1, -1):
            layers[layer].output.register_forward_hook(partial(self._keep, "states", slice(None)))
        model.marker.register_forward_hook(self._add_losses)

    def _keep(self, kind: str, columns: slice, module: nn.Module, _: Any, outputs: Tensor) -> None:
        if module.training:
            self._seen[kind].setdefault(module, []).append(outputs[:, columns].float())

    def _add_losses(self, marker: Any, arguments: Any, logits: Tensor) -> Tensor:
        if not marker.training:
            return logits
        encoder, copies = arguments
        inputs = [copy.framed(encoder.tokenizer) for copy in copies]
        queries, keys, states = (
            torch.stack([torch.cat(parts) for parts in self._seen.pop(kind).values()])
            for kind in ("queries", "keys", "states")
        )
        sizes = [len(framed.ids) for framed in inputs]
        parts = (x.split(sizes, 1) for x in (queries, keys, marker.logit(states)[..., 0]))
        losses = []
        for copy, framed, query, key, told in zip(copies, inputs, *parts, strict=True):
            first, second = framed.starts
            source = first + numpy.flatnonzero(numpy.array(framed.ids[first:]) != MARKER)
            source = source[: len(copy.pair.source.ids)]
            target = second + numpy.arange(len(copy.pair.target.ids))
            attention = (query @ key.mT / query.shape[2] ** 0.5).softmax(2)
            links = _piece_links(copy).to(attention.device)
            along = _attention_loss(attention[:, source][:, :, target], links)
            along += _attention_loss(attention[:, target][:, :, source], links.T)
            marked = told.new_tensor(numpy.isin(copy.pair.source.owners, (copy.word, *copy.others)))
            marks = functional.binary_cross_entropy_with_logits(
                told[:, source], marked.expand(len(told), -1), reduction="sum"
            )
            losses.append(_ATTENTION_WEIGHT * along + _MARK_WEIGHT * marks)
        return _WithLoss.apply(logits, self.strength * torch.stack(losses).sum())


def _piece_links(copy: Marked) -> Tensor:
    links = copy.pair.labels[list(copy.pair.source.owners)][:, list(copy.pair.target.owners)]
    return torch.where(links == POSSIBLE, 0.5, links)


def _attention_loss(attention: Tensor, links: Tensor) -> Tensor:
    """A linked piece should attend to its counterparts, and another to its own side alone.

    `attention` is [heads, pieces, the other side's pieces].
    """
    linked = links.amax(1)
    on_links = (attention * links / linked.clamp(min=1e-3)[:, None]).sum(2)
    at_home = 1 - attention.sum(2)
    return -(linked * (on_links + 1e-6).log() + (1 - linked) * (at_home + 1e-4).log()).mean(0).sum()


class _WithLoss(torch.autograd.Function):
    """Returns the logits, and adds the loss to whichever one is computed from them."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, loss: Tensor) -> Tensor:
        return logits.clone()

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> tuple[Tensor, Tensor]:
        return gradients[0], gradients[0].new_ones(())
