"""The preset file: trained weights in float16, with a blueprint and an encoder fingerprint."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from ..nn.blueprint import Blueprint

if TYPE_CHECKING:
    from ..nn.aligner import Aligner

NAMES = ("default", "fast", "semicrf", "binaryalign")

_SUFFIX = ".safetensors"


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


def write_preset(model: "Aligner", blueprint: Blueprint, path: Path) -> None:
    from ..nn.encoder.pretrained import fingerprint

    weights = {
        name: (x.half() if x.is_floating_point() else x).cpu().contiguous()
        for name, x in model.preset_state().items()
    }
    metadata = {
        "blueprint": json.dumps(blueprint.to_dict()),
        "fingerprint": fingerprint(model.encoder, model.encoder.layers),
    }
    save_file(weights, path, metadata)


def load_weights(model: "Aligner", path: Path, *, partly: bool = False) -> None:
    """Load a preset into a model. With `partly`, the model may have more weights than it."""
    from ..nn.encoder.pretrained import fingerprint

    trained_on = read_blueprint(path).encoder
    found = fingerprint(model.encoder, trained_on.layers or model.encoder.layers)
    if found != _metadata(path)["fingerprint"]:
        raise ValueError(
            f"The preset {path.stem!r} was trained on another encoder than the one that loaded: "
            f"the weights or the tokenizer differ from those of {trained_on.name!r} at the time. "
            "If it is in the Hugging Face cache, delete it there and download it again."
        )
    weights = load_file(path)
    shapes = {name: x.shape for name, x in model.preset_state().items()}
    misfits = [name for name, x in weights.items() if shapes.get(name) != x.shape]
    misfits += [] if partly else shapes.keys() - weights.keys()
    if misfits:
        raise ValueError(
            f"The preset {path.stem!r} does not fit the model's settings: {len(misfits)} weights "
            f"are missing or differ in shape, such as {misfits[0]}."
        )
    model.load_state_dict(weights, strict=False)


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
