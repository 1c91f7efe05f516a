"""Stretches of one text that the other lacks."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

import regex

from .fault import Fault
from .linked_text import LinkedText

# Chosen with `benchmarks.tasks.check --dev`. The unit of these constants is one long unlinked word.
_LETTERS_OF_A_LONG_WORD = 7
_LINKED_WORD_COST = 2.0
_CLAUSE_EDGE_BONUS = 0.4
_PARAPHRASE_DISCOUNT = 0.5
_ENOUGH = 1.8
_REACH = 20  # tokens of the other text, to each side, in which a paraphrase is looked for

_LETTER = regex.compile(r"[\p{L}\p{N}]")
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hangul}]")
_FULL_STOP = regex.compile(r"\p{Sentence_Terminal}+")
_CLAUSE_EDGE = regex.compile(r"[\p{Terminal_Punctuation}–—()]+\s*")


def omissions_and_additions(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    for offsets, score in _unmatched(source, target):
        yield Fault("omission", offsets, None, score, "not in the translation")
    for offsets, score in _unmatched(target, source):
        yield Fault("addition", None, offsets, score, "not in the source")


def _unmatched(own: LinkedText, other: LinkedText) -> Iterator[tuple[tuple[int, int], float]]:
    """A free translation leaves words unlinked on both sides, and an omission on one only.

    So a run counts for less where the other text has unlinked words in the same sentence. That also
    makes the result depend little on how readily a model links.
    """
    if not any(map(_weight, other.words)):
        if any(map(_weight, own.words)):
            yield (own.offsets[0][0], own.offsets[-1][1]), 1.0
        return
    unlinked = (_weight(word) * (1 - cover) for word, cover in _covered(other))
    totals = list(accumulate(unlinked, initial=0.0))
    ends = (k + 1 for k, word in enumerate(other.words) if _FULL_STOP.fullmatch(word))
    sentences = [0, *ends, len(other.words)]
    anchors = [k for k, links in enumerate(own.links) if links]
    for run, worth in _runs(own):
        before = bisect_left(anchors, run.start)
        beside = anchors[max(0, before - 1) : before + 1]
        places = [min(own.links[k]) for k in beside] or [0]
        first, last = min(places), max(places)
        start = max(first - _REACH, sentences[bisect_right(sentences, first) - 1])
        stop = min(last + _REACH, sentences[bisect_right(sentences, last)])
        evidence = worth - _PARAPHRASE_DISCOUNT * (totals[stop] - totals[start])
        if evidence > _ENOUGH:
            words = [k for k in run if _weight(own.words[k])]
            offsets = own.offsets[words[0]][0], own.offsets[words[-1]][1]
            yield offsets, 1 - 0.5 ** (evidence / _ENOUGH)


def _runs(side: LinkedText) -> Iterator[tuple[range, float]]:
    """The runs in which unlinked words outweigh linked ones, and by how much: maximum subarrays."""
    edges = [True, *(bool(_CLAUSE_EDGE.fullmatch(word)) for word in side.words), True]
    best, best_worth = range(0), 0.0
    start, worth = 0, 0.0
    for k, (word, cover) in enumerate(_covered(side)):
        opening = _CLAUSE_EDGE_BONUS * edges[k]
        if worth <= opening or worth < best_worth - 2 * _ENOUGH:
            if best:
                yield best, best_worth
            best, best_worth, start, worth = range(0), 0.0, k, opening
        worth += _weight(word) * (1 - cover - _LINKED_WORD_COST * cover)
        if (closed := worth + _CLAUSE_EDGE_BONUS * edges[k + 2]) > best_worth:
            best, best_worth = range(start, k + 1), closed
    if best:
        yield best, best_worth


def _covered(side: LinkedText) -> Iterator[tuple[str, float]]:
    """Each word, and the score of its best link."""
    for word, links in zip(side.words, side.links, strict=True):
        yield word, max(links.values(), default=0.0)


def _weight(word: str) -> float:
    """Short words are mostly grammar, which translations drop freely."""
    letters = len(_LETTER.findall(word)) + 1.5 * len(_SYLLABLE.findall(word))
    return min(1.0, letters / _LETTERS_OF_A_LONG_WORD)
