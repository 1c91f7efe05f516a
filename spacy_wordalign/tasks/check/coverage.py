"""Words that the other text does not account for: omissions, additions and mistranslations."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

import regex

from ...tokenization.text import Offsets
from .fault import Fault
from .linked_text import LinkedText
from .stop_words import stop_words

# Chosen with `--dev` in `benchmarks.tasks.check`. Evidence is counted in long words that surely
# have no counterpart.
_LETTERS_OF_A_LONG_WORD = 7
_CLAUSE_EDGE_BONUS = 0.2
_PARAPHRASE_DISCOUNT = 0.5
_ENOUGH, _ENOUGH_TO_ADD = 1.6, 1.9  # Good translators add more than they leave out.
# The coverage that neither side of an unrelated pair reaches. It shrinks with the letters, as the
# evidence does.
_UNRELATED, _LETTERS_OF_A_LONG_PAIR = 0.5, 120
# The probability of a counterpart that neither word of a mistranslation reaches. A free translation
# has words between the two figures too, so those count only where the rest is word for word.
_WRONG_WORD, _DOUBTFUL_WORD = 0.15, 0.4
_LITERAL_LETTERS, _STRAY_LETTERS = 50, 4
_REACH = 20  # tokens of the other text, to each side, in which a paraphrase is looked for

_PLAIN_WORD = regex.compile(r"(?!\p{Lu}{2})[\p{L}\p{M}'’-]+")
_NAME_LETTERS = 80
_SHORT, _NAME = r"(?P<short>\p{Lu}{2,6})", rf"(?P<name>[\p{{L}}\p{{M}} '’-]{{1,{_NAME_LETTERS}}})"
_ABBREVIATED = regex.compile(rf"{_NAME}[(（] ?{_SHORT} ?[)）]|\b{_SHORT} ?[(（]{_NAME}[)）]")
_FULL_STOP = regex.compile(r"\p{Sentence_Terminal}+")
_CLAUSE_EDGE = regex.compile(r"[\p{Terminal_Punctuation}–—()]+\s*")


def coverage_faults(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    for offsets, score in _unmatched(source, target, _ENOUGH):
        yield Fault("omission", offsets, None, score, "not in the translation")
    for offsets, score in _unmatched(target, source, _ENOUGH_TO_ADD):
        if not _spells_out(target, offsets):
            yield Fault("addition", None, offsets, score, "not in the source")
    if any(source.lengths) and any(target.lengths) and source.plain_words != target.plain_words:
        letters = sum(source.lengths) + sum(target.lengths)
        least = _UNRELATED * min(1.0, letters / _LETTERS_OF_A_LONG_PAIR)
        if (covered := max(map(_coverage, (source, target)))) < least:
            left, right = (side.offsets_of(range(len(side))) for side in (source, target))
            yield Fault("unrelated", left, right, 1 - 0.5 * covered / least, "no translation")
        yield from _mistranslations(source, target)


def _coverage(side: LinkedText) -> float:
    """As `WordAlignment` has it, but without the placeholders, which any translation copies."""
    covered = sum(x * y for x, y in zip(side.lengths, side.scores, strict=True))
    return covered / sum(side.lengths)


def _mistranslations(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    """Two content words with no counterpart, next to words that are linked to each other."""
    limit = _DOUBTFUL_WORD if _is_literal(source, target) else _WRONG_WORD
    beside = {k: j for j in _unmatched_words(target, limit) for k in _linked_neighbours(target, j)}
    taken = set()
    for i in _unmatched_words(source, limit):
        places = (j for k in _linked_neighbours(source, i) for j in source.links[k])
        if facing := [beside[k] for k in places if k in beside and beside[k] not in taken]:
            taken.add(j := max(facing, key=facing.count))
            score = 1 - 0.5 * max(source.scores[i], target.scores[j]) / limit
            offsets = source.offsets[i], target.offsets[j]
            yield Fault("mistranslation", *offsets, score, "another meaning")


def _is_literal(*sides: LinkedText) -> bool:
    """Whether the pair is a sentence in which only one word of each side is in doubt."""
    stray = [[n * (1 - p) for n, p in zip(x.lengths, x.scores, strict=True)] for x in sides]
    letters = sum(sum(side.lengths) for side in sides)
    return letters > _LITERAL_LETTERS and sum(sum(x) - max(x) for x in stray) < _STRAY_LETTERS


def _unmatched_words(side: LinkedText, limit: float) -> Iterator[int]:
    """The model knows less of words in capitals, and of identifiers."""
    common = stop_words(side.lang)
    for k, (weight, score) in enumerate(_covered(side)):
        is_content = weight > 0.5 and side.plain_words[k] not in common
        if is_content and score < limit * weight and _PLAIN_WORD.fullmatch(side.words[k]):
            yield k


def _linked_neighbours(side: LinkedText, k: int) -> Iterator[int]:
    for step in (-1, 1):
        near = (k + step * distance for distance in (1, 2, 3))
        yield from islice((j for j in near if 0 <= j < len(side) and side.links[j]), 1)


def _unmatched(
    own: LinkedText, other: LinkedText, enough: float
) -> Iterator[tuple[Offsets, float]]:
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
        if evidence > enough:
            words = [k for k in run if own.lengths[k]]
            offsets = own.offsets[words[0]][0], own.offsets[words[-1]][1]
            yield offsets, 1 - 0.5 ** (evidence / enough)


def _spells_out(side: LinkedText, offsets: Offsets) -> bool:
    """Whether the words are a name with its linked abbreviation, one of the two in brackets."""
    start, end = offsets
    window = max(0, start - _NAME_LETTERS), end + _NAME_LETTERS
    for found in _ABBREVIATED.finditer(side.prose, *window, overlapped=True):
        first, last = found.span("name")
        if first <= start and end <= last and side.linked(*found.span("short")):
            return len(side.run(start, end)) <= 2 * len(found["short"]) + 1
    return False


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
