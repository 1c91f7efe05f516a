"""A whole model in a folder: the encoder's config and tokenizer, and every weight."""

import json
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from ..nn.blueprint import Blueprint

if TYPE_CHECKING:
    from ..nn.aligner import Aligner

_BLUEPRINT, _WEIGHTS = "blueprint.json", "weights.safetensors"


def save_model(model: "Aligner", blueprint: Blueprint, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # The model may be reading its weights from the very file that this replaces.
    with tempfile.TemporaryDirectory(dir=folder) as name:
        draft = Path(name)
        model.config.save_pretrained(draft)
        model.encoder.tokenizer.pretrained.save_pretrained(draft)
        (draft / _BLUEPRINT).write_text(json.dumps(blueprint.to_dict(), indent=2), "utf-8")
        save_file({key: x.contiguous() for key, x in model.state_dict().items()}, draft / _WEIGHTS)
        (draft / _WEIGHTS).chmod((draft / _BLUEPRINT).stat().st_mode)
        for file in list(draft.iterdir()):
            file.replace(folder / file.name)


def load_model(folder: Path, overrides: dict[str, Any]) -> tuple["Aligner", Blueprint]:
    """The weights are mapped from the file, so unused embedding rows take no memory."""
    from transformers import AutoConfig, AutoTokenizer

    from ..nn.encoder.pretrained import empty_transformer

    stored = json.loads((folder / _BLUEPRINT).read_text("utf-8"))
    blueprint = Blueprint.from_dict(stored, f"The model in {folder}").overridden(overrides)
    model = blueprint.assemble(
        empty_transformer(AutoConfig.from_pretrained(folder)), AutoTokenizer.from_pretrained(folder)
    )
    try:
        model.load_state_dict(load_file(folder / _WEIGHTS), assign=True)
    except (SafetensorError, RuntimeError) as error:
        raise ValueError(f"{folder / _WEIGHTS} is damaged or of another model: {error}") from error
    return model, blueprint
