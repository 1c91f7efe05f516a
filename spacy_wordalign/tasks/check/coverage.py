"""Words that the other text does not account for: omissions, additions and mistranslations."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

import regex

from ...tokenization.text import Offsets
from .fault import Fault
from .linked_text import LinkedText
from .stop_words import stop_words

# Chosen with `--dev` in `benchmarks.tasks.check`. Evidence is counted in long words that surely
# have no counterpart.
_LETTERS_OF_A_LONG_WORD = 7
_CLAUSE_EDGE_BONUS = 0.4
_PARAPHRASE_DISCOUNT = 0.5
_ENOUGH = 1.4
_UNRELATED = 0.25  # the coverage that neither side reaches
_WRONG_WORD = 0.3  # the probability of a counterpart that neither word reaches
_REACH = 20  # tokens of the other text, to each side, in which a paraphrase is looked for

_FULL_STOP = regex.compile(r"\p{Sentence_Terminal}+")
_CLAUSE_EDGE = regex.compile(r"[\p{Terminal_Punctuation}–—()]+\s*")


def coverage_faults(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    for offsets, score in _unmatched(source, target):
        yield Fault("omission", offsets, None, score, "not in the translation")
    for offsets, score in _unmatched(target, source):
        yield Fault("addition", None, offsets, score, "not in the source")
    if any(source.lengths) and any(target.lengths):
        if (covered := max(map(_coverage, (source, target)))) < _UNRELATED:
            whole = (side.offsets_of(range(len(side))) for side in (source, target))
            yield Fault("unrelated", *whole, 1 - 0.5 * covered / _UNRELATED, "no translation")
        yield from _mistranslations(source, target)


def _coverage(side: LinkedText) -> float:
    """As `WordAlignment` has it, but without the placeholders, which any translation copies."""
    covered = sum(x * y for x, y in zip(side.lengths, side.scores, strict=True))
    return covered / sum(side.lengths)


def _mistranslations(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    """Content words with no counterpart, whose linked neighbours are each other's."""
    holes = {k: run for run in _holes(target) for k in _anchors(target, run)}
    for run in _holes(source):
        facing = [holes[j] for k in _anchors(source, run) for j in source.links[k] if j in holes]
        if facing:
            other = max(facing, key=facing.count)
            score = max(min(source.scores[k] for k in run), min(target.scores[k] for k in other))
            offsets = source.offsets_of(run), target.offsets_of(other)
            yield Fault(
                "mistranslation", *offsets, 1 - 0.5 * score / _WRONG_WORD, "another meaning"
            )


def _holes(side: LinkedText) -> Iterator[range]:
    common = stop_words(side.lang)
    for k, word in enumerate(side.plain_words):
        if side.scores[k] < _WRONG_WORD and side.lengths[k] >= 4 and word not in common:
            yield range(k, k + 1)


def _anchors(side: LinkedText, run: range) -> list[int]:
    before = next(
        (k for k in range(run.start - 1, max(-1, run.start - 4), -1) if side.links[k]), None
    )
    after = next((k for k in range(run.stop, min(len(side), run.stop + 3)) if side.links[k]), None)
    return [k for k in (before, after) if k is not None]


def _unmatched(own: LinkedText, other: LinkedText) -> Iterator[tuple[Offsets, float]]:
    """A free translation leaves words unlinked on both sides, and an omission on one only.

    So a run counts for less where the other text has unlinked words in the same sentence. That also
    makes the result depend little on how readily a model links.
    """
    if not any(map(str.isalnum, other.text)):
        if any(own.lengths):
            yield (own.offsets[0][0], own.offsets[-1][1]), 1.0
        return
    unlinked = (word * (1 - cover) for word, cover in _covered(other))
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
            words = [k for k in run if own.lengths[k]]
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
        worth += word * (1 - 2 * cover)
        if (closed := worth + _CLAUSE_EDGE_BONUS * edges[k + 2]) > best_worth:
            best, best_worth = range(start, k + 1), closed
    if best:
        yield best, best_worth


def _covered(side: LinkedText) -> Iterator[tuple[float, float]]:
    return zip(_weights(side), side.scores, strict=True)


def _weights(side: LinkedText) -> list[float]:
    """Short words are mostly grammar, which translations drop freely."""
    return [min(1.0, length / _LETTERS_OF_A_LONG_WORD) for length in side.lengths]
