"""Writing labelled translations, in the shape of the dataset that their labels came from."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from ...errors import InputError, InputWarning
from ..json_lines import json_line
from ..sink import open_sink
from ..source import PathName, suffix_of
from . import character_spans, columns, squad, token_tags
from .text import LabelledText

TOKEN_FORMATS = ("spacy", "conll", "conllu", "hf")

Pairs = Iterable[tuple[LabelledText, LabelledText]]
"""Each labelled translation, with its source."""


def format_for(original: LabelledText, format: str, path: PathName) -> str:
    """The format to write, with `jsonl` resolved by the kind of labels that the input has."""
    if original.format == "squad":
        if format not in ("jsonl", "squad"):
            raise InputError(
                f"questions and answers can be written as .json or .jsonl, not {format}"
            )
        return "squad" if format == "squad" or suffix_of(path) == ".json" else "questions"
    if format == "squad":
        raise InputError(f"{original.place} has no questions, so it cannot be written as SQuAD")
    if format == "jsonl":
        return "spans" if original.format == "spans" else "hf"
    return format


def write_corpus(path: PathName, pairs: Pairs, format: str) -> None:
    """`format` is one that `format_for` gave."""
    with open_sink(path) as sink:
        if format == "spacy":
            from . import docs

            sink.write(docs.to_bytes(pairs))
            return
        items = _rendered(pairs, format)
        if format == "squad":
            items = iter([json_line(squad.to_file(items))])
        sink.writelines(item.encode() for item in items)


def _rendered(pairs: Pairs, format: str) -> Iterator[Any]:
    paragraph = squad.Translator()
    dropped: set[str] = set()
    for text, original in pairs:
        try:
            if format == "squad":
                yield paragraph(text, original)
            elif format == "questions":
                yield from map(json_line, squad.to_rows(paragraph(text, original)))
            elif format in ("hf", "spans"):
                yield json_line(_row(text, original, format, dropped))
            elif not text.text.strip():
                raise ValueError(
                    f"its translation ({text.place}) is empty, and CoNLL has no empty sentences; "
                    "use --drop-incomplete to leave it out"
                )
            else:
                render = columns.render_conll if format == "conll" else columns.render_conllu
                yield render(text, original)
        except ValueError as error:
            raise InputError(f"{original.place}: {error}") from None


def _row(text: LabelledText, original: LabelledText, format: str, dropped: set[str]) -> Any:
    """The new keys, with those of the source's row that still hold. Others join `dropped`."""
    row = (token_tags if format == "hf" else character_spans).to_row(text, original)
    if original.format == "hf":
        data, stale = original.fields.data, token_tags.stale_keys(original)
    elif original.format == "spans":
        data, stale = original.fields, character_spans.stale_keys(original)
    else:
        return row
    row |= {"text": text.text} if "text" in data else {}
    if new := (stale & data.keys()) - row.keys() - dropped:
        dropped |= new
        message = f"left out {', '.join(sorted(new))}: it describes the source's text"
        warnings.warn(message, InputWarning, stacklevel=2)
    return {key: value for key, value in data.items() if key in row or key not in stale} | row
