"""Labelled texts as CoNLL and CoNLL-U."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..conll import reading as conll
from ..record import excerpt
from ..source import Source
from .other_fields import report_left_out
from .text import ATTRIBUTES, ENTITIES, LabelledText, layer_name

_COMMENT = re.compile(r"#\s*([^=]*?)\s*(?:=\s*(.*?)\s*)?$")
_PLACE_KEY = re.compile(r"(sent_id|newdoc|newpar|id)\b")
# These comments spell the sentence, or describe its file. Others, such as `intent`, are labels.
_WORDING_KEY = re.compile(r"text|translit|sentence|orig|tok|global\.", re.IGNORECASE)
_POSITIONS = re.compile(r"(?<![\w:-])\d{1,3}\s?[-:,]\s?\d{1,3}(?!\d)")


def read(source: Source, *, labels: bool) -> Iterator[LabelledText]:
    sentences = conll.read(source) if labels else conll.read_words(source)
    for sentence in sentences:
        text = LabelledText.from_words(sentence.words, sentence.spaces, sentence.place, "conll")
        comments = dict(map(_parsed, sentence.preamble))
        text.id = comments.get("sent_id") or comments.get("id")
        text.fields, text.sentences = sentence, [0]
        if isinstance(sentence, conll.Sentence):
            for number, entities in enumerate(sentence.layers):
                text.add_group(layer_name(number), entities)
            text.attributes, text.scheme = sentence.attributes, sentence.scheme
        yield text


def render_conll(text: LabelledText, original: LabelledText) -> str:
    """The word, its attributes, and a column of tags for each span group."""
    columns = [_attribute(text, name) for name in ATTRIBUTES if name in text.attributes]
    columns += map(text.tags, text.groups)
    lines = [f"{line}\n" for line in _label_comments(original)]
    lines += [_row(x) for x in zip(text.tokenized.words, *columns, strict=True) if x[0].strip()]
    if any(line.startswith(conll.DOCUMENT_START) for line in _preamble(original)):
        lines.insert(0, _row((conll.DOCUMENT_START, *["O"] * len(columns))) + "\n")
    return "".join(lines) + "\n"


def render_conllu(text: LabelledText, original: LabelledText) -> str:
    """A block for each tree. Entities go in MISC as `NE=B-PER`, which `spacy convert` reads."""
    if others := {span.group for span in text.spans} - {ENTITIES}:
        raise ValueError(
            f"CoNLL-U has no column for the span group {min(others)!r}; write .conll or .spacy"
        )
    words, comments = text.tokenized.words, _comments(text, original)
    starts = text.sentences if text.sentences and "head" in text.attributes else [0]
    tags, spaces = text.tags(ENTITIES), [*text.tokenized.spaces[:-1], True]
    multiwords = {x.words[0]: x for x in (text.fields.multiwords if text.format == "conll" else ())}
    inside = {k for token in multiwords.values() for k in token.words}
    columns = [_attribute(text, name) for name in ("pos", "tag", "morph", "head", "dep")]
    lines = []
    for count, (start, stop) in enumerate(pairwise([*starts, len(words)]), 1):
        visible = [k for k in range(start, stop) if words[k].strip()]
        numbers = {str(k + 1): str(number) for number, k in enumerate(visible, 1)}
        rows, surface = [], []
        for number, k in enumerate(visible, 1):
            token = multiwords.get(k, conll.Multiword(range(k, k + 1), words[k]))
            after = token.words.stop
            is_joined = not spaces[after - 1] and bool(words[after].strip())
            spacing = ["SpaceAfter=No"] * is_joined
            if k in multiwords or k not in inside:
                surface.append(token.form + " " * (not is_joined))
            if k in multiwords:
                ids = f"{number}-{number + len(token.words) - 1}"
                rows.append(_row((ids, token.form, *"_" * 7, "".join(spacing) or "_")))
            pos, tag, morph, head, dep = (column[k] for column in columns)
            head, dep = numbers.get(head, head), "root" if head == "0" else dep
            misc = "|".join([f"NE={tags[k]}"] * (tags[k] != "O") + spacing * (k not in inside))
            rows.append(
                _row((str(number), words[k], "_", pos, tag, morph, head, dep, "_", misc or "_"))
            )
        own = comments if len(starts) == 1 else _for_part(comments, count)
        lines += [f"{line}\n" for line in own.values()]
        lines += [f"# text = {''.join(surface).strip()}\n"] * ("text" not in own) + rows + ["\n"]
    return "".join(lines)


def _comments(text: LabelledText, original: LabelledText) -> dict[str, str]:
    """By their keys: the source's ids and labels, and then the translation's own comments."""
    lines = [line for line in _preamble(original) if _PLACE_KEY.match(_parsed(line)[0])]
    if original.format != "conll" and original.id:
        lines.append(f"# sent_id = {' '.join(original.id.split())}")
    if cats := original.cats or original.classes:
        lines.append(f"# cats = {json.dumps(cats, ensure_ascii=False)}")
    lines += _label_comments(original)
    lines += [x for x in _preamble(text) if x.startswith("#") and "global.columns" not in x]
    comments: dict[str, str] = {}
    for line in lines:
        comments.setdefault(_parsed(line)[0], line)
    return comments


def _for_part(comments: dict[str, str], count: int) -> dict[str, str]:
    """The comments of one of a text's several sentences."""
    kept = {key: x for key, x in comments.items() if count == 1 or not key.startswith("new")}
    return kept | ({"sent_id": f"{kept['sent_id']}-{count}"} if "sent_id" in kept else {})


def _label_comments(original: LabelledText) -> list[str]:
    kept = []
    for line in _preamble(original):
        key, value = _parsed(line)
        if value and not (_PLACE_KEY.match(key) or _WORDING_KEY.search(key)):
            if _POSITIONS.search(value):
                report_left_out(f"# {key}")
            else:
                kept.append(line)
    return kept


def _parsed(comment: str) -> tuple[str, str | None]:
    match = _COMMENT.match(comment)
    return (match[1], match[2]) if match else ("", None)


def _preamble(text: LabelledText) -> Sequence[str]:
    return text.fields.preamble if text.format == "conll" else ()


def _attribute(text: LabelledText, name: str) -> list[str]:
    values = text.attributes.get(name) or [None] * len(text.tokenized)
    return ["_" if value in (None, "") else str(value) for value in values]


def _row(cells: tuple[str, ...]) -> str:
    for cell in cells:
        if re.search(r"[\t\r\n]", cell):
            raise ValueError(f"{excerpt(cell)} holds a tab or a line break; write JSONL or .spacy")
    return "\t".join(cells) + "\n"
