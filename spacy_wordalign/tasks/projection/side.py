"""One text of a pair with its tokens, whether it came from a Doc or from a file."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc

Offsets = tuple[int, int]


class Side:
    def __init__(self, text: str, tokens: Sequence[Offsets]) -> None:
        self.text = text
        self.starts = [start for start, _ in tokens]
        self.ends = [end for _, end in tokens]
        self.words = [text[start:end] for start, end in tokens]

    @classmethod
    def of(cls, doc: Doc) -> Side:
        return cls(doc.text, [(token.idx, token.idx + len(token)) for token in doc])

    def run(self, start: int, end: int) -> range:
        """The tokens that share a character with `text[start:end]`."""
        if start >= end:
            return range(0)
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def offsets(self, run: range) -> Offsets:
        return self.starts[run[0]], self.ends[run[-1]]

    def text_of(self, run: range) -> str:
        return self.text[slice(*self.offsets(run))]

    def space_before(self, k: int) -> bool:
        return k > 0 and self.ends[k - 1] < self.starts[k]

    def find(self, words: Sequence[str], within: range) -> Iterator[range]:
        """The runs that spell `words`, however those are cut into tokens."""
        wanted, part = "".join(words), self.words[within.start : within.stop]
        cuts = {at: k for k, at in enumerate(accumulate(map(len, part), initial=0), within.start)}
        text = "".join(part)
        at = text.find(wanted)
        while at >= 0:
            if at in cuts and at + len(wanted) in cuts:
                yield range(cuts[at], cuts[at + len(wanted)])
            at = text.find(wanted, at + 1)

    def trimmed(self, start: int, end: int) -> Offsets:
        """The offsets without the whitespace at their edges."""
        part = self.text[start:end]
        start += len(part) - len(part.lstrip())
        return start, start + len(part.strip())
