"""The registered architectures. Each model's class describes its settings."""

from collections.abc import Callable
from dataclasses import replace
from inspect import Parameter, Signature, signature
from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..nn.blueprint import REGISTERED_NAMES, Blueprint, EncoderSettings, setting_parameters
from .wrapper import wrap

_LABSE = "sentence-transformers/LaBSE"


def _with_signature(function: Any, stated: Signature) -> Any:
    """spaCy validates a config, and fills in its defaults, by the function's signature."""
    function.__signature__ = stated
    function.__annotations__ = {name: x.annotation for name, x in stated.parameters.items()}
    function.__annotations__["return"] = stated.return_annotation
    return function


def build_encoder(*args: Any, **settings: Any) -> EncoderSettings:
    return EncoderSettings(*args, **settings)


_with_signature(
    build_encoder, signature(EncoderSettings).replace(return_annotation=EncoderSettings)
)
registry.architectures.register("spacy-wordalign.Encoder.v1", func=build_encoder)


def _register(name: str, function: str, usual_layers: int) -> Callable[..., Model]:
    """A function that takes an encoder and the settings of the model's class."""
    architecture, kind = REGISTERED_NAMES[name], Parameter.POSITIONAL_OR_KEYWORD
    first = Parameter("encoder", kind, default=None, annotation=EncoderSettings | str | None)
    others = (parameter.replace(kind=kind) for parameter in setting_parameters(architecture))
    stated = Signature([first, *others], return_annotation=Model)

    def build(*args: Any, **kwargs: Any) -> Model:
        bound = stated.bind(*args, **kwargs)
        bound.apply_defaults()
        settings = dict(bound.arguments)
        encoder = settings.pop("encoder") or EncoderSettings(_LABSE, layers=usual_layers)
        if isinstance(encoder, str):
            encoder = EncoderSettings(encoder)
        if not usual_layers:
            encoder = replace(encoder, layers=0, tuned_layers=None)
        return wrap(Blueprint(architecture, encoder, settings))

    build.__name__ = build.__qualname__ = function
    return registry.architectures.register(name, func=_with_signature(build, stated))


build_onepass = _register("spacy-wordalign.OnePass.v1", "build_onepass", 6)
build_binaryalign = _register("spacy-wordalign.BinaryAlign.v1", "build_binaryalign", 6)
build_screened = _register("spacy-wordalign.BinaryAlign.v2", "build_screened", 12)
build_semicrf = _register("spacy-wordalign.SemiCRF.v1", "build_semicrf", 6)
build_instant = _register("spacy-wordalign.Instant.v1", "build_instant", 0)
