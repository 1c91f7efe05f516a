"""A preset's config, read with the standard library, so that a rebuild can run without spaCy."""

import json
from collections.abc import Sequence
from configparser import ConfigParser
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.blueprint import (
    REGISTERED_NAMES,
    Blueprint,
    EncoderSettings,
    setting_parameters,
)
from spacy_wordalign.presets import loading

_MODEL = "components.word_aligner.model"


@dataclass(frozen=True)
class Recipe:
    """`mixture` gives the share of each set of pairs, and `calibration` is for the export.

    `guided_heads` are for `Guidance`, and evaluation takes every `dev_every`-th dev pair.
    """

    blueprint: Blueprint
    steps: int
    evaluate_every: int
    batch_size: int
    learning_rate: float
    warmup_steps: int
    mixture: dict[str, float]
    calibration: dict[str, float]
    guided_heads: Sequence[Sequence[int]] = ()
    dev_every: int = 1

    @classmethod
    def read(cls, path: Path) -> "Recipe":
        parser = ConfigParser(interpolation=None)
        parser.read_string(path.read_text("utf-8"))

        def section(name: str) -> dict[str, Any]:
            items = parser.items(name) if name in parser else []
            return {key: json.loads(value) for key, value in items if "${" not in value}

        settings, encoder = section(_MODEL), section(f"{_MODEL}.encoder")
        architecture = REGISTERED_NAMES[settings.pop("@architectures")]
        del encoder["@architectures"]
        defaults = {x.name: x.default for x in setting_parameters(architecture)}
        training, schedule = section("training"), section("training.optimizer.learn_rate")
        return cls(
            Blueprint(architecture, EncoderSettings(**encoder), defaults | settings),
            training["max_steps"],
            training["eval_frequency"],
            section("training.batcher")["size"],
            schedule["initial_rate"],
            schedule["warmup_steps"],
            section("mixture"),
            section("calibration"),
            **section("recipe"),
        )


def build(blueprint: Blueprint, weights: Path | None = None, device: str = "cpu") -> Aligner:
    """A model on its device, with a training run's weights if they are given."""
    model = loading.build(blueprint)
    if weights is not None:
        model.load_state_dict(model.state_dict() | load_file(weights))
    return loading.place(model, blueprint, device)


def screened(marker: Blueprint, screen: Blueprint, **settings: float) -> Blueprint:
    """The paper's model and a OnePass model as one `ScreenedBinaryAlign`."""
    lower = {key: getattr(screen.encoder, key) for key in ("layers", "rank", "tuned_layers")}
    architecture = "binaryalign-screened"
    defaults = {x.name: x.default for x in setting_parameters(architecture)}
    kept = {key: marker.settings[key] for key in ("marked_words", "marked_share")}
    chosen = defaults | kept | {"screen": lower | screen.settings} | settings
    return replace(marker, architecture=architecture, settings=chosen)
