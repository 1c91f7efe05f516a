"""Which of a row's other fields still hold for its translation."""

import re
import warnings
from collections.abc import Collection, Mapping
from typing import Any

from ...errors import InputWarning
from .offsets import whole_number
from .text import LabelledText

# As a word of a field's name, each of these says that its numbers count characters or tokens.
_COUNTING = re.compile(
    r"(?<![a-z])(start|end|begin|stop|from|to|offset|span|range|loc|pos|position|head|tail|child"
    r"|len|length|char|character|tok|token|word|indices|input_id|mask)s?(?![a-z])"
    r"|[a-z]_(idx|index)"
)
_ROW_NUMBER = re.compile(r"(row|doc|document|sent|sentence|line|page|example|class|label)_i\w+")
_CLASSES = ("cats", "accept", "options", "choices", "label")


def report_left_out(name: str, why: str = "it describes the source's text") -> None:
    warnings.warn(f"left out {name}: {why}", InputWarning, stacklevel=2)


def merged(
    data: Mapping[str, Any], new: dict[str, Any], source: LabelledText, stale: Collection[str] = ()
) -> dict[str, Any]:
    """The `new` fields and those of `data` that still hold, in the order of `data`."""
    kept = _still_true({k: v for k, v in data.items() if k not in new}, source, stale) | new
    return {key: kept[key] for key in data if key in kept} | new


def _still_true(
    data: Mapping[str, Any], source: LabelledText, stale: Collection[str] = (), path: str = ""
) -> dict[str, Any]:
    """The fields that are not `stale` and count nothing in the source. The rest are reported."""
    kept = {}
    for key, value in data.items():
        if key not in stale and isinstance(value, dict):
            kept[key] = _still_true(value, source, path=f"{path}{key}.")
        elif key in stale or _counts(key, value, source):
            report_left_out(path + key)
        else:
            kept[key] = value
    return kept


def _counts(key: str, value: Any, source: LabelledText) -> bool:
    """Whether the value holds positions in the source, its tokens, or a value for each of those."""
    if isinstance(value, dict):
        return any(_counts(*item, source) for item in value.items())
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower()
    is_named = bool(_COUNTING.search(name)) and not _ROW_NUMBER.fullmatch(name)
    if not isinstance(value, list):
        # A date or a time may be called "start" too. Offsets in bytes can pass the text's length.
        number = whole_number(value)
        return is_named and type(number) is int and number <= len(source.text.encode())
    lengths = {len(source.tokenized), len(source.text.split()), len(source.text)}
    if source.format != "hf":  # a short list beside a short text is more likely its topics
        lengths -= {1, 2}
    if value and key not in _CLASSES and (is_named or len(value) in lengths):
        return True
    rows = (item for item in value if isinstance(item, list))
    return any(type(whole_number(x)) is int for row in rows for x in row) or any(
        _counts(key, item, source) for item in value
    )
