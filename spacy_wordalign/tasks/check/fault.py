"""What a check reports."""

from typing import NamedTuple

from ...tokenization.text import Offsets

KINDS = (
    *("omission", "addition", "mistranslation", "unrelated", "negation", "number", "unit"),
    *("untranslated", "language", "repetition", "term", "placeholder", "format"),
)


class Fault(NamedTuple):
    """A finding, with characters in the place of Spans. Either side may be None."""

    kind: str
    source: Offsets | None
    target: Offsets | None
    score: float
    message: str
