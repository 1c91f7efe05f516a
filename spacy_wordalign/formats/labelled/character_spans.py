"""Rows with a text and its character spans, as Prodigy, doccano and spaCy's examples have them."""

from collections.abc import Mapping
from typing import Any

from ..record import excerpt
from .text import ENTITIES, LabelledSpan, LabelledText

_SPAN_KEYS = ("spans", "entities", "ents", "label", "labels")
_OFFSET_KEYS = (("start", "end"), ("start_offset", "end_offset"), ("start_char", "end_char"))
_LABEL_KEYS = ("label", "type", "entity", "entity_group", "tag")
_TEXT_KEYS = ("text", "word")
_TOKEN_KEYS = ("token_start", "token_end")


def from_row(data: dict[str, Any], place: str, *, labels: bool) -> LabelledText:
    if not isinstance(data["text"], str):
        raise ValueError('"text" must be a string')
    text = LabelledText(data["text"], place, "spans", groups={ENTITIES: {}}, fields=data)
    if labels:
        text.spans = [_span(item, text.text) for item in data.get(_key(data)) or ()]
    return text


def to_row(text: LabelledText, original: LabelledText) -> dict[str, Any]:
    if original.format == "spans":
        return {"text": text.text, _key(original.fields): [_item(s, text.text) for s in text.spans]}
    row: dict[str, Any] = {"text": text.text, "spans": []}
    for start, end, label, group, _ in text.spans:
        item = {"start": start, "end": end, "label": label, "text": text.text[start:end]}
        row["spans"].append(item if group == ENTITIES else item | {"group": group})
    return row


def stale_keys(original: LabelledText) -> set[str]:
    """The keys that describe the source's text."""
    return {_key(original.fields), "tokens", "relations", "_input_hash", "_task_hash"}


def whole_number(value: Any) -> Any:
    """Data frames turn 1 into 1.0 or "1". Any other value is returned as it is."""
    is_whole = (
        value.isdecimal() if isinstance(value, str) else type(value) is float and value.is_integer()
    )
    return int(value) if is_whole else value


def check_offsets(text: str, start: Any, end: Any, quoted: Any) -> None:
    """Raise unless the offsets are a span of `text`, and hold `quoted` if that is a string."""
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        raise ValueError(f"{start!r} to {end!r} is not a span of a text of {len(text)} characters")
    if isinstance(quoted, str) and text[start:end] != quoted:
        raise ValueError(
            f"characters {start} to {end} are {excerpt(text[start:end])}, not {excerpt(quoted)}; "
            "offsets count Unicode code points from 0, and the end is not included"
        )


def _key(data: Mapping[str, Any]) -> str:
    """The key of the spans. `label` may also hold the class of the whole text."""
    lists = [key for key in _SPAN_KEYS if isinstance(data.get(key), list)]
    filled = [key for key in lists if any(isinstance(item, list | dict) for item in data[key])]
    return (filled or [key for key in lists if not data[key]] or ["spans"])[0]


def _offset_keys(item: Mapping[str, Any]) -> tuple[str, str]:
    return next((keys for keys in _OFFSET_KEYS if keys[0] in item), _OFFSET_KEYS[0])


def _span(item: Any, text: str) -> LabelledSpan:
    if isinstance(item, list) and len(item) >= 2:
        start, end, label, quoted = item[0], item[1], item[2] if item[2:] else "", None
    elif isinstance(item, dict):
        start, end = map(item.get, _offset_keys(item))
        label = next((item[key] for key in _LABEL_KEYS if key in item), "")
        quoted = item.get("text")
    else:
        raise ValueError(
            f"a span is [start, end, label] or an object with those keys, not {excerpt(str(item))}"
        )
    start, end = whole_number(start), whole_number(end)
    check_offsets(text, start, end, quoted)
    return LabelledSpan(start, end, str(label), fields=item)


def _item(span: LabelledSpan, text: str) -> Any:
    """The span in the shape that it was read in."""
    if isinstance(span.fields, list):
        return [span.start, span.end, *span.fields[2:]]
    item = {key: value for key, value in span.fields.items() if key not in _TOKEN_KEYS}
    item.update(zip(_offset_keys(item), (span.start, span.end), strict=True))
    return item | {key: text[span.start : span.end] for key in _TEXT_KEYS if key in item}
