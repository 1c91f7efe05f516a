"""Cutting a list of tokens into sentences, and what is too long for a sentence into parts."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from ..pairs import Side

_LONGEST_SENTENCE = 100
_INNER_STOP = regex.compile(r"\p{Sentence_Terminal}\p{P}* (?=\P{P})|\p{Sentence_Terminal} \p{P}")
_ENDING = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}…]+")
_QUOTE = regex.compile(r"[\p{Quotation_Mark}--’]|''|``", regex.VERSION1)


class Segment(NamedTuple):
    """Word indices, and whether the cut after them may fall inside a sentence."""

    words: range
    broken: bool


def most_sentences(side: Side) -> int:
    """A quick upper bound on the number of sentences. A blank token may be a line break."""
    blanks = side.positions[-1] - side.positions[0] + 1 - len(side)
    return 1 + blanks + len(_INNER_STOP.findall(" ".join(side.words)))


def split_sentences(side: Side, tokens: Sequence[str], starts: Iterable[int] | None) -> list[range]:
    """Runs of words that cover the side. `starts` counts tokens; without it, ICU finds them."""
    starts = _sentence_starts(tokens) if starts is None else starts
    cuts = {0, len(side), *(bisect_left(side.positions, start) for start in starts)}
    return [range(*ends) for ends in pairwise(sorted(cuts))]


def split_segments(
    side: Side, sentences: Iterable[range], max_pieces: int, part_words: int, *, whole: bool = True
) -> list[Segment]:
    """Segments within `max_pieces`, unless they are single words.

    A sentence that is too long becomes parts of at most `part_words`. So does every sentence
    unless `whole` is set, and then no cut is taken for the end of one.
    """
    segments = []
    for words in sentences:
        limit = _LONGEST_SENTENCE if whole and len(words) <= _LONGEST_SENTENCE else part_words
        parts = _halve(side, words, limit, max_pieces)
        segments += [Segment(part, part.stop < words.stop or not whole) for part in parts]
    return segments


def _halve(side: Side, words: range, max_words: int, max_pieces: int) -> list[range]:
    """Cut near the middle, after punctuation if there is any, until every part is short enough."""
    if len(words) == 1 or (
        len(words) <= max_words and sum(len(side.pieces[i]) for i in words) <= max_pieces
    ):
        return [words]
    middle = words[len(words) // 2]
    central = words[len(words) // 3 + 1 : 2 * len(words) // 3]
    pauses = [i for i in central if _ENDING.match(side.words[i - 1][-1])]
    cut = min(pauses, key=lambda i: abs(i - middle), default=middle)
    parts = range(words.start, cut), range(cut, words.stop)
    return [piece for part in parts for piece in _halve(side, part, max_words, max_pieces)]


def _sentence_starts(tokens: Sequence[str]) -> list[int]:
    from ...tokenization import sentence_offsets

    parts = _as_written(tokens)
    ends = list(accumulate(map(len, parts)))
    starts = (bisect_left(ends, start + 1) for start, _ in sentence_offsets("".join(parts), "en"))
    # ICU ends a sentence inside `"Why?" he asked`.
    return [k for k in starts if not (_QUOTE.fullmatch(tokens[k - 1]) and tokens[k].islower())]


def _as_written(tokens: Sequence[str]) -> list[str]:
    """Each token with the space before it, in the form that ICU's rules expect."""
    stops_stand_alone = "." in tokens
    parts = []
    quoted = False
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        attached = bool(_ENDING.fullmatch(token))
        if _QUOTE.fullmatch(token):
            quoted = _opens(before, after, quoted)
            attached = not quoted
        elif token.isspace() and token.count("\n") == 1 and after[:1].islower():
            token = " "  # a wrapped line
        elif stops_stand_alone and token[:1].isalnum():
            # The tokenizer has told full stops from abbreviations, also in lower-case text.
            token = (token.upper() if before == "." else token).rstrip(".")
        parts.append(token if attached else f" {token}")
    return parts


def _opens(before: str, after: str, quoted: bool) -> bool:
    """Whether a quotation mark opens. They take turns, unless the neighbours say otherwise."""
    if before == ":" or (before[-1:].isalnum() and after[:1].isupper()):
        return True
    closes = _ENDING.fullmatch(after) or (_ENDING.fullmatch(before) and after[:1].islower())
    return not (quoted or closes or _QUOTE.fullmatch(after))
