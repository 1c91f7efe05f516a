"""The preset file: trained weights in float16, with a blueprint and an encoder fingerprint."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from ..formats.sink import replacing
from ..nn.blueprint import Blueprint
from .fingerprint import config_fingerprint, weight_fingerprint

if TYPE_CHECKING:
    from ..nn.aligner import Aligner

NAMES = ("default", "fast", "instant", "semicrf", "binaryalign")

_SUFFIX = ".safetensors"
# Version 0.2 named a shipped preset as a screen, with no hash. This file is its `default`.
SCREEN_OF_0_2 = Path(__file__).with_name("default-0.2" + _SUFFIX)


def preset_path(preset: str) -> Path:
    """The file of a shipped preset's name, or the path itself."""
    if preset in NAMES:
        return Path(__file__).with_name(preset + _SUFFIX)
    if not preset.endswith(_SUFFIX):
        raise ValueError(
            f"Unknown preset {preset!r}. Choose {', '.join(NAMES)}, or give the path of a "
            f"{_SUFFIX} preset file."
        )
    return Path(preset)


def read_blueprint(path: Path) -> Blueprint:
    return Blueprint.from_dict(json.loads(_metadata(path)["blueprint"]), f"The preset {path}")


def write_preset(
    model: "Aligner", blueprint: Blueprint, path: Path, includes: dict[str, str] | None = None
) -> None:
    """`includes` maps a prefix of weights' names to a preset file beside `path` that holds them."""
    from ..nn.encoder.pinned import REVISIONS

    parameters = dict(model.named_parameters(remove_duplicate=False))
    weights = {
        name: (x.half() if name in parameters else x).cpu().contiguous()
        for name, x in model.preset_state().items()
    }
    files = {prefix: path.parent / name for prefix, name in (includes or {}).items()}
    for name, included in _included_weights(files).items():
        if name not in weights or not weights.pop(name).equal(included):
            raise ValueError(f"The model's {name} is not that of the preset that it includes.")
    encoder = blueprint.encoder
    encoder = replace(encoder, revision=encoder.revision or REVISIONS.get(encoder.name))
    metadata = {
        "blueprint": json.dumps(replace(blueprint, encoder=encoder).to_dict()),
        "fingerprint": weight_fingerprint(model.encoder, model.encoder.layers),
        "config_fingerprint": json.dumps(config_fingerprint(model.encoder)),
    }
    if includes:
        metadata["includes"] = json.dumps(includes)
        metadata["included_sha256"] = json.dumps(
            {name: _sha256(path.parent / name) for name in includes.values()}
        )
    with replacing(path) as draft:
        draft.write_bytes(save(weights, metadata))


def load_weights(model: "Aligner", path: Path, *, partly: bool = False) -> None:
    """Load a preset into a model. With `partly`, the model may have more weights than it.

    A model with no screen then takes one half of a preset that includes one: the screen if it has
    a OnePass head itself, and otherwise the marked model.
    """
    includes = _included_files(path)
    if partly and "screen." in includes and not hasattr(model, "screen"):
        screen = includes.pop("screen.")
        if getattr(model, "head", None) is not None:
            return load_weights(model, screen, partly=True)
    _check_encoder(model, path)
    weights = _included_weights(includes) | load_file(path)
    shapes = {name: x.shape for name, x in model.preset_state().items()}
    misfits = [name for name, x in weights.items() if shapes.get(name) != x.shape]
    misfits += [] if partly else shapes.keys() - weights.keys()
    if partly and read_blueprint(path).lexical is not None and misfits:
        raise ValueError(
            f"The preset {path.stem!r} was adapted to a corpus, and this model has no place for "
            "its lexicon. Give it as `preset`, or start from the preset that it was adapted from."
        )
    if misfits:
        raise ValueError(
            f"The preset {path.stem!r} does not fit the model's settings: {len(misfits)} weights "
            f"are missing or differ in shape, such as {misfits[0]}."
        )
    model.load_state_dict(weights, strict=False)


def _included_files(path: Path) -> dict[str, Path]:
    """The files that hold the rest of a preset's weights, by the prefix of those weights' names."""
    metadata, files = _metadata(path), {}
    hashes = json.loads(metadata.get("included_sha256", "{}"))
    for prefix, name in json.loads(metadata.get("includes", "{}")).items():
        file = files[prefix] = SCREEN_OF_0_2 if name == "default" else path.parent / name
        if not file.is_file():  # A copy of a shipped preset may lie anywhere.
            file = files[prefix] = Path(__file__).parent / name if hashes else Path(name)
        if not file.is_file():
            raise FileNotFoundError(f"The preset {path} needs the file {name} beside it.")
        if hashes and _sha256(file) != hashes[name]:
            raise ValueError(
                f"The preset {path} was made with another {file.name} than {file}. "
                "Restore that file, or rebuild the preset."
            )
    return files


def _included_weights(files: dict[str, Path]) -> dict[str, Tensor]:
    return {prefix + k: x for prefix, file in files.items() for k, x in load_file(file).items()}


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _check_encoder(model: "Aligner", path: Path) -> None:
    metadata, trained_on = _metadata(path), read_blueprint(path).encoder
    layers = model.encoder.layers if trained_on.layers is None else trained_on.layers
    config = config_fingerprint(model.encoder)
    differences = [
        f"its config has {key} = {config.get(key)!r} in place of {value!r}"
        for key, value in json.loads(metadata.get("config_fingerprint", "{}")).items()
        if config.get(key) != value
    ]
    if weight_fingerprint(model.encoder, layers) != metadata["fingerprint"]:
        differences.append("its weights or its tokenizer differ")
    if differences:
        raise ValueError(
            f"The preset {path.stem!r} was trained on another encoder than the {trained_on.name!r} "
            f"that loaded: {', and '.join(differences)}. If it is in the Hugging Face cache, "
            "delete it there and download it again."
        )


def _metadata(path: Path) -> dict[str, str]:
    if not path.is_file():
        raise FileNotFoundError(f"There is no preset file at {path}.")
    try:
        with safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
    except SafetensorError as error:
        raise ValueError(f"{path} is damaged or is not a preset file: {error}") from error
    if not {"blueprint", "fingerprint"} <= metadata.keys():
        raise ValueError(f"{path} holds weights, but is not a preset of spacy-wordalign.")
    return metadata
