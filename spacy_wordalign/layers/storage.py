"""A whole model in a folder: the encoder's config and tokenizer, and every weight."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ..formats.sink import replacing
from ..nn.blueprint import Blueprint
from ..nn.encoder.piece_table import PieceTable

if TYPE_CHECKING:
    from ..nn.aligner import Aligner

_BLUEPRINT, _WEIGHTS = "blueprint.json", "weights.safetensors"
_FILES = (_BLUEPRINT, "config.json", "tokenizer_config.json", "tokenizer.json", _WEIGHTS)


class StoredWeights:
    """A model's weights as they are stored: one that modules share is kept under its first name.

    It has as much of a Hugging Face model's interface as `HFShim` uses to write and read bytes.
    """

    def __init__(self, module: "Aligner") -> None:
        self.module, self.config = module, module.config
        self._tensors = module.state_dict(keep_vars=True)
        first: dict[int, str] = {}
        self._names = {key: first.setdefault(id(x), key) for key, x in self._tensors.items()}

    def state_dict(self) -> dict[str, Tensor]:
        return {key: self._tensors[key].detach().contiguous() for key in self._names.values()}

    def load_state_dict(self, weights: dict[str, Tensor]) -> None:
        """Use these very tensors, so that weights mapped from a file are not copied."""
        kept = {
            key: nn.Parameter(x) if isinstance(self._tensors.get(key), nn.Parameter) else x
            for key, x in weights.items()
        }
        shared = {key: kept[first] for key, first in self._names.items() if first in kept}
        self.module.load_state_dict(kept | shared, assign=True)

    def to(self, device: object) -> None:
        """Ignores Thinc's device, since the aligner has a setting of its own."""


def save_model(model: "Aligner", blueprint: Blueprint, folder: Path) -> None:
    # The model may be reading its weights from the very file that this replaces.
    with replacing(folder) as draft:
        model.config.save_pretrained(draft)
        model.encoder.tokenizer.pretrained.save_pretrained(draft)
        (draft / _BLUEPRINT).write_text(json.dumps(blueprint.to_dict(), indent=2), "utf-8")
        save_file(StoredWeights(model).state_dict(), draft / _WEIGHTS)
        (draft / _WEIGHTS).chmod((draft / _BLUEPRINT).stat().st_mode)


def load_model(folder: Path, overrides: dict[str, Any]) -> tuple["Aligner", Blueprint]:
    """The weights are mapped from the file, so unused embedding rows take no memory."""
    from transformers import AutoConfig

    from ..nn.encoder.pinned import naming_damage
    from ..nn.encoder.pretrained import empty_transformer, read_tokenizer

    for name in _FILES:
        if not (folder / name).is_file():
            raise FileNotFoundError(f"The saved pipeline is incomplete: it lacks {folder / name}.")
    with _reading(folder / _BLUEPRINT):
        stored = json.loads((folder / _BLUEPRINT).read_text("utf-8"))
        blueprint = Blueprint.from_dict(stored, "It")
    with _reading(folder / "config.json"):
        config = AutoConfig.from_pretrained(folder)
    with naming_damage(folder), _reading(folder / "tokenizer.json"):
        tokenizer = read_tokenizer(folder)
    blueprint = blueprint.overridden(overrides)
    model = blueprint.assemble(empty_transformer(config), tokenizer)
    with _reading(folder / _WEIGHTS):
        StoredWeights(model).load_state_dict(load_file(folder / _WEIGHTS))
    for name, module in model.named_modules():
        if isinstance(module, PieceTable):
            module.read_from(folder / _WEIGHTS, f"{name}.weight")
    return model, blueprint


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # `tokenizers` raises nothing more exact
        raise ValueError(
            f"{file} is damaged, or belongs to another model or version: {error}"
        ) from error
