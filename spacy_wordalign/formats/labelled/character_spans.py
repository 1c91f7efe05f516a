"""Rows with a text and its character spans, as Prodigy, doccano and Label Studio export them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...tokenization.text import Offsets, TokenizedText
from ..record import excerpt
from .offsets import Claim, holds_whole_words, locate
from .other_fields import merged, report_left_out
from .text import ENTITIES, LabelledSpan, LabelledText

_SPAN_KEYS = ("spans", "entities", "ents", "label", "labels")
_OFFSET_KEYS = (
    ("start", "end"),
    ("start_offset", "end_offset"),
    ("start_char", "end_char"),
    ("startOffset", "endOffset"),
)
_LABEL_KEYS = ("label", "labels", "type", "entity", "entity_group", "entity_type", "tag")
_TEXT_KEYS = ("text", "word")
_TOKEN_KEYS = ("token_start", "token_end")
_ENDS = ("head", "child")  # of a relation in Prodigy
STALE_KEYS = ("relations", "_input_hash", "_task_hash")
"""Fields that hold for the source alone, unless they are made again."""
_Object = dict[str, Any]


class Row(NamedTuple):
    """`lists` gives the key of each span group."""

    data: _Object
    text_key: str
    lists: dict[str, str]


class SpanReader:
    """A file's first list of spans is its entities, and any other is a group named by its key."""

    def __init__(self) -> None:
        self._main: str | None = None

    def __call__(self, data: _Object, text_key: str, place: str) -> LabelledText:
        text = LabelledText(data[text_key], place, "spans")
        keys = [key for key in _SPAN_KEYS if _has_structures(data.get(key))]
        keys += [key for key in data if key not in keys and _are_spans(key, data, text.text)]
        self._main = self._main or next(iter(keys), None)
        empty = [key for key in _SPAN_KEYS if data.get(key) == []]
        main = self._main if self._main in data else [*keys, *empty, self._main or "spans"][0]
        lists = {ENTITIES: main} | {key: key for key in keys if key not in (main, ENTITIES)}
        text.fields, text.groups = Row(data, text_key, lists), {name: {} for name in lists}

        items = [(name, x) for name, key in lists.items() if key in keys for x in data[key]]
        items += [("", end) for end in _relation_ends(data)]
        claims = [_claim(item, data) for _, item in items]
        found = locate(text.text, claims)
        _refuse_token_indices(data, text.text, claims, found)
        for (group, item), claim, offsets in zip(items, claims, found, strict=True):
            if not group:
                text.anchors[claim[:2]] = offsets
            elif isinstance(item, dict) and item.get("answer") in ("reject", "ignore"):
                report_left_out("some spans", "their answer is reject or ignore")
            else:
                text.spans += [LabelledSpan(*offsets, x, group, item) for x in _labels(item)]
        return text


def to_row(text: LabelledText) -> _Object:
    """For labels that came from another format."""
    row: _Object = {"text": text.text, "spans": []}
    for start, end, label, group, _ in text.spans:
        item = {"start": start, "end": end, "label": label, "text": text.text[start:end]}
        row["spans"].append(item if group == ENTITIES else item | {"group": group})
    return row


def projected_row(text: LabelledText, original: LabelledText) -> _Object:
    """The source's row, with the translation's text, spans, tokens and relations."""
    data, text_key, lists = original.fields
    tokens = _cut_at_spans(text) if _has_structures(data.get("tokens")) else None
    row: _Object = {text_key: text.text}
    if tokens is not None:
        row["tokens"] = [
            {"text": text.text[start:end], "start": start, "end": end, "id": k, "ws": space}
            for k, ((start, end), space) in enumerate(zip(tokens.offsets, tokens.spaces))  # noqa: B905
        ]
    for group, key in lists.items():
        # An item with several labels was read as several spans.
        spans = {id(span.fields): span for span in text.spans if span.group == group}
        if spans or isinstance(data.get(key, []), list):
            row[key] = [_item(x.fields, x[:2], text, original, tokens) for x in spans.values()]
    if _are_relations(data.get("relations")):
        items = (item for key in lists.values() for item in row.get(key, ()))
        ids = [item.get("id") for item in items if isinstance(item, dict)]
        moved = (_relation(x, ids, text, original, tokens) for x in data["relations"])
        row["relations"] = [relation for relation in moved if relation]
    return merged(data, row, original, STALE_KEYS)


def _has_structures(value: Any) -> bool:
    """`label` may also hold the classes of the whole text."""
    return isinstance(value, list) and any(isinstance(item, list | dict) for item in value)


