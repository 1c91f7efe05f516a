"""Labelled texts as CoNLL and CoNLL-U."""

import re
from collections.abc import Iterator

from ..conll import reading as conll
from ..record import excerpt
from ..source import Source
from .text import ATTRIBUTES, ENTITIES, LabelledText, layer_name

# Other comments, such as `text`, describe the source's words.
_KEPT_COMMENT = re.compile(r"#\s*(sent_id|newdoc|newpar|id)\b")


def read(source: Source, *, labels: bool) -> Iterator[LabelledText]:
    if not labels:
        for words, spaces, place in conll.read_words(source):
            yield LabelledText.from_words(words, spaces, place, "conll")
        return
    for sentence in conll.read(source):
        text = LabelledText.from_words(sentence.words, sentence.spaces, sentence.place, "conll")
        for number, entities in enumerate(sentence.layers):
            text.add_group(layer_name(number), entities)
        text.attributes, text.scheme = sentence.attributes, sentence.scheme
        text.fields = sentence.preamble
        yield text


def render_conll(text: LabelledText, original: LabelledText) -> str:
    """The word, its attributes, and a column of tags for each span group."""
    columns = [_attribute(text, name) for name in ATTRIBUTES if name in text.attributes]
    columns += map(text.tags, text.groups)
    lines = [
        _row(row) for row in zip(text.tokenized.words, *columns, strict=True) if row[0].strip()
    ]
    if any(line.startswith(conll.DOCUMENT_START) for line in _preamble(original)):
        lines.insert(0, _row((conll.DOCUMENT_START, *["O"] * len(columns))) + "\n")
    return "".join(lines) + "\n"


def render_conllu(text: LabelledText, original: LabelledText) -> str:
    """Entities go in the MISC column as `NE=B-PER`, which `spacy convert` reads."""
    if others := {span.group for span in text.spans} - {ENTITIES}:
        raise ValueError(
            f"CoNLL-U has no column for the span group {min(others)!r}; write .conll or .spacy"
        )
    lines = [f"{line}\n" for line in _preamble(original) if _KEPT_COMMENT.match(line)]
    lines.append(f"# text = {' '.join(text.text.split())}\n")
    columns = (_attribute(text, name) for name in ATTRIBUTES)
    spaces = [*text.tokenized.spaces[:-1], True]
    rows = zip(text.tokenized.words, text.tags(ENTITIES), spaces, *columns, strict=True)
    for number, (word, tag, space, *values) in enumerate((r for r in rows if r[0].strip()), 1):
        misc = [f"NE={tag}"] * (tag != "O") + ["SpaceAfter=No"] * (not space)
        lines.append(_row((str(number), word, "_", *values, "_", "_", "_", "|".join(misc) or "_")))
    return "".join(lines) + "\n"


def _preamble(original: LabelledText) -> list[str]:
    return original.fields if original.format == "conll" else []


def _attribute(text: LabelledText, name: str) -> list[str]:
    values = text.attributes.get(name) or [None] * len(text.tokenized)
    return ["_" if value in (None, "") else str(value) for value in values]


def _row(cells: tuple[str, ...]) -> str:
    for cell in cells:
        if re.search(r"[\t\r\n]", cell):
            raise ValueError(f"{excerpt(cell)} holds a tab or a line break; write JSONL or .spacy")
    return "\t".join(cells) + "\n"
