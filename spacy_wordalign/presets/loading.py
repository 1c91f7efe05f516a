"""Building a model from a blueprint or a preset, and placing it. This needs no spaCy."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..nn.blueprint import Blueprint
from ..nn.devices import find_device
from .files import load_weights, preset_path, read_blueprint

if TYPE_CHECKING:
    from ..nn.aligner import Aligner


def build(blueprint: Blueprint, preset: Path | None = None, *, bare: bool = False) -> "Aligner":
    """The model on its pretrained encoder, untrained or with a preset file's weights.

    A `bare` model loads sooner, but may lack what it takes to save it.
    """
    from ..nn.encoder.pinned import LABSE, is_pinned, load_bare_labse

    name, layers, revision = (getattr(blueprint.encoder, x) for x in ("name", "layers", "revision"))
    if bare and name == LABSE and layers is not None and is_pinned(name, revision):
        model = blueprint.assemble(*load_bare_labse(layers))
    else:
        from ..nn.encoder.pretrained import load_pretrained

        model = blueprint.assemble(*load_pretrained(name, layers, revision))
    if preset is not None:
        load_weights(model, preset)
    return model


def place(
    model: "Aligner", blueprint: Blueprint, device: str, precision: str = "auto"
) -> "Aligner":
    """Move the model to its device, and choose its precision there."""
    from ..nn.encoder.precision import choose_precision

    found = find_device(device)
    precision = choose_precision(precision, found, int8=blueprint.encoder.int8)
    model.to(found).set_precision(precision)
    return model


def load_preset(
    preset: str, device: str = "cpu", precision: str = "auto", **overrides: Any
) -> "Aligner":
    """A preset's model, ready to align."""
    path = preset_path(preset)
    blueprint = read_blueprint(path).overridden(overrides)
    return place(build(blueprint, path), blueprint, device, precision)
