"""Cutting a text wherever a tag could stand, which is finer than a tokenizer's words."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

import regex

_CUT = regex.compile(
    r"""
      (?<=\p{Ll}\p{M}*)(?=\p{Lu})                    # "FileOpen", from two elements that touched
    | (?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})
    | (?<=_)|(?=_)
    | (?<=[^\w\s]\p{M}*)(?=\w)(?!\p{M}|\u200d)
    | (?<!\u200d)(?=[^\w\s])(?!\p{Emoji_Modifier}|\p{Regional_Indicator})
    | (?<=[\p{Latin}\d])(?=[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}])
    | (?<=[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}])(?=[\p{Latin}\d])
    """,
    regex.VERBOSE,
)
# For a tokenizer that does not know the script: each Han character, and each run of one kana.
_UNSPACED = regex.compile(r"\p{Han}\p{M}*|[\p{Hiragana}\p{M}]+|[\p{Katakana}ー\p{M}]+")
_HAS_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class Words:
    """The words of `text`, without white space, and their character offsets."""

    def __init__(self, text: str, tokenize: Callable[[str], Any], cuts: Iterable[int] = ()) -> None:
        edges = {0, len(text), *cuts}
        edges.update(found.start() for found in _CUT.finditer(text))
        edges.update(edge for found in regex.finditer(r"\s+", text) for edge in found.span())
        doc = tokenize(text)
        position = 0
        for token in doc:  # searched for, because some tokenizers change white space
            if not token.is_space and (start := text.find(token.text, position)) >= 0:
                position = start + len(token.text)
                edges.update((start, position))
        if doc.lang_ not in ("ja", "zh", "ko"):
            for found in _UNSPACED.finditer(text):
                if _HAS_UNSPACED.match(found[0]):
                    edges.update(found.span())
        spans = [(a, b) for a, b in pairwise(sorted(edges)) if not text[a:b].isspace()]
        self.text = text
        self.starts = [start for start, _ in spans]
        self.ends = [end for _, end in spans]
        self.words = [text[start:end] for start, end in spans]

    def between(self, start: int, end: int) -> range:
        """The words that begin in a range of characters."""
        return range(bisect_left(self.starts, start), bisect_left(self.starts, end))

    def touches(self, k: int) -> bool:
        """Whether word `k` follows the one before it with no space."""
        return 0 < k < len(self.words) and self.ends[k - 1] == self.starts[k]
