"""The encoder that all the models share."""

import copy
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from ..batching import (
    CPU_PIECES,
    GPU_PIECES,
    BatchSizes,
    length_mask,
    pad_rows,
    runs_under,
    to_device,
)
from .adapters import AdaptedLinear, adapt
from .packed import AttentionByLength, PaddedAttention, can_pack, run_layer
from .precision import supports
from .wordpieces import Framed, WordTokenizer

MARKER = -1
"""Stands in an input for a token that is not in the vocabulary and has a learned vector."""


class Encoder(nn.Module):
    """A BERT-like Hugging Face model, cut to the layers that are used.

    The top `tuned_layers` layers (all, if None) train: through adapters if `rank` is positive,
    or else in full. Embeddings train only if `tune_embeddings` is set. With `mixed_precision`,
    the layers train in bfloat16 where the device has it, or in int8 if their weights are frozen
    and inference runs in int8.
    """

    def __init__(
        self,
        transformer: Any,
        tokenizer: Any,
        *,
        rank: int = 8,
        tuned_layers: int | None = None,
        tune_embeddings: bool = False,
        dropout: float = 0.0,
        lowercase: bool = False,
        plain_forms: bool = False,
        mixed_precision: bool = False,
    ) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = WordTokenizer(tokenizer, lowercase=lowercase, plain_forms=plain_forms)
        self.mixed_precision = mixed_precision
        self.precision, self.trains_in_int8 = "float32", False
        self.batch_pieces: int | None = None
        self.config = transformer.config
        self.layers: int = self.config.num_hidden_layers
        self.width: int = self.config.hidden_size
        self.packs = can_pack(self.config)
        self.window = _window(transformer, tokenizer)
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        transformer.requires_grad_(tune_embeddings)
        self._add_adapters(rank, tuned_layers)
        for module in transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = dropout

    def _add_adapters(self, rank: int, tuned_layers: int | None) -> None:
        tuned = self.layers if tuned_layers is None else tuned_layers
        if rank < 0 or not 0 <= tuned <= self.layers:
            raise ValueError(
                f"The encoder needs rank >= 0 and tuned_layers from 0 to {self.layers}; "
                f"got rank={rank} and tuned_layers={tuned_layers}."
            )
        for index, layer in enumerate(self.stack()):
            trains = index >= self.layers - tuned
            layer.requires_grad_(trains and not rank)
            adapt(layer, rank=rank if trains else 0)

    def lower_layers(self, layers: int, *, rank: int, tuned_layers: int | None) -> "Encoder":
        """An encoder over the same frozen weights and tokenizer, with adapters of its own."""
        if not 1 <= layers <= self.layers or rank < 1:
            raise ValueError(
                f"A second encoder needs 1 to {self.layers} layers and a positive rank; "
                f"got layers={layers} and rank={rank}."
            )
        shared: dict[int, Any] = {id(x): x for x in self.parameters() if not x.requires_grad}
        shared[id(self.tokenizer)] = self.tokenizer
        if not (table := self.transformer.get_input_embeddings()).weight.requires_grad:
            shared[id(table)] = table
        other = copy.deepcopy(self, shared)
        del other.stack()[layers:]
        other.layers = other.config.num_hidden_layers = layers
        other._add_adapters(rank, tuned_layers)
        return other

    @property
    def device(self) -> torch.device:
        return self.transformer.get_input_embeddings().weight.device

    @property
    def sizes(self) -> BatchSizes:
        usual = CPU_PIECES if self.device.type == "cpu" else GPU_PIECES
        return BatchSizes(self.batch_pieces or usual)

    def set_precision(self, precision: str) -> None:
        """Choose the number type of the linear layers at inference."""
        linears = [module for module in self.modules() if isinstance(module, AdaptedLinear)]
        frozen = not any(linear.weight.requires_grad for linear in linears)
        self.precision = precision
        self.trains_in_int8 = self.mixed_precision and precision == "int8" and frozen
        for linear in linears:
            linear.precision, linear.trains_in_int8 = precision, self.trains_in_int8
            linear.unmerge()

    def forward(
        self, inputs: Sequence[Framed], taps: Sequence[int], marker: Tensor | None = None
    ) -> Tensor:
        """The states after each layer in `taps` (0: the embeddings), as [pieces, taps, width].

        The inputs lie end to end in the result. Sort them by length for speed.
        """
        lengths = [len(framed.ids) for framed in inputs]
        if max(lengths) > self.window:
            raise ValueError(f"{max(lengths)} pieces do not fit the encoder's {self.window}.")
        states = torch.empty(sum(lengths), len(taps), self.width, device=self.device)
        start = 0
        with self._autocast():
            for run in runs_under(lengths, self.sizes.encoder_pieces):
                rows = slice(start, start := start + sum(lengths[run]))
                for column, hidden in enumerate(self._encode(inputs[run], taps, marker)):
                    states[rows, column] = hidden
        return states

    def resume(self, hidden: Tensor, lengths: Sequence[int], start: int) -> Tensor:
        """Take [pieces, width] states from after layer `start` through the layers above it."""
        attention = self._attention(lengths)
        with self._autocast():
            for layer in self.stack()[start:]:
                hidden = run_layer(layer, hidden, attention)
        return hidden.float()

    def stack(self) -> nn.ModuleList:
        for module in self.transformer.modules():
            if isinstance(module, nn.ModuleList) and len(module) == self.layers:
                return module
        raise ValueError(
            f"{type(self.transformer).__name__} has no list of {self.layers} separate layers, "
            "so it cannot serve as an encoder. Use a BERT-like model."
        )

    def _encode(
        self, inputs: Sequence[Framed], taps: Sequence[int], marker: Tensor | None
    ) -> list[Tensor]:
        lengths, device = [len(framed.ids) for framed in inputs], self.device
        mask = length_mask(lengths)
        real = to_device(numpy.flatnonzero(mask), device)
        ids = to_device(pad_rows([framed.ids for framed in inputs], 0), device)
        vectors = self.transformer.get_input_embeddings()(ids.clamp(min=0))
        if marker is not None:
            vectors = torch.where((ids == MARKER)[..., None], marker, vectors)
        arguments = {"inputs_embeds": vectors}
        if getattr(self.config, "type_vocab_size", 0) > 1:
            arguments["token_type_ids"] = to_device(pad_rows([x.types for x in inputs], 0), device)
        if not self.packs:
            arguments["attention_mask"] = to_device(mask, device).long()
            layers = self.transformer(**arguments, output_hidden_states=True).hidden_states
            return [layers[tap].flatten(0, 1)[real] for tap in taps]
        hidden = self.transformer.embeddings(**arguments).flatten(0, 1).index_select(0, real)
        attention, states = self._attention(lengths), {0: hidden}
        for depth, layer in enumerate(self.stack()[: max(taps)], 1):
            hidden = run_layer(layer, hidden, attention)
            if depth in taps:
                states[depth] = hidden
        return [states[tap] for tap in taps]

    def _attention(self, lengths: Sequence[int]) -> AttentionByLength | PaddedAttention:
        if self.sizes.wide:
            return PaddedAttention(lengths, self.device)
        return AttentionByLength(lengths)

    def _autocast(self) -> AbstractContextManager:
        """Half precision between the linear layers too, in training and on a GPU."""
        device = self.device
        if self.trains_in_int8:
            return nullcontext()
        if self.training and self.mixed_precision and supports("bfloat16", device):
            return torch.autocast(device.type, torch.bfloat16)
        if not self.training and device.type == "cuda" and self.precision != "float32":
            return torch.autocast(device.type, getattr(torch, self.precision))
        return nullcontext()


def _window(transformer: Any, tokenizer: Any) -> int:
    """The most pieces that one input may have, special tokens included."""
    positions = getattr(transformer.config, "max_position_embeddings", 512)
    table = getattr(getattr(transformer, "embeddings", None), "position_embeddings", None)
    # RoBERTa and its kin number positions from after the padding index.
    padding = getattr(table, "padding_idx", None)
    return min(positions - (0 if padding is None else padding + 1), tokenizer.model_max_length)
