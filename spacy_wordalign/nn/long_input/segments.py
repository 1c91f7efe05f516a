"""Cutting a long text into sentence-like segments."""

from typing import NamedTuple

from ..pairs import Side

_STOPS = ".!?…。！？｡؟۔।॥։።។။"
_PAUSES = ",;:，、；：،؛"
_CLOSERS = "\"')]}»”’」』）》"
_MAX_WORDS = 64
_MIN_WORDS = 3


class Segment(NamedTuple):
    """Word indices, and whether the cut after them falls inside a sentence."""

    words: range
    broken: bool


def split_segments(side: Side, max_pieces: int) -> list[Segment]:
    """Segments that cover the side, each within `max_pieces` unless it is a single word."""
    segments = []
    start = 0
    for stop in range(1, len(side) + 1):
        if stop == len(side) or (stop - start >= _MIN_WORDS and _ends_sentence(side, stop)):
            parts = _halve(side, range(start, stop), max_pieces)
            segments += [Segment(part, part.stop < stop) for part in parts]
            start = stop
    return segments


def _ends_sentence(side: Side, stop: int) -> bool:
    following = side.words[stop]
    if not following.strip(_STOPS + _PAUSES + _CLOSERS.replace('"', "").replace("'", "")):
        return False
    ending = "".join(side.words[stop - 2 : stop]).rstrip(_CLOSERS)
    word = side.words[stop - 1]
    abbreviation = word[0].isalnum() and word.endswith(".") and (len(word) < 4 or "." in word[:-1])
    return ending.endswith(tuple(_STOPS)) and not abbreviation


def _halve(side: Side, words: range, max_pieces: int) -> list[range]:
    """Cut near the middle, at a pause if there is one, until every part is short enough."""
    short = len(words) <= _MAX_WORDS and sum(len(side.pieces[i]) for i in words) <= max_pieces
    if short or len(words) == 1:
        return [words]
    middle = words[len(words) // 2]
    central = words[len(words) // 3 + 1 : 2 * len(words) // 3]
    pauses = [i for i in central if side.words[i - 1][-1] in _PAUSES]
    cut = min(pauses, key=lambda i: abs(i - middle), default=middle)
    parts = range(words.start, cut), range(cut, words.stop)
    return [piece for part in parts for piece in _halve(side, part, max_pieces)]
