"""Cutting a list of tokens into sentences, and what is too long for a sentence into parts."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from ...tokenization.scripts import SPACE_ENDS_A_PHRASE
from ...tokenization.sentences import starts_among_tokens
from ..pairs import Side

_LONGEST_SENTENCE = 100
_PART_WORDS = 14
_UNMARKED_SENTENCE_WORDS = 45
_UNEVEN = 1.5
_INNER_STOP = regex.compile(r"\p{Sentence_Terminal}\p{P}* (?=\P{P})|\p{Sentence_Terminal} \p{P}")
_PAUSE = regex.compile(r"\p{Terminal_Punctuation}")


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
    if starts is None:
        starts = starts_among_tokens(tokens)
    cuts = {0, len(side), *(bisect_left(side.positions, start) for start in starts)}
    return [range(*ends) for ends in pairwise(sorted(cuts))]


def split_segments(
    side: Side, sentences: Iterable[range], max_pieces: int, part_words: int
) -> list[Segment]:
    """Segments within `max_pieces`. A sentence that is too long becomes parts of `part_words`."""
    segments = []
    for words in sentences:
        limit = _LONGEST_SENTENCE if len(words) <= _LONGEST_SENTENCE else part_words
        parts = _halve(side, words, limit, max_pieces)
        segments += [Segment(part, part.stop < words.stop) for part in parts]
    return segments


def segments_to_match(
    side: Side, sentences: Sequence[range], opposite: int, max_pieces: int
) -> list[Segment]:
    """The sentences, or short parts if the side does not show where its sentences end.

    `opposite` is the other side's number of sentences.
    """
    if _shows_ends(side, len(sentences), opposite):
        return split_segments(side, sentences, max_pieces, _PART_WORDS)
    cuts = [0]
    for words in sentences:
        if words.stop - cuts[-1] >= _PART_WORDS / 2 or words.stop == len(side):
            cuts.append(words.stop)
    parts = (_halve(side, range(*ends), _PART_WORDS, max_pieces) for ends in pairwise(cuts))
    return [Segment(part, True) for part in chain.from_iterable(parts)]


def _shows_ends(side: Side, sentences: int, opposite: int) -> bool:
    """A transcript has too few ends. Thai has too many, as a space also ends a phrase."""
    if len(side) > _UNMARKED_SENTENCE_WORDS * sentences:
        return sentences > max(1, opposite / _UNEVEN)
    if sentences < _UNEVEN * opposite or len(side) > _PART_WORDS * sentences:
        return True
    return 2 * sum(bool(SPACE_ENDS_A_PHRASE.match(word)) for word in side.words) < len(side)


def _halve(side: Side, words: range, max_words: int, max_pieces: int) -> list[range]:
    """Cut near the middle, after punctuation if there is any, until every part is short enough."""
    if len(words) == 1 or (
        len(words) <= max_words and sum(len(side.pieces[i]) for i in words) <= max_pieces
    ):
        return [words]
    middle = words[len(words) // 2]
    central = words[len(words) // 3 + 1 : 2 * len(words) // 3]
    pauses = [i for i in central if _PAUSE.match(side.words[i - 1][-1])]
    cut = min(pauses, key=lambda i: abs(i - middle), default=middle)
    parts = range(words.start, cut), range(cut, words.stop)
    return [piece for part in parts for piece in _halve(side, part, max_words, max_pieces)]
