"""Character offsets as annotation tools count them.

Python counts code points. JavaScript counts UTF-16 units, in which an emoji is two, and a tool that
runs in a browser may save either. So the spans themselves have to show which a row has.
"""

import warnings
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import regex

from ...errors import InputWarning
from ...tokenization.scripts import ATTACHING_SCRIPTS
from ...tokenization.text import Offsets
from ..record import excerpt

_INSIDE_A_WORD = regex.compile(rf"[\w--[{ATTACHING_SCRIPTS}]]{{2}}", regex.VERSION1)
_LAST_SINGLE_UNIT = "\uffff"


class Claim(NamedTuple):
    """A span as a file gives it. `quoted` is its text, and `tokens` is its tokens run together."""

    start: Any
    end: Any
    quoted: Any = None
    tokens: str | None = None


def whole_number(value: Any) -> Any:
    """Data frames turn 1 into 1.0 or "1". Any other value is returned as it is."""
    is_whole = (
        value.isdecimal() if isinstance(value, str) else type(value) is float and value.is_integer()
    )
    return int(value) if is_whole else value


def locate(text: str, claims: Sequence[Claim]) -> list[Offsets]:
    """Each claim in code points. They count UTF-16 units if they fit the text only that way."""
    claims = [x._replace(start=whole_number(x.start), end=whole_number(x.end)) for x in claims]
    if max(text, default="") > _LAST_SINGLE_UNIT:
        units = accumulate((1 + (x > _LAST_SINGLE_UNIT) for x in text), initial=0)
        index = {str(unit): k for k, unit in enumerate(units)}
        other = [x._replace(start=index.get(str(x[0])), end=index.get(str(x[1]))) for x in claims]
        if _fit(text, other) > _fit(text, claims):
            claims = other
            message = "some offsets count an emoji as two characters, and are read as UTF-16 units"
            warnings.warn(message, InputWarning, stacklevel=2)
    for claim in claims:
        if fault := _fault(text, claim):
            raise ValueError(fault)
    return [(claim.start, claim.end) for claim in claims]


def holds_whole_words(text: str, start: int, end: int) -> bool:
    cuts = (k and _INSIDE_A_WORD.match(text, k - 1) for k in (start, end))
    return not (any(cuts) or text[start].isspace() or text[end - 1].isspace())


def _fit(text: str, claims: Sequence[Claim]) -> tuple[bool, ...]:
    """What speaks for a reading, with the strongest evidence first."""
    if any(_fault(text, claim) for claim in claims):
        return ()
    return (
        all(x.tokens in (None, "".join(text[x.start : x.end].split())) for x in claims),
        all(holds_whole_words(text, x.start, x.end) for x in claims),
    )


def _fault(text: str, claim: Claim) -> str | None:
    start, end, quoted, _ = claim
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        return f"{start!r} to {end!r} is not a span of a text of {len(text)} characters"
    found = text[start:end]
    as_label_studio_quotes = found.replace("\n", "\\n").replace("\r", "\\n")
    if isinstance(quoted, str) and quoted not in (found, as_label_studio_quotes):
        return (
            f"characters {start} to {end} are {excerpt(found)}, not {excerpt(quoted)}; "
            "offsets count Unicode code points from 0, and the end is not included"
        )
    return None
