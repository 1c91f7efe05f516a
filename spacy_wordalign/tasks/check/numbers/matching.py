"""Numbers that the translation changed, lost or added."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from decimal import Decimal
from functools import partial

import regex

from ....tokenization.text import Offsets
from ..fault import Fault
from ..linked_text import LinkedText
from .conversions import is_converted
from .numerals import Numeral, names_before_numbers, numerals
from .units import amounts, unit_faults
from .words import folded, knows_scales, months, scales, small_numbers, spellings

_DIGIT = regex.compile(r"\d")
_LETTER = regex.compile(r"\p{L}")
_MINUTES = regex.compile(r"(?<=\d(?:[:：]|\s?h\s?))\d\d(?!\d)")
_TIME_OR_DATE = regex.compile(r"[0-3]?\d\.[0-5]\d|\d\d?\.\d{4}|\d{4}\.\d\d?")
_STEPS = sorted(range(-40, 41), key=abs)  # the tokens in which a counterpart is looked for


class _Numbers:
    """A side's numbers. `left` holds those that have no equal on the other side yet."""

    def __init__(self, side: LinkedText, names: set[str]) -> None:
        self.side, self.lang = side, side.lang or "und"
        self.all = list(numerals(side.prose, self.lang, names))
        self.left = dict.fromkeys(self.all)
        self.at: defaultdict[int, list[Numeral]] = defaultdict(list)
        for numeral in self.all:
            for token in side.run(*numeral[:2]):
                self.at[token].append(numeral)

    def left_at(self, tokens: Iterable[int]) -> list[Numeral]:
        return [n for token in tokens for n in self.at.get(token, ()) if n in self.left]

    def around(self, numeral: Numeral, other: LinkedText) -> list[int]:
        """The other text's tokens, from the nearest to the numeral's counterpart outwards."""
        own = self.side.run(*numeral[:2]).start
        near = (own + step for step in _STEPS if 0 <= own + step < len(self.side.words))
        centre = next((min(self.side.links[k]) for k in near if self.side.links[k]), 0)
        return [centre + step for step in _STEPS if 0 <= centre + step < len(other.words)]


def number_faults(source_side: LinkedText, target_side: LinkedText) -> Iterator[Fault]:
    names = names_before_numbers(source_side.prose) & names_before_numbers(target_side.prose)
    source, target = _Numbers(source_side, names), _Numbers(target_side, names)
    yield from _swapped(source, target)
    yield from unit_faults(source_side, target_side, _remove_equal(source, target))
    _remove_converted(source, target)
    for own, other in ((source, target), (target, source)):
        _remove_rewritten(own, other)
    for own in (source, target):
        for numeral in [n for n in own.left if not any(n.parts) and _is_minutes(n, own.side)]:
            del own.left[numeral]
    changed = list(_changed(source, target))
    yield from changed
    for numeral in source.left:
        if word := _alone(numeral, source, target):
            yield _fault(numeral[:2], word[0], word[1])
    for numeral in target.left:
        if word := _alone(numeral, target, source):
            yield _fault(word[0], numeral[:2], word[1])
    yield from _changed_words(source, target)
    if not changed:
        yield from (_fault(x, None, 0.8) for x in _lone_scale_words(source, target))
        yield from (_fault(None, x, 0.8) for x in _lone_scale_words(target, source))


def _fault(source: Offsets | None, target: Offsets | None, score: float) -> Fault:
    what = "changed" if source and target else "lost" if source else "added"
    return Fault("number", source, target, score, what)


def _remove_equal(source: _Numbers, target: _Numbers) -> list[tuple[Numeral, Numeral]]:
    """Linked numbers go first, so that of several equal ones the right one is left over."""
    pairs = []
    for numeral in source.all:
        linked = target.left_at(sorted(source.side.linked(*numeral[:2])))
        equal = next((n for n in linked if n.keys & numeral.keys), None)
        if equal and numeral in source.left:
            del source.left[numeral], target.left[equal]
            pairs.append((numeral, equal))
    pairs += _remove_by(source, target, lambda n: n.keys, lambda n: n.keys)
    for own, other in ((source, target), (target, source)):
        _remove_by(own, other, lambda n: n.unscaled, partial(_before_a_scale_word, own, other))
    return pairs


def _before_a_scale_word(own: _Numbers, other: _Numbers, numeral: Numeral) -> Iterable[Decimal]:
    """The values of a numeral of `other` whose next word may be a scale word that we don't know."""
    letter = _LETTER.search(other.side.text, numeral.end, numeral.end + 2)
    if numeral.unscaled or not letter:
        return ()
    linked = other.side.linked(*letter.span())
    if all(k in own.at for k in linked) and (linked or not knows_scales(other.lang)):
        return numeral.values
    return ()


