"""The Thinc model around an `AlignerShim`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from thinc.api import Model

from ..links import WordAlignment
from ..nn.blueprint import REGISTERED_NAMES, Blueprint
from ..presets import preset_path, read_blueprint
from .shim import AlignerShim

if TYPE_CHECKING:
    from ..nn.runner import SentenceStarts


class Request(NamedTuple):
    """(source tokens, target tokens) for each pair, and a threshold in place of the model's own."""

    texts: Sequence[tuple[Sequence[str], Sequence[str]]]
    threshold: float | None = None
    sentence_starts: Sequence["SentenceStarts"] | None = None


def wrap(blueprint: Blueprint) -> Model:
    return Model(blueprint.architecture, _forward, shims=[AlignerShim(blueprint)])


def wrap_preset(preset: str) -> Model:
    path = preset_path(preset)
    # A saved pipeline brings its own weights, and must load where its preset file is gone.
    name = read_blueprint(path).architecture if path.is_file() else Path(preset).stem
    return Model(name, _forward, shims=[AlignerShim(path)])


def shim_of(model: Model) -> AlignerShim:
    if not model.shims or not isinstance(model.shims[0], AlignerShim):
        raise ValueError(
            f"The model {model.name!r} is not an aligner. Use one of the architectures "
            f"{', '.join(REGISTERED_NAMES)}."
        )
    return model.shims[0]


def _forward(
    model: Model, request: Request, is_train: bool
) -> tuple[list[WordAlignment], Callable[[Any], float]]:
    """Each model owns its loss, so the callback takes gold links and returns the loss.

    In training, the passes run inside the callback, where they can be freed a batch at a time.
    """
    from ..nn.runner import align, learn

    module = shim_of(model).module

    def backprop(golds: Sequence[WordAlignment]) -> float:
        return learn(module, request.texts, golds)

    if is_train:
        return [], backprop
    texts, threshold, starts = request
    return align(module, texts, threshold, sentence_starts=starts), backprop
