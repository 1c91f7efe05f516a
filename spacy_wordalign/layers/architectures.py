"""The registered architectures. docs/models.md explains each setting."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..nn.blueprint import Blueprint, EncoderSettings
from .wrapper import wrap

_LABSE = EncoderSettings("sentence-transformers/LaBSE", layers=6)


@registry.architectures("spacy-wordalign.Encoder.v1")
def build_encoder(
    name: str,
    layers: int | None = None,
    rank: int = 8,
    tuned_layers: int | None = None,
    tune_embeddings: bool = False,
    dropout: float = 0.0,
    lowercase: bool = False,
    rate_scale: float | None = None,
    int8: bool = False,
    revision: str | None = None,
    plain_forms: bool = False,
) -> EncoderSettings:
    return EncoderSettings(**locals())


@registry.architectures("spacy-wordalign.OnePass.v1")
def build_onepass(
    encoder: EncoderSettings | str | None = None,
    taps: list[int] | None = None,
    channels: int = 48,
    blocks: int = 3,
    dropout: float = 0.1,
    possible: str = "mask",
) -> Model:
    return _build("onepass", **locals())


@registry.architectures("spacy-wordalign.BinaryAlign.v1")
def build_binaryalign(
    encoder: EncoderSettings | str | None = None,
    aggregate: str = "max",
    merge: str = "average",
    possible: str = "negative",
    dropout: float = 0.1,
    marked_words: int | None = None,
    marked_layers: int | None = None,
    doubt: float | None = None,
    taps: list[int] | None = None,
    channels: int = 48,
    blocks: int = 3,
) -> Model:
    return _build("binaryalign", **locals())


@registry.architectures("spacy-wordalign.SemiCRF.v1")
def build_semicrf(
    encoder: EncoderSettings | str | None = None,
    max_span: int = 3,
    span_width: int | None = 64,
    hidden: int = 64,
    both_orders: bool = False,
    cost: float = 1.0,
    merge: str = "intersection",
    extend: float | None = None,
    possible: str = "positive",
    dropout: float = 0.1,
    word_features: bool = False,
    taps: list[int] | None = None,
    channels: int = 48,
    blocks: int = 3,
) -> Model:
    return _build("semicrf", **locals())


def _build(architecture: str, encoder: EncoderSettings | str | None, **settings: Any) -> Model:
    if isinstance(encoder, str):
        encoder = EncoderSettings(encoder)
    return wrap(Blueprint(architecture, encoder or _LABSE, settings))
