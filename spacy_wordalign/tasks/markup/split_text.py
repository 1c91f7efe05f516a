"""Cutting a text wherever a tag could stand, which is finer than a tokenizer's words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from ...tokenization import Tokenizer
from ...tokenization.icu import word_offsets
from ...tokenization.markup import REFERENCE
from ...tokenization.scripts import ATTACHING_SCRIPTS, KATAKANA, SOUTHEAST_ASIAN
from ...tokenization.text import Offsets, TokenizedText
from .placeholders import find_placeholders

_CUT = regex.compile(
    r"""
      (?=\p{Lu})(?<=\p{Ll}\p{M}*)                    # "FileOpen", from two elements that touched
    | (?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})
    | (?<=_)|(?=_)
    | (?=\w)(?!\p{M}|\u200d)(?<=[^\w\s]\p{M}*)
    | (?<!\u200d)(?=[^\w\s])(?!\p{Emoji_Modifier}|\p{Regional_Indicator})
    """
    rf"| (?<=[\p{{Latin}}\d])(?=[{ATTACHING_SCRIPTS}])"
    rf"| (?<=[{ATTACHING_SCRIPTS}])(?=[\p{{Latin}}\d])",
    regex.VERBOSE,
)
_APOSTROPHE = regex.compile(r"(?<![\p{L}\p{M}])([\p{L}\p{M}]++)['’](?=([\p{L}\p{M}]+))")
_SOLID = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_DIGIT_EDGE = regex.compile(r"(?<=[\p{L}\p{M}])(?=\p{N})|(?<=\p{N})(?=\p{L})")
# For a tokenizer that does not know the script: each Han character, each run of one kana, and
# ICU's words in the scripts of South-East Asia.
_HAN_OR_KANA = regex.compile(
    r"\p{Han}\p{M}*|\p{Hiragana}[\p{Hiragana}\p{M}]*"
    rf"|ー*+\p{{Katakana}}[{KATAKANA}\p{{M}}]*"
)
_SOUTHEAST_ASIAN_RUN = regex.compile(f"[{SOUTHEAST_ASIAN}]+")


def split_text(text: str, tokenizer: Tokenizer, cuts: Iterable[int] = ()) -> TokenizedText:
    """The text with its words, none of which is white space.

    `cuts` are further places at which a word must end. Only they can divide a placeholder.
    """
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
    for found in (*find_placeholders(text), *REFERENCE.finditer(text)):
        edges.difference_update(range(*found.span()))
        edges.update(found.span())
    edges.update(cuts)
    spans = [(a, b) for a, b in pairwise(sorted(edges)) if not text[a:b].isspace()]
    return TokenizedText(text, spans, tokenizer.lang)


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


def _token_offsets(text: str, tokenizer: Tokenizer) -> Iterator[Offsets]:
    yield from tokenizer.offsets(text)
    if not tokenizer.by_icu and tokenizer.lang not in ("ja", "zh", "ko", "th"):
        yield from (found.span() for found in _HAN_OR_KANA.finditer(text))
        for run in _SOUTHEAST_ASIAN_RUN.finditer(text):
            yield from ((run.start() + a, run.start() + b) for a, b in word_offsets(run[0], "und"))
