"""A text together with the way in which each of its characters is written."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple, Self

Insertion = tuple[int, str]
"""An offset in a text, and what is to be written there."""


class Spelling(NamedTuple):
    """`offsets` has the place in `written` of each offset in `text`, the end included."""

    written: str
    text: str
    offsets: list[int]

    @classmethod
    def of(cls, pieces: Iterable[tuple[str, str]]) -> Self:
        """From pieces as they are written, each with the text that it stands for.

        Nothing is ever inserted into a piece, or after one that stands for no text.
        """
        pieces = list(pieces)
        offsets = [0]
        ends = accumulate(len(written) for written, _ in pieces)
        for (_, text), end in zip(pieces, ends, strict=True):
            offsets += [end] * len(text)
        return cls("".join(piece[0] for piece in pieces), "".join(p[1] for p in pieces), offsets)

    @classmethod
    def read(cls, written: str, piece: re.Pattern[str], decode: Callable[[str], str]) -> Self:
        """`piece` must match every character."""
        return cls.of((found[0], decode(found[0])) for found in piece.finditer(written))

    def inserted(self, insertions: Iterable[Insertion]) -> str:
        return inserted(self.written, ((self.offsets[k], new) for k, new in insertions))


def inserted(text: str, insertions: Iterable[Insertion], quote: Callable[[str], str] = str) -> str:
    """The insertions are in order. `quote` escapes the text between them."""
    pieces, position = [], 0
    for offset, new in insertions:
        pieces += [quote(text[position:offset]), new]
        position = offset
    return "".join([*pieces, quote(text[position:])])
