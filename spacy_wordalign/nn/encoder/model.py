"""The encoder that all three models share."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ..batching import runs_under
from .adapters import AdaptedLinear, adapt
from .packed import can_pack, run_layer
from .wordpieces import Framed, WordTokenizer

MARKER = -1
"""Stands in an input for a token that is not in the vocabulary and has a learned vector."""

_PIECES_A_CALL = 704  # Three calls hold a batch of 2,048 pieces; larger ones add only memory.


class Encoder(nn.Module):
    """A BERT-like Hugging Face model, cut to the layers that are used.

    The top `tuned_layers` layers (all, if None) train: through adapters if `rank` is positive,
    or else in full. Embeddings train only if `tune_embeddings` is set.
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
    ) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = WordTokenizer(tokenizer, lowercase=lowercase)
        self.config = transformer.config
        self.layers: int = self.config.num_hidden_layers
        self.width: int = self.config.hidden_size
        self.packs = can_pack(self.config)
        self.window = _window(transformer, tokenizer)
        tuned = self.layers if tuned_layers is None else tuned_layers
        if rank < 0 or not 0 <= tuned <= self.layers:
            raise ValueError(
                f"The encoder needs rank >= 0 and tuned_layers from 0 to {self.layers}; "
                f"got rank={rank} and tuned_layers={tuned_layers}."
            )
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        transformer.requires_grad_(tune_embeddings)
        for index, layer in enumerate(self.stack()):
            trains = index >= self.layers - tuned
            layer.requires_grad_(trains and not rank)
            adapt(layer, rank=rank if trains else 0)
        for module in transformer.modules():
            if isinstance(module, nn.Dropout):
                module.p = dropout

    @property
    def device(self) -> torch.device:
        return self.transformer.get_input_embeddings().weight.device

    def set_precision(self, precision: str) -> None:
        """Choose the number type of the linear maps at inference."""
        for module in self.modules():
            if isinstance(module, AdaptedLinear):
                module.precision = precision
                module.unmerge()

    def forward(
        self, inputs: Sequence[Framed], taps: Sequence[int], marker: Tensor | None = None
    ) -> Tensor:
        """The states after each layer in `taps` (0: the embeddings), as [pieces, taps, width].

        The inputs lie end to end in the result. Sort them by length for speed.
        """
        lengths = [len(framed.ids) for framed in inputs]
        if max(lengths) > self.window:
            raise ValueError(f"{max(lengths)} pieces do not fit the encoder's {self.window}.")
        runs = runs_under(lengths, _PIECES_A_CALL)
        return torch.cat([self._encode(inputs[run], taps, marker) for run in runs])

    def resume(self, hidden: Tensor, lengths: Sequence[int], start: int) -> Tensor:
        """Take [pieces, width] states from after layer `start` through the layers above it."""
        for layer in self.stack()[start:]:
            hidden = run_layer(layer, hidden, lengths)
        return hidden

    def _encode(
        self, inputs: Sequence[Framed], taps: Sequence[int], marker: Tensor | None
    ) -> Tensor:
        lengths = [len(framed.ids) for framed in inputs]
        ids = pad_rows([framed.ids for framed in inputs], 0, self.device)
        mask = pad_rows([(1,) * length for length in lengths], 0, self.device).bool()
        vectors = self.transformer.get_input_embeddings()(ids.clamp(min=0))
        if marker is not None:
            vectors = torch.where((ids == MARKER)[..., None], marker, vectors)
        arguments = {"inputs_embeds": vectors}
        if getattr(self.config, "type_vocab_size", 0) > 1:
            arguments["token_type_ids"] = pad_rows([x.types for x in inputs], 0, self.device)
        if not self.packs:
            output = self.transformer(
                **arguments, attention_mask=mask.long(), output_hidden_states=True
            )
            return torch.stack([output.hidden_states[tap][mask] for tap in taps], dim=1)
        states = [self.transformer.embeddings(**arguments)[mask]]
        for layer in self.stack()[: max(taps)]:
            states.append(run_layer(layer, states[-1], lengths))
        return torch.stack([states[tap] for tap in taps], dim=1)

    def stack(self) -> list[nn.Module]:
        for module in self.transformer.modules():
            if isinstance(module, nn.ModuleList) and len(module) == self.layers:
                return list(module)
        raise ValueError(
            f"{type(self.transformer).__name__} has no list of {self.layers} separate layers, "
            "so it cannot serve as an encoder. Use a BERT-like model."
        )


def pad_rows(rows: Sequence[Sequence[int]], value: int, device: torch.device) -> Tensor:
    """Rows of integers as one [rows, longest] tensor."""
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[value] * (longest - len(row))] for row in rows], device=device)


def _window(transformer: Any, tokenizer: Any) -> int:
    """The most pieces that one input may have, special tokens included."""
    positions = getattr(transformer.config, "max_position_embeddings", 512)
    table = getattr(getattr(transformer, "embeddings", None), "position_embeddings", None)
    # RoBERTa and its kin number positions from after the padding index.
    padding = getattr(table, "padding_idx", None)
    return min(positions - (0 if padding is None else padding + 1), tokenizer.model_max_length)
