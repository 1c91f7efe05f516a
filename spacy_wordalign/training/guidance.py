"""BinaryAlign's training aids, as a callback for `[training.before_update]`."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ..errors import InputError
from .output import aligners

_FADING = 0.2  # The aids fade out over this last share of a run, which so ends as inference runs.


@registry.callbacks("spacy-wordalign.Guidance.v1")
def create_guidance(
    heads: list[list[int]], steps: int
) -> Callable[[Language, dict[str, Any]], None]:
    """Teach some attention heads of the paper's BinaryAlign to follow the links.

    heads: each as a layer and a head, counted from 0.
    steps: the run's length. Over its last fifth, this and the model's `marked_share` fade out.
    """
    if steps < 1:
        raise InputError("Guidance needs the run's number of steps. Set training.max_steps.")
    guidance, marked_share = None, 0.0

    def before_update(nlp: Language, info: dict[str, Any]) -> None:
        from ..nn.binaryalign.guidance import Guidance

        nonlocal guidance, marked_share
        model = aligners(nlp)[0].module
        if guidance is None:
            guidance, marked_share = Guidance(model, heads), model.marked_share
        guidance.strength = min(max(1 - info["step"] / steps, 0) / _FADING, 1)
        model.marked_share = guidance.strength * marked_share

    return before_update
