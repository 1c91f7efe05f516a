"""Two strings to an aligned Doc, and an aligned Doc to JSON."""

import os
import threading
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import spacy
from spacy.tokens import Doc

from ..extensions import pair
from ..formats import Record, jsonl
from ..formats.json_lines import parse_json
from ..tokenization import Tokenizer, language_of
from .aligned import target_and_links

if TYPE_CHECKING:
    from spacy.language import Language

# It guards the caches and the tokenizers, some of which are not safe in threads. The model is.
_LOCK = threading.Lock()


def align(
    source: str,
    target: str,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    preset: str = "default",
) -> Doc:
    """Align two strings, and return the source's Doc with `._.target` and `._.alignment` set.

    A side with a language gets the command line's tokens, and one with none gets ICU's words.
    All calls and threads that name a preset share one copy of its weights.
    """
    for name, text in (("source", source), ("target", target)):
        if not isinstance(text, str):
            raise TypeError(
                f"The {name} must be a str, not {type(text).__name__}. For Docs, or for many "
                "pairs at once, add `word_aligner` to a pipeline."
            )
    preset, written = os.fspath(preset), None
    if preset.endswith(".safetensors"):
        preset = os.path.abspath(preset)
        written = os.stat(preset).st_mtime_ns
    with _LOCK:
        doc = pair(
            _tokenizer(language_of(source_lang or "und")).doc(source),
            _tokenizer(language_of(target_lang or "und")).doc(target),
        )
        nlp = _pipeline(preset, written)
    return nlp(doc)


def to_json(doc: Doc) -> dict[str, Any]:
    """What `wordalign align` writes as a JSONL line: tokens, character offsets, links and scores.

    The indices are the Docs' own, so their whitespace tokens are listed too.
    """
    target, alignment = target_and_links(doc)
    fields: dict[str, Any] = {}
    for name, side in (("source", doc), ("target", target)):
        fields[name] = tuple(token.text for token in side)
        fields[f"{name}_text"] = side.text
        fields[f"{name}_lang"] = None if side.lang_ in ("xx", "und") else side.lang_
    return parse_json(jsonl.render(Record(alignment=alignment, **fields)))


_tokenizer = lru_cache(maxsize=128)(Tokenizer)


@lru_cache(maxsize=8)
def _pipeline(preset: str, written: int | None) -> "Language":
    """`written` is part of the key, so that a preset file is read again once it has changed."""
    nlp = spacy.blank("xx")
    nlp.add_pipe("word_aligner", config={"preset": preset})
    return nlp
