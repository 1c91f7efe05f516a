"""Users' words in SVG: escaping and width."""

import re
import unicodedata
from html import escape

FONT_SIZE = 15
# Controls, direction overrides, and what XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(word: str) -> str:
    """The word, with a symbol for anything that would leave no mark."""
    if all(c.isspace() or unicodedata.category(c) == "Cf" for c in word):
        return "↵" if "\n" in word else "␣"
    return _UNPRINTABLE.sub("\ufffd", word)


def escaped(word: str) -> str:
    return escape(visible(word))


def width(word: str) -> float:
    """A generous estimate in pixels, since the reader's fonts are unknown."""
    return FONT_SIZE * sum(map(_ems, visible(word)))


def _ems(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0.0
    if category == "So":
        return 1.25
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%—…жшщюфыЖШЩЮФЫМ":
        return 1.0
    if character in "fijlrtI.,:;!'|()- ":
        return 0.38
    return 0.78 if category == "Lu" or character >= "\u0900" else 0.63
