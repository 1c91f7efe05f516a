"""The modules of BERT, RoBERTa and XLM-R, under the names that their checkpoints use.

Importing the same classes from transformers takes longer than all the rest of loading a preset.
These hold the weights, and `packed.run_layer` applies a layer.
"""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from .packed import can_pack
from .piece_table import PieceTable


def is_plain_bert(config: Any) -> bool:
    return can_pack(config) and config.hidden_act == "gelu"


class Bert(nn.Module):
    """Its weights are uninitialised memory until they are loaded."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config
        self.embeddings = _Embeddings(config)
        self.encoder = nn.Module()
        self.encoder.layer = nn.ModuleList(_Layer(config) for _ in range(config.num_hidden_layers))

    def get_input_embeddings(self) -> PieceTable:
        return self.embeddings.word_embeddings


def map_bert(path: Path, config: Any) -> Bert | None:
    """Map the weights from their file. None if the checkpoint is laid out in another way."""
    transformer = Bert(config)
    with safe_open(path, "pt") as file:
        stored = {key.removeprefix("bert.").removeprefix("roberta."): key for key in file.keys()}  # noqa: SIM118
        wanted = transformer.state_dict().keys()
        if not wanted <= stored.keys():
            return None
        weights = {key: file.get_tensor(stored[key]).float() for key in wanted}
    transformer.load_state_dict(weights, assign=True)
    transformer.get_input_embeddings().read_from(path, stored["embeddings.word_embeddings.weight"])
    return transformer.eval()


class _Embeddings(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        width, padding = config.hidden_size, config.pad_token_id
        self.word_embeddings = PieceTable(config.vocab_size, width, padding)
        # RoBERTa and its kin number positions from after the padding index.
        skipped = None if config.model_type == "bert" else padding
        self.position_embeddings = _Table(config.max_position_embeddings, width, skipped)
        self.token_type_embeddings = _Table(config.type_vocab_size, width)
        self.LayerNorm = nn.LayerNorm(width, config.layer_norm_eps)
        self.dropout = nn.Dropout(config.hidden_dropout_prob)
        self._first = 0 if skipped is None else skipped + 1

    def forward(self, inputs_embeds: Tensor, token_type_ids: Tensor | None = None) -> Tensor:
        """[batch, length, width] piece vectors to the input of the first layer."""
        types = self.token_type_embeddings
        kinds = types.weight[0] if token_type_ids is None else types(token_type_ids)
        positions = self.position_embeddings.weight.narrow(0, self._first, inputs_embeds.shape[1])
        return self.dropout(self.LayerNorm(inputs_embeds + kinds + positions))


class _Layer(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        self.attention = nn.Module()
        self.attention.self = _SelfAttention(config)
        self.attention.output = _Output(config, config.hidden_size)
        self.intermediate = _Intermediate(config)
        self.output = _Output(config, config.intermediate_size)


class _SelfAttention(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        width = config.hidden_size
        self.num_attention_heads = config.num_attention_heads
        self.query, self.key, self.value = (_Linear(width, width) for _ in range(3))
        self.dropout = nn.Dropout(config.attention_probs_dropout_prob)


class _Intermediate(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        self.dense = _Linear(config.hidden_size, config.intermediate_size)

    def forward(self, hidden: Tensor) -> Tensor:
        hidden = self.dense(hidden)
        return functional.gelu(hidden) if hidden.requires_grad else torch.ops.aten.gelu_(hidden)


class _Output(nn.Module):
    def __init__(self, config: Any, inputs: int) -> None:
        super().__init__()
        self.dense = _Linear(inputs, config.hidden_size)
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self.dropout = nn.Dropout(config.hidden_dropout_prob)

    def forward(self, hidden: Tensor, residual: Tensor) -> Tensor:
        hidden = self.dropout(self.dense(hidden))
        in_place = not torch.is_grad_enabled() and hidden.dtype == residual.dtype
        return self.LayerNorm(hidden.add_(residual) if in_place else hidden + residual)


class _Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Left uninitialised."""


class _Table(nn.Embedding):
    def reset_parameters(self) -> None:
        """Left uninitialised."""
