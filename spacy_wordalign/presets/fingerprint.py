"""Telling whether an encoder is the one that a preset was trained on."""

import hashlib
from typing import TYPE_CHECKING, Any

import torch

if TYPE_CHECKING:
    from ..nn.encoder.model import Encoder

_PROBE = ["Fingerprint", "naïve", "слово", "言葉", "1,234"]
# The settings that change what the same weights compute. A whole config would not do, since its
# other entries differ between versions of transformers.
_SETTINGS = {
    "activation": None,
    "hidden_act": None,
    "is_decoder": False,
    "layer_norm_eps": None,
    "max_position_embeddings": None,
    "max_relative_positions": None,
    "model_type": None,
    "num_attention_heads": None,
    "pad_token_id": None,
    "pos_att_type": None,
    "position_buckets": None,
    "position_embedding_type": "absolute",
    "relative_attention": None,
    "type_vocab_size": None,
}


def weight_fingerprint(encoder: "Encoder", layers: int) -> str:
    """A digest of the tokenizer and of a sample of each frozen weight up to layer `layers`."""
    digest = hashlib.sha256(repr(encoder.tokenizer.encode(_PROBE).ids).encode())
    for module in (encoder.transformer.get_input_embeddings(), *encoder.stack()[:layers]):
        for name, weight in sorted(module.named_parameters()):
            if not weight.requires_grad and not name.endswith((".down", ".up")):
                values = weight.detach().flatten()
                sample = torch.cat([values[:256], values[-256:]]).cpu().numpy()
                digest.update(repr(tuple(weight.shape)).encode() + sample.tobytes())
    return digest.hexdigest()


def config_fingerprint(encoder: "Encoder") -> dict[str, Any]:
    found = {key: getattr(encoder.config, key, None) or usual for key, usual in _SETTINGS.items()}
    return {key: value for key, value in found.items() if value is not None}
