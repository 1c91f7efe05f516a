"""Units and currencies that the translation changed, by their names in the Unicode CLDR."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from babel import Locale
from babel.core import get_global
from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies
from babel.units import format_unit

from ....tokenization.scripts import ATTACHING_SCRIPTS
from ....tokenization.text import Offsets
from ..fault import Fault
from ..linked_text import LinkedText
from ..locales import locale_of
from ..stop_words import stop_words
from .conversions import Amount
from .numerals import Numeral

_UNITS = """
    mass-microgram mass-milligram mass-gram mass-kilogram mass-tonne mass-ounce mass-pound
    length-nanometer length-micrometer length-millimeter length-centimeter length-meter
    length-kilometer length-inch length-foot length-yard length-mile length-nautical-mile
    area-square-centimeter area-square-meter area-square-kilometer area-hectare area-acre
    area-square-foot area-square-mile volume-cubic-centimeter volume-cubic-meter
    volume-milliliter volume-centiliter volume-deciliter volume-liter volume-gallon volume-pint
    volume-teaspoon volume-tablespoon volume-fluid-ounce
    duration-nanosecond duration-microsecond duration-millisecond duration-second duration-minute
    duration-hour duration-day duration-week duration-month duration-year
    speed-kilometer-per-hour speed-mile-per-hour speed-meter-per-second speed-knot
    temperature-celsius temperature-fahrenheit concentr-percent concentr-permille
    digital-bit digital-byte digital-kilobit digital-kilobyte digital-megabit digital-megabyte
    digital-gigabit digital-gigabyte digital-terabyte
    frequency-hertz frequency-kilohertz frequency-megahertz frequency-gigahertz
    electric-volt electric-ampere electric-milliampere power-milliwatt power-watt power-kilowatt
    power-megawatt power-gigawatt power-horsepower energy-joule energy-kilojoule
    energy-kilocalorie energy-kilowatt-hour pressure-bar pressure-millibar pressure-kilopascal
    pressure-hectopascal pressure-pound-force-per-square-inch