def _are_spans(key: str, data: _Object, text: str) -> bool:
    """Under an unknown key, numbers are characters only if they are quoted or hold whole words."""
    if key in ("tokens", "words") or not _has_structures(data[key]):
        return False
    try:
        claims = [_claim(item, data) for item in data[key]]
        found = locate(text, claims)
    except ValueError:
        return False
    return all(
        isinstance(claim.quoted, str) or (_labels(item) != [""] and holds_whole_words(text, *at))
        for item, claim, at in zip(data[key], claims, found, strict=True)
    )


def _refuse_token_indices(
    data: _Object, text: str, claims: list[Claim], found: list[Offsets]
) -> None:
    tokens = data.get("tokens")
    if isinstance(tokens, list) and all(end <= len(tokens) for _, end in found):
        for claim, (start, end) in zip(claims, found, strict=True):
            if claim[2:] == (None, None) and not holds_whole_words(text, start, end):
                raise ValueError(
                    f"the span {start} to {end} seems to count tokens: as characters, it is "
                    f'{excerpt(text[start:end])}. Give character offsets, with each span\'s "text"'
                )


def _offset_keys(item: Mapping[str, Any]) -> tuple[str, str]:
    return next((keys for keys in _OFFSET_KEYS if keys[0] in item), _OFFSET_KEYS[0])


def _claim(item: Any, data: _Object) -> Claim:
    if isinstance(item, list) and len(item) >= 2:
        return Claim(item[0], item[1])
    if not isinstance(item, dict):
        raise ValueError(
            f"a span is [start, end, label] or an object with those keys, not {excerpt(str(item))}"
        )
    try:
        covered = data["tokens"][item["token_start"] : item["token_end"] + 1]
        tokens = "".join(word for token in covered for word in token["text"].split())
    except (KeyError, TypeError, AttributeError):
        tokens = None
    start, end = map(item.get, _offset_keys(item))
    return Claim(start, end, item.get("text"), tokens)


def _labels(item: Any) -> list[str]:
    given = item[2:3] if isinstance(item, list) else [item[k] for k in _LABEL_KEYS if k in item]
    label = next((label for label in given if label not in (None, [])), "")
    return [str(name).strip() for name in (label if isinstance(label, list) else [label])]


def _are_relations(value: Any) -> bool:
    """Prodigy's relations hold their two spans, and doccano's name them by id."""
    return isinstance(value, list) and all(
        isinstance(x, dict)
        and ({"from_id", "to_id"} <= x.keys() or all(x.get(f"{end}_span") for end in _ENDS))
        for x in value
    )


def _relation_ends(data: _Object) -> list[Any]:
    relations = data["relations"] if _are_relations(data.get("relations")) else ()
    return [x[f"{end}_span"] for x in relations if "from_id" not in x for end in _ENDS]


def _relation(
    item: _Object,
    ids: list[Any],
    text: LabelledText,
    original: LabelledText,
    tokens: TokenizedText | None,
) -> _Object | None:
    if "from_id" in item:
        new = {key: item[key] for key in ("from_id", "to_id")}
        is_placed = all(value in ids for value in new.values())
    else:
        new = {}
        places = {end: text.anchors.get(_claim(item[f"{end}_span"], {})[:2]) for end in _ENDS}
        is_placed = all(places.values())
        for end, offsets in places.items():
            if offsets:
                new[f"{end}_span"] = _item(item[f"{end}_span"], offsets, text, original, tokens)
                new |= {end: tokens.run(*offsets)[-1]} if tokens else {}
    if not is_placed:
        report_left_out("some relations", "a span of theirs has no place in the translation")
    return merged(item, new, original) if is_placed else None


def _cut_at_spans(text: LabelledText) -> TokenizedText:
    """Prodigy wants each span to start and end where a token does."""
    edges = {k for span in (*text.spans, *text.anchors.values()) for k in span[:2]}
    offsets: list[Offsets] = []
    for start, end in text.tokenized.offsets:
        inner = [k for k in range(start + 1, end) if k in edges]
        offsets += zip([start, *inner], [*inner, end], strict=True)
    return TokenizedText(text.text, offsets)


def _item(
    item: Any,
    offsets: Any,
    text: LabelledText,
    original: LabelledText,
    tokens: TokenizedText | None,
) -> Any:
    """The span in the shape that it was read in."""
    start, end = offsets
    if isinstance(item, list):
        quoted = original.text[item[0] : item[1]] if type(item[0]) is type(item[1]) is int else None
        extras = [text.text[start:end] if x == quoted else x for x in item[3:]]
        return [start, end, *item[2:3], *extras]
    new: _Object = dict(zip(_offset_keys(item), offsets, strict=True))
    new |= {key: text.text[start:end] for key in _TEXT_KEYS if key in item}
    new |= {key: item[key] for key in _LABEL_KEYS if key in item}
    if tokens:
        run = tokens.run(start, end)
        new |= zip(_TOKEN_KEYS, (run[0], run[-1]), strict=True)
    return merged(item, new, original)
