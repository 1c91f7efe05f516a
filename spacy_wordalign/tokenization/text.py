"""A text with its tokens, whether it came from a Doc, a file or a tokenizer."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from spacy.tokens import Doc

Offsets = tuple[int, int]
"""A start and an exclusive end in code points, which is how Python indexes a string."""


@dataclass
class TokenizedText:
    """`offsets` has each token's characters, in order and with no overlap.

    A run is a range of token indices. The length is the number of tokens.
    """

    text: str
    offsets: Sequence[Offsets]
    lang: str | None = None

    @classmethod
    def from_doc(cls, doc: "Doc") -> Self:
        return cls(doc.text, [(x.idx, x.idx + len(x)) for x in doc], doc.lang_ or None)

    @classmethod
    def from_words(cls, words: Sequence[str], text: str | None, lang: str | None = None) -> Self:
        """Find the words in the text that they were cut from. With no text, spaces join them."""
        if text is None:
            return cls.joined(words, None, lang)
        offsets, end = [], 0
        for word in words:
            if (start := text.find(word, end)) < 0:
                raise ValueError(f"the token {word!r} is not in the text of its sentence")
            end = start + len(word)
            offsets.append((start, end))
        return cls(text, offsets, lang)

    @classmethod
    def joined(
        cls, words: Sequence[str], spaces: Sequence[bool] | None, lang: str | None = None
    ) -> Self:
        """`spaces` says which words a space follows; None means all. The last word gets none."""
        parts, offsets, start = [], [], 0
        for k, word in enumerate(words):
            parts.append(word + " " * (k + 1 < len(words) and (spaces is None or spaces[k])))
            offsets.append((start, start + len(word)))
            start += len(parts[-1])
        return cls("".join(parts), offsets, lang)

    def __len__(self) -> int:
        return len(self.offsets)

    @cached_property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.offsets]

    @cached_property
    def starts(self) -> list[int]:
        return [start for start, _ in self.offsets]

    @cached_property
    def ends(self) -> list[int]:
        return [end for _, end in self.offsets]

    @property
    def spaces(self) -> list[bool]:
        """Whether anything lies between each token and the next, or the end of the text."""
        following = [*self.starts[1:], len(self.text)]
        return [end < start for end, start in zip(self.ends, following, strict=False)]

    def gap_before(self, k: int) -> int | None:
        """How many characters part token `k` from the one before it; None at either end."""
        return self.starts[k] - self.ends[k - 1] if 0 < k < len(self) else None

    def run(self, start: int, end: int) -> range:
        """The tokens that share a character with `text[start:end]`."""
        stop = bisect_left(self.starts, end)
        return range(bisect_right(self.ends, start) if start < end else stop, stop)

    def offsets_of(self, run: range) -> Offsets:
        """The characters of a run that is not empty."""
        return self.offsets[run[0]][0], self.offsets[run[-1]][1]

    def text_of(self, run: range) -> str:
        return self.text[slice(*self.offsets_of(run))] if run else ""

    def trimmed(self, start: int, end: int) -> Offsets:
        """The offsets without the whitespace at their edges."""
        part = self.text[start:end]
        start += len(part) - len(part.lstrip())
        return start, start + len(part.strip())
