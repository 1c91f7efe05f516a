"""Writing labelled translations, in the shape of the dataset that their labels came from."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from ...errors import InputError, InputWarning
from ..json_lines import json_line
from ..sink import open_sink
from ..source import PathName, suffix_of
from . import character_spans, columns, label_studio, squad, token_tags
from .other_fields import merged, report_left_out
from .text import ENTITIES, LabelledText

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
    if format == "jsonl" and original.format == "label-studio":
        return "tasks" if suffix_of(path) == ".json" else "spans"
    if format == "jsonl":
        return "spans" if original.format == "spans" else "hf"
    return format


def write_corpus(path: PathName, pairs: Pairs, format: str) -> None:
    """`format` is one that `format_for` gave."""
    pairs = _within_limits(pairs, format)
    with open_sink(path) as sink:
        if format == "spacy":
            from . import docs

            sink.write(docs.to_bytes(pairs))
            return
        items = _rendered(pairs, format)
        if format == "squad":
            items = iter([json_line(squad.to_file(items))])
        elif format == "tasks":
            items = iter([json_line(list(items))])
        sink.writelines(item.encode() for item in items)


def _within_limits(pairs: Pairs, format: str) -> Pairs:
    """Say which labels the format has no place for."""
    why = f"{format} has no place for that; write .jsonl"
    for text, original in pairs:
        if original.format in ("spans", "label-studio") and format in TOKEN_FORMATS:
            if _has_relations(original):
                report_left_out("the relations", why)
            # A row may lack a list that others have, and a column of tags cannot come and go.
            for name in () if format == "spacy" else sorted(text.groups.keys() - {ENTITIES}):
                report_left_out(name, f"{why} or .spacy")
                text.groups = {ENTITIES: {}}
                text.spans = [span for span in text.spans if span.group == ENTITIES]
        if format == "conll" and (original.cats or original.classes):
            report_left_out("the labels of the whole text", f"{why} or .spacy")
        if format in TOKEN_FORMATS and any(not x.label for x in text.spans if x.group == ENTITIES):
            message = "some spans have no label, and are given the label SPAN"
            warnings.warn(message, InputWarning, stacklevel=2)
        yield text, original


def _has_relations(original: LabelledText) -> bool:
    if original.format == "spans":
        return bool(original.fields.data.get("relations"))
    return any("from_id" in result for result in original.fields.results)


def _rendered(pairs: Pairs, format: str) -> Iterator[Any]:
    paragraph = squad.Translator()
    for text, original in pairs:
        try:
            if format == "squad":
                yield paragraph(text, original)
            elif format == "questions":
                yield from map(json_line, squad.to_rows(paragraph(text, original)))
            elif format == "tasks":
                yield label_studio.projected_task(text, original)
            elif format in ("hf", "spans"):
                yield json_line(_row(text, original, format))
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


def _row(text: LabelledText, original: LabelledText, format: str) -> dict[str, Any]:
    """The new fields, with those of the source's row that still hold."""
    if format == original.format == "spans":
        return character_spans.projected_row(text, original)
    if format == "spans" and original.format == "label-studio":
        return label_studio.projected_task(text, original)
    row = token_tags.to_row(text, original) if format == "hf" else character_spans.to_row(text)
    if original.format == "hf":
        data, stale = original.fields.data, token_tags.stale_keys(original)
        return merged(data, row | ({"text": text.text} if "text" in data else {}), original, stale)
    if original.format == "spans":
        data, text_key, lists = original.fields
        data = {key: value for key, value in data.items() if key not in lists.values()}
        return merged(data, row | {text_key: text.text}, original, character_spans.STALE_KEYS)
    whole = {"id": original.id, "cats": original.cats or original.classes}
    return {key: value for key, value in whole.items() if value} | row