def _remove_by(
    own: _Numbers,
    other: _Numbers,
    own_keys: Callable[[Numeral], Iterable[Hashable]],
    other_keys: Callable[[Numeral], Iterable[Hashable]],
) -> list[tuple[Numeral, Numeral]]:
    waiting, pairs = defaultdict(list), []
    for numeral in reversed(other.left):
        for key in other_keys(numeral):
            waiting[key].append(numeral)
    for numeral in list(own.left):
        for key in sorted(own_keys(numeral), key=str):
            while waiting[key] and waiting[key][-1] not in other.left:
                waiting[key].pop()
            if waiting[key]:
                pairs.append((numeral, waiting[key].pop()))
                del own.left[numeral], other.left[pairs[-1][1]]
                break
    return pairs


def _remove_converted(source: _Numbers, target: _Numbers) -> None:
    if source.left and target.left:
        old, new = (amounts(x.side, x.all) for x in (source, target))
        for numeral in [n for n in source.left if n in old]:
            near = target.left_at(source.around(numeral, target.side))
            if same := next(
                (n for n in near if n in new and is_converted(old[numeral], new[n])), None
            ):
                del source.left[numeral], target.left[same]


def _remove_rewritten(own: _Numbers, other: _Numbers) -> None:
    """Dates and times with other marks, as "15.30" for "3:30 pm", and numbers spelt out."""
    for numeral in list(own.left):
        near = own.around(numeral, other.side)
        if len(numeral.parts) > 2 or _TIME_OR_DATE.fullmatch(numeral.written):
            free = dict.fromkeys(other.left_at(near))
            found = []
            for part in numeral.parts:
                found.append(next((n for n in free if _has_part(n, part)), None))
                free.pop(found[-1], None)  # type: ignore[arg-type]
            on_the_hour = found[0] and numeral.written[-3:] == ".00" and len(found) == 2
            missing = {part for n, part in zip(found, numeral.parts, strict=True) if not n}
            named = {months(other.lang).get(folded(other.side.words[k])) for k in near}
            if (
                on_the_hour
                or not missing
                or (any(found) and len(missing) == 1 and missing <= named)
            ):
                del own.left[numeral]
                for n in filter(None, found):
                    del other.left[n]
                continue
        if _is_spelt(numeral, own, other, near):
            del own.left[numeral]


def _has_part(numeral: Numeral, part: int) -> bool:
    return len(numeral.parts) == 1 and part in numeral.values


def _is_minutes(numeral: Numeral, side: LinkedText) -> bool:
    return bool(_MINUTES.match(side.text, numeral.start))


def _is_spelt(numeral: Numeral, own: _Numbers, other: _Numbers, near: list[int]) -> bool:
    """Whether a word that translates nothing else spells the number."""
    whole = (int(v) for v in numeral.values if 0 <= v < 10**13 and v == int(v))
    forms = {form for value in whole for form in spellings(value, other.lang)}
    initials = {form[0] for form in forms}
    tokens = set(own.side.run(*numeral[:2]))
    for first in near:
        links = other.side.links[first]
        if links and tokens.isdisjoint(links):
            continue
        if folded(other.side.words[first])[:1] not in initials:
            continue
        words = other.side.words[first : first + 6]
        if any(folded("".join(words[:n])) in forms for n in range(1, len(words) + 1)):
            longer = _number_word(other, first)  # "thirty" is not 30 in "thirty-two"
            if longer is None or longer[1] in numeral.values or max(numeral.values) > 99:
                return True
    return False


def _changed(source: _Numbers, target: _Numbers) -> Iterator[Fault]:
    """Pair the numbers that are left: by their links, and then those that no word explains."""
    for numeral in list(source.left):
        if linked := target.left_at(sorted(source.side.linked(*numeral[:2]))):
            del source.left[numeral], target.left[linked[0]]
            yield _fault(numeral[:2], linked[0][:2], 0.95)
    for numeral in list(source.left):
        lost = _alone(numeral, source, target)
        for near in target.left_at(source.around(numeral, target.side)):
            if lost or _alone(near, target, source):
                del source.left[numeral], target.left[near]
                yield _fault(numeral[:2], near[:2], 0.8)
                break


