"""Weekdays, months and countries that the translation changed, which an aligner may still link."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

import regex

from .fault import Fault
from .linked_text import LinkedText
from .locales import locale_of

Meanings = frozenset[tuple[str, object]]  # each is a class and a member, as ("month", 5)

_ENDING = 2  # letters that inflection may change or add
_STEM = 5


def name_faults(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    """Two names of one class that the other text lacks, and are linked together or not at all."""
    old, new = (
        [_meanings(word, side.lang) for word in side.plain_words] for side in (source, target)
    )
    everywhere = frozenset[tuple[str, object]]().union(*old), frozenset().union(*new)
    unlinked = [j for j, links in enumerate(target.links) if new[j] and not links]
    for i, links in enumerate(source.links):
        for j in (links or unlinked) if old[i] else ():
            same_class = {x for x, _ in old[i]} & {x for x, _ in new[j]}
            if same_class and not (old[i] & everywhere[1] or new[j] & everywhere[0]):
                offsets = source.offsets[i], target.offsets[j]
                yield Fault("mistranslation", *offsets, 0.9, "another name")
                unlinked = [k for k in unlinked if k != j]
                break


@lru_cache(maxsize=65536)
def _meanings(word: str, lang: str | None) -> Meanings:
    names = _names(lang)
    stems = (word[:-n] for n in range(1, _ENDING + 1) if len(word) - n >= _STEM)
    return next((names[x] for x in (word, *stems) if x in names), frozenset())


@lru_cache(maxsize=32)
def _names(lang: str | None) -> Mapping[str, Meanings]:
    """The names of one word, from the Unicode CLDR. "Sudan" may also be part of South Sudan's."""
    if (locale := locale_of(lang)) is None:
        return {}
    listed = [(("country", x), y) for x, y in locale.territories.items() if x.isalpha()]
    for kind, names in (("weekday", locale.days), ("month", locale.months)):
        for context in ("format", "stand-alone"):
            listed += [((kind, x), y) for x, y in names[context]["wide"].items()]
    found = defaultdict(set)
    for meaning, name in listed:
        for word in regex.findall(r"\w+", name.lower()):
            found[word].add(meaning)
    whole = {name.lower() for _, name in listed} & found.keys()
    inflected = {x[:-1]: found[x] for x in whole if len(x) > _STEM and not x.isascii()}
    return {x: frozenset(y) for x, y in (inflected | {x: found[x] for x in whole}).items()}
