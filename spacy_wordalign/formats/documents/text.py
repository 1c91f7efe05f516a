"""What every reader of documents gives."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from ..record import split_words

MAX_BYTES = 50_000_000
"""The most text and markup in one document, once it is unpacked."""


class Cue(NamedTuple):
    """Where a subtitle starts in the text, and when it is shown, as `HH:MM:SS.mmm`."""

    offset: int
    start: str
    end: str


class DocumentText(NamedTuple):
    """`plain` means a text file, whose lines may be sentences. Only subtitles have `cues`."""

    text: str
    plain: bool = False
    cues: Sequence[Cue] = ()

    @classmethod
    def of(cls, paragraphs: Iterable[str]) -> Self:
        """The text as a plain file would have it, with a blank line after each paragraph."""
        tidy = ("\n".join(filter(None, map(one_line, x.split("\n")))) for x in paragraphs)
        return cls("\n\n".join(filter(None, tidy)))

    def times(self, start: int, end: int) -> tuple[str, str]:
        """When the first cue of these characters appears, and when the last one goes."""
        first, last = (
            self.cues[bisect_right(self.cues, offset, key=lambda cue: cue.offset) - 1]
            for offset in (start, end - 1)
        )
        return first.start, last.end


def one_line(text: str) -> str:
    """Single spaces for blanks, and no soft hyphens, which only say where a line may break."""
    return " ".join(split_words(text.replace("\xad", ""))).strip()