def _alone(numeral: Numeral, own: _Numbers, other: _Numbers) -> tuple[Offsets | None, float] | None:
    """What is wrong with a number that has no counterpart in digits, if anything.

    A link to a word clears it, as for a month or an inflected numeral, unless that word is known
    to be another number.
    """
    linked = sorted(own.side.linked(*numeral[:2]))
    words = [k for k in linked if not _DIGIT.search(other.side.words[k])]
    words = [k for k in words if _LETTER.search(other.side.words[k])]
    if not words or _is_minutes(numeral, own.side):
        return None, 0.6
    named = [found for k in words if (found := _number_word(other, k))]
    if len(numeral.parts) > 1 or numeral.unscaled:
        without_point = "".join(map(str, numeral.parts)).lstrip("0")
        same = len(words) == 1 and named and str(named[0][1]) == without_point
        return (named[0][0], 0.8) if same and not numeral.unscaled else None
    for k in words:
        if month := months(other.lang).get(folded(other.side.words[k]).rstrip(".")):
            named.append((other.side.offsets[k], month))
    if named and all(value not in numeral.values for _, value in named):
        return named[0][0], 0.8
    return None


def _number_word(numbers: _Numbers, k: int) -> tuple[Offsets, int] | None:
    """The number under 100 that word `k` spells or helps to spell, unless a larger one goes on."""
    small, (words, offsets) = (
        small_numbers(numbers.lang),
        (numbers.side.words, numbers.side.offsets),
    )
    for length in (5, 4, 3, 2, 1):  # "quatre - vingt - dix"
        for start in range(max(0, k - length + 1), min(k, len(words) - length) + 1):
            if value := small.get(folded("".join(words[start : start + length]))):
                beside = (
                    *words[max(0, start - 2) : start],
                    *words[start + length : start + length + 1],
                )
                large = spellings(100, numbers.lang), scales(numbers.lang)
                for word in filter(None, map(folded, beside)):
                    if word in large[1] or any(len(word) > 2 and word in x for x in large[0]):
                        return None
                return (offsets[start][0], offsets[start + length - 1][1]), value
    return None


def _changed_words(source: _Numbers, target: _Numbers) -> Iterator[Fault]:
    """Two number words that are linked to each other alone, and differ."""
    for i, links in enumerate(source.side.links):
        if len(links) == 1 and folded(source.side.words[i]) in small_numbers(source.lang):
            [j] = links
            old, new = _number_word(source, i), _number_word(target, j)
            if old and new and old[1] != new[1] and len(target.side.links[j]) == 1:
                yield _fault(old[0], new[0], 0.7)


def _lone_scale_words(own: _Numbers, other: _Numbers) -> Iterator[Offsets]:
    """As in "five million" against "5" or "cinco", when the other text has no large number."""
    for k, word in enumerate(own.side.words[1:], 1):
        if scales(own.lang).get(folded(word), 0) < 1000 or not knows_scales(other.lang):
            continue
        if k - 1 not in own.at and folded(own.side.words[k - 1]) not in small_numbers(own.lang):
            continue
        counterparts = [j for j in own.side.links[k - 1] if j in other.at or _number_word(other, j)]
        explained = any(
            j not in counterparts and set(other.side.links[j]) <= {k - 1, k}
            for j in own.side.links[k]
        )
        large = any(value >= 100 for numeral in other.all for value in numeral.values)
        if counterparts and not (explained or large):
            text = folded(other.side.prose)
            if not any(scale[:5] in text for scale in scales(other.lang) if len(scale) != 2):
                yield own.side.offsets_of(range(k - 1, k + 1))


def _swapped(source: _Numbers, target: _Numbers) -> Iterator[Fault]:
    """Two numbers that have traded their nouns, as in "15 mg for 3 days" and "3 mg for 15 days"."""
    before = {target.side.run(*numeral[:2]).stop: numeral for numeral in target.all}
    pairs = []
    for numeral in source.all:
        noun = source.side.run(*numeral[:2]).stop
        word = "".join(source.side.words[noun : noun + 1])
        if word.isalpha() and folded(word) not in months(source.lang):  # dates come in any order
            counterparts = [before[k] for k in source.side.links[noun] if k in before]
            if len(counterparts) == 1 and not counterparts[0].keys & numeral.keys:
                pairs.append((numeral, counterparts[0]))
    trades = Counter((old.written, new.written) for old, new in pairs)
    for old, new in pairs:
        if trades[new.written, old.written] and new in target.left:
            del source.left[old], target.left[new]
            yield _fault(old[:2], new[:2], 0.7)