"""
_OTHER_NAMES = {
    "mcg": "mass-microgram",
    "ml": "volume-milliliter",
    "percent": "concentr-percent",
    "per cent": "concentr-percent",
    "°C": "temperature-celsius",
    "°F": "temperature-fahrenheit",
    "元": "CNY",
    "円": "JPY",
    "¥": "CNY",
    "RMB": "CNY",
    "ドル": "USD",
    "ポンド": "GBP",
    "パーセント": "concentr-percent",
    "퍼센트": "concentr-percent",
}
_UNMATCHED = 0.5  # the probability of a counterpart
_NEXT_WORD = regex.compile(r"[\s-]?([\p{L}\p{M}]+)")
_LONGEST = 32  # characters of a name
_ENDING = 3  # letters that inflection may add to a long name
_WORD_GOES_ON = regex.compile(rf"[[\w/·]--[{ATTACHING_SCRIPTS}]]*", regex.VERSION1)
_ATTACHING = regex.compile(f"[{ATTACHING_SCRIPTS}]")
_GAP = regex.compile(r"[\p{Zs}-]?(?:de |d['’])?")
_TO_A_NUMBER = regex.compile(r"\s?(?:\p{Pd}|[~～]|\p{L}{1,6})\s?")
_BEFORE = regex.compile(r"(?<=(?<![\p{Latin}\d]|\d\s)(?P<sign>[A-Z]{0,3}\p{Sc}|[A-Z]{3}|%)\p{Zs}?)")


class _Unit(NamedTuple):
    """Where a unit is written, and all that it may stand for, as "pounds" and "$" may."""

    offsets: Offsets
    meanings: frozenset[str]


def unit_faults(
    source: LinkedText, target: LinkedText, equal: Iterable[tuple[Numeral, Numeral]]
) -> Iterator[Fault]:
    """Two equal numbers with different units, of which an unknown one must have no link."""
    units = [(a, b, _unit(source, a), _unit(target, b)) for a, b in equal]
    # Of two equal numbers, as in "5 mg for 5 days", either may be the counterpart.
    offered = defaultdict[str, set[str]](set)
    for numeral, _, _, unit in units:
        offered[numeral.written] |= unit.meanings if unit else set()
    for old, new, was, now in units:
        if was and now and was.meanings.isdisjoint(offered[old.written]):
            whole = _with_unit(old, was), _with_unit(new, now)
            # A short name is often another word, which then has a counterpart elsewhere.
            if _stays(source, was, target.run(*whole[1])) or _stays(
                target, now, source.run(*whole[0])
            ):
                yield Fault("unit", *whole, 0.9, "changed")
        elif was and not now and (word := _word_after(target, new, source.run(*old[:2]))):
            score = max(source.score(*was.offsets), target.score(*word))
            if score < _UNMATCHED:
                yield Fault(
                    "unit", _with_unit(old, was), (new.start, word[1]), 0.9 - 0.6 * score, "changed"
                )


def _word_after(side: LinkedText, numeral: Numeral, original: range) -> Offsets | None:
    """The next word, past any that translates the `original` numeral, as its scale word does."""
    found = _NEXT_WORD.match(side.prose, numeral.end)
    while found and (linked := side.linked(*found.span(1))) and linked <= set(original):
        found = _NEXT_WORD.match(side.prose, found.end())
    return found.span(1) if found else None


def amounts(side: LinkedText, numerals: Sequence[Numeral]) -> dict[Numeral, Amount]:
    """The numerals that have a known unit. In "2 to 4 inches", both have."""
    found: dict[Numeral, Amount] = {}
    next_start, units = 0, frozenset[str]()
    for numeral in reversed(numerals):
        if unit := _unit(side, numeral):
            units = unit.meanings
        elif not _TO_A_NUMBER.fullmatch(side.prose[numeral.end : next_start]):
            units = frozenset()
        if units:
            found[numeral] = numeral.values, units
        next_start = numeral.start
    return found


def _with_unit(numeral: Numeral, unit: _Unit) -> Offsets:
    return min(numeral.start, unit.offsets[0]), max(numeral.end, unit.offsets[1])


def _stays(side: LinkedText, unit: _Unit, counterpart: range) -> bool:
    return all(k in counterpart for k in side.linked(*unit.offsets))


def _unit(side: LinkedText, numeral: Numeral) -> _Unit | None:
    text, names = side.prose, _names(side.lang)
    if (before := _BEFORE.match(text, numeral.start)) and before["sign"] in names:
        return _Unit(before.span("sign"), names[before["sign"]])
    gap = _GAP.match(text, numeral.end)
    start = gap.end() if gap else numeral.end
    for end in range(min(len(text), start + _LONGEST), start, -1):
        written = _normal(text[start:end])
        if len(written) == 2 and written in stop_words(side.lang) and _NEXT_WORD.match(text, end):
            continue  # "in 1990 in Berlin"
        if meanings := names.get(written):
            rest = _WORD_GOES_ON.match(text, end)
            ending = len(rest[0]) if rest and not _ATTACHING.match(written[-1]) else 0
            if ending <= (_ENDING if len(written) > _ENDING + 1 else 0):
                return _Unit((start, end + ending), meanings)
    return None


def _normal(name: str) -> str:
    """Letter case matters in a symbol, as in "Mb" and "MB", and not in a word."""
    name = unicodedata.normalize("NFKC", name).replace("° ", "°")
    return name.lower() if len(name) > _ENDING else name


@lru_cache(maxsize=32)
def _names(lang: str | None) -> Mapping[str, frozenset[str]]:
    """What each name or symbol may mean. The international symbols count in any language."""
    names = defaultdict[str, set[str]](set)
    for code in dict.fromkeys([lang, "en", "en_GB"]):
        if locale := locale_of(code):
            for name, meaning in _names_in(locale):
                names[_normal(name)].add(meaning)
    for name, meaning in _OTHER_NAMES.items():
        names[name].add(meaning)
    for family in _currencies().values():  # "$" is any dollar, and "dollar" is too
        for symbol in ("$", "£"):
            if names[symbol] & set(family):
                names[symbol].update(family)
    names["$"].update(_currencies()["peso"])
    return {name: frozenset(meanings) for name, meanings in names.items() if name}


@lru_cache(maxsize=32)
def _names_in(locale: Locale) -> list[tuple[str, str]]:
    counts = list({locale.plural_form(n): n for n in (100, 11, 5, 3, 2, 1.5, 1)}.values())
    found = []
    for unit in _UNITS.split():
        for length in ("long", "short"):
            for count in counts:
                written = format_unit(count, unit, length, locale=locale)  # type: ignore[arg-type]
                if name := regex.fullmatch(r"[\d.,]+\s*(.+?)\.?", written):
                    found.append((name[1], unit))
    for family in _currencies().values():
        words = Counter[str]()
        for code in family:
            names = {get_currency_name(code, n, locale) for n in (None, *counts)}
            found += [(name, code) for name in {*names, code, get_currency_symbol(code, locale)}]
            words.update(
                {
                    word
                    for name in names
                    for word in regex.findall(r"\w{3,}|\p{Hangul}{2}", name.lower())
                }
            )
        # The word that most of a family's names share stands for any of them.
        shared = [word for word, n in words.items() if 2 * n > len(family)]
        found += [
            (form, code) for word in shared for form in (word, word.title()) for code in family
        ]
    return found


@cache
def _currencies() -> Mapping[str, list[str]]:
    """Today's currencies, by the last word of their English names."""
    territories = get_global("territory_currencies")
    codes = {code for x in territories for code in get_territory_currencies(x, date(2025, 1, 1))}
    families = defaultdict(list)
    for code in sorted(codes):
        families[get_currency_name(code, locale="en").split()[-1].lower()].append(code)
    return families
