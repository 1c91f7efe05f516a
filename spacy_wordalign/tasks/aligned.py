"""Reading an aligned Doc, with an error that says which step is missing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..links import WordAlignment

if TYPE_CHECKING:
    from spacy.tokens import Doc


def target_and_links(doc: Doc) -> tuple[Doc, WordAlignment]:
    from spacy.tokens import Doc

    from ..extensions import register_extensions

    register_extensions()
    if not isinstance(doc, Doc):
        raise TypeError(f"Expected an aligned Doc, not {type(doc).__name__}.")
    target, alignment = doc._.target, doc._.alignment
    if target is None:
        raise ValueError("The Doc has no target: set doc._.target, then run the word_aligner.")
    if alignment is None or not isinstance(target, Doc):
        raise ValueError(
            "The Doc is not aligned: run a pipeline with a word_aligner on it, "
            "or set doc._.alignment."
        )
    return target, alignment
