"""Cutting a text wherever a tag could stand, which is finer than a tokenizer's words."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from ...tokenization import Tokenizer
from ...tokenization.icu import word_offsets
from .placeholders import find_placeholders

_CUT = regex.compile(
    r"""
      (?=\p{Lu})(?<=\p{Ll}\p{M}*)                    # "FileOpen", from two elements that touched
    | (?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})
    | (?<=_)|(?=_)
    | (?=\w)(?!\p{M}|\u200d)(?<=[^\w\s]\p{M}*)
    | (?<!\u200d)(?=[^\w\s])(?!\p{Emoji_Modifier}|\p{Regional_Indicator})
    | (?<=[\p{Latin}\d])(?=[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}])
    | (?<=[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}])(?=[\p{Latin}\d])
    """,
    regex.VERBOSE,
)
_APOSTROPHE = regex.compile(r"(?<![\p{L}\p{M}])([\p{L}\p{M}]++)['’](?=([\p{L}\p{M}]+))")
_REFERENCE = regex.compile(r"&#?\w+;")
_SOLID = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_DIGIT_EDGE = regex.compile(r"(?<=[\p{L}\p{M}])(?=\p{N})|(?<=\p{N})(?=\p{L})")
# For a tokenizer that does not know the script: each Han character, each run of one kana, and
# ICU's words in the scripts of South-East Asia.
_HAN_OR_KANA = regex.compile(
    r"\p{Han}\p{M}*|\p{Hiragana}[\p{Hiragana}\p{M}]*|ー*+\p{Katakana}[\p{Katakana}ー\p{M}]*"
)
_SOUTH_EAST_ASIAN = regex.compile(r"\p{Line_Break=Complex_Context}+")


class SplitText:
    """A text, its words without white space, and their character offsets.

    `cuts` are further places at which a word must end. Only they can divide a placeholder.
    """

    def __init__(self, text: str, tokenizer: Tokenizer, cuts: Iterable[int] = ()) -> None:
        tokens = {edge for span in _token_offsets(text, tokenizer) for edge in span}
        edges = {0, len(text), *tokens, *(found.start() for found in _CUT.finditer(text))}
        for found in _APOSTROPHE.finditer(text):
            # It stays with one side: the tokenizer's choice, or else the shorter, as in "d'outils".
            before, after = found.end() - 1, found.end()
            if (before in tokens) != (after in tokens):
                edges.discard(after if before in tokens else before)
            else:
                edges.discard(before if len(found[1]) <= len(found[2]) else after)
        edges.update(edge for found in regex.finditer(r"\s+", text) for edge in found.span())
        for found in (*find_placeholders(text), *_REFERENCE.finditer(text)):
            edges.difference_update(range(*found.span()))
            edges.update(found.span())
        edges.update(cuts)
        spans = [(a, b) for a, b in pairwise(sorted(edges)) if not text[a:b].isspace()]
        self.text = text
        self.starts = [start for start, _ in spans]
        self.ends = [end for _, end in spans]
        self.words = [text[start:end] for start, end in spans]

    def between(self, start: int, end: int) -> range:
        """The words that begin in a range of characters."""
        return range(bisect_left(self.starts, start), bisect_left(self.starts, end))

    def spaces_before(self, k: int) -> int | None:
        """How much white space parts word `k` from the one before it; None at either end."""
        return self.starts[k] - self.ends[k - 1] if 0 < k < len(self.words) else None


def matching_cuts(source: str, cuts: set[int], target: str) -> Iterator[int]:
    """Where to divide target words, given tags inside source words, as in `CO<sub>2</sub>`.

    A copy of such a word is divided as the word was. If a tag parts a digit from a letter, as a
    footnote's does, then digits and letters are parted throughout.
    """
    inside: defaultdict[str, set[int]] = defaultdict(set)
    for word in _SOLID.finditer(source):
        for cut in cuts.intersection(range(word.start() + 1, word.end())):
            inside[word[0]].add(cut - word.start())
    for word in _SOLID.finditer(target):
        yield from (word.start() + cut for cut in inside.get(word[0], ()))
    if any(_DIGIT_EDGE.match(source, cut) for cut in cuts):
        kept = {k for found in find_placeholders(target) for k in range(*found.span())}
        yield from (e.start() for e in _DIGIT_EDGE.finditer(target) if e.start() not in kept)


def _token_offsets(text: str, tokenizer: Tokenizer) -> Iterator[tuple[int, int]]:
    yield from tokenizer.offsets(text)
    if not tokenizer.by_icu and tokenizer.lang not in ("ja", "zh", "ko", "th"):
        yield from (found.span() for found in _HAN_OR_KANA.finditer(text))
        for run in _SOUTH_EAST_ASIAN.finditer(text):
            yield from ((run.start() + a, run.start() + b) for a, b in word_offsets(run[0], "und"))
