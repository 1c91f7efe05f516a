"""Finding the numbers of a text, and every value that each could have."""

import unicodedata
from collections.abc import Collection, Hashable, Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

from ....tokenization.scripts import ATTACHING_SCRIPTS
from ..locales import locale_of
from .words import folded, minus_words, scales, spellings

_NUMERAL = regex.compile(
    r"""
    (?P<digits>
        [1-9١-٩۱-۹]\d{0,2}(?:[\p{Zs}'’]\d{3}(?!\d))+(?:[.,]\d+(?![.,]\d))?
      | \d+(?:[.,٫٬，．]\d+)*
      | (?<=\s|^)\.\d+
    )
    """,
    regex.VERBOSE,
)
_GROUPED = regex.compile(r"[1-9]\d{0,2}(?P<mark>\D)(?:\d{2,3}(?P=mark))*\d{3}")
_NEXT_WORD = regex.compile(r"[\s-]?([\p{L}\p{M}]{1,24})")
_AFTER_MONEY = regex.compile(r"(?<=\p{Sc}\s?[\d.,]+)(?i:([kmb]))(?!\w)")
_ATTACHING = regex.compile(f"[{ATTACHING_SCRIPTS}]")
_CLOCK = regex.compile(r"\s?[:.hH時时点시]")
_PM = regex.compile(r"(?i)(?:[:.]\d\d)?\s?p\.?\s?m\b")
_DASH = r"(?P<sign>[\p{Dash}˗➖])\p{Cf}*\p{Sc}?"
# After a word or a number, a dash joins them: "COVID-19", "5%-10%", "10 -20".
_MINUS = regex.compile(
    rf"(?<=(?<![\w\p{{Dash}}\p{{Pe}}%°]\p{{Cf}}*|\d\s){_DASH}|(?<!\d\s?)(?P<sign>−)\s?|零下|氷点下|영하\s?)"
)
_MAYBE_MINUS = regex.compile(rf"(?<=(?:[{ATTACHING_SCRIPTS}]|\d\s){_DASH})")
_RANGE = regex.compile(r"\s?(?:[\p{Dash}~～]|\s\p{L}{1,4}\s|[至到])\s?")
_NAME = regex.compile(r"(?<=(?<!\p{L})(?P<name>\p{L}{1,20}+)[.:]?\s?)")
_VERSION = regex.compile(r"(?i)v|ver|(?:[vw]er[sz]|верс)\p{L}*|.*(?:版本|バージョン|버전)")
_BOTH_MARKS = ("ar", "es")  # their countries differ in the decimal mark
_MAX_DIGITS = 24  # Decimal would round a longer number


class Numeral(NamedTuple):
    """A number in digits.

    values: its readings, with any scale word applied. Version 3.10 has none.
    unscaled: the readings without that word, or none if it has no scale word.
    parts: the runs of digits, in case it is a date, a time or a list, such as "15.30".
    written: its sign, digits and scale, which a translation may keep whatever its own format is.
    """

    start: int
    end: int
    values: frozenset[Decimal]
    unscaled: frozenset[Decimal]
    parts: tuple[int, ...]
    written: str

    @property
    def keys(self) -> frozenset[Hashable]:
        """Two numerals are equal if they share one of these."""
        return self.values | {self.written}


def numerals(text: str, lang: str, names: Collection[str] = ()) -> Iterator[Numeral]:
    """A number with a point is a version if it follows one of the `names`, as in "Python 3.10"."""
    last: Numeral | None = None
    for found in _NUMERAL.finditer(text):
        numeral = _numeral(found, lang, names)
        if last and last.unscaled and _continues(last, numeral, text):  # as in "1万5000"
            values = frozenset(a + b for a in last.values for b in numeral.values)
            written = f"{last.written}+{numeral.written}"
            numeral = last._replace(end=numeral.end, values=values, written=written)
        elif last:
            if numeral.unscaled and _RANGE.fullmatch(text, last.end, numeral.start):
                last = _with_scale_of(numeral, last)
            yield last
        last = numeral
    if last:
        yield last


def names_before_numbers(text: str) -> set[str]:
    found = (_NAME.match(text, x.start()) for x in regex.finditer(r"(?<![\d.])\d+\.\d", text))
    return {x["name"] for x in found if x and x["name"].istitle()}


def _with_scale_of(upper: Numeral, lower: Numeral) -> Numeral:
    """In "5 to 6 million", 5 may be 5 million."""
    if lower.unscaled or not max(upper.unscaled):
        return lower
    scale = max(upper.values) / max(upper.unscaled)
    return lower._replace(values=lower.values | {value * scale for value in lower.values})


def _continues(last: Numeral, numeral: Numeral, text: str) -> bool:
    between = text[last.end : numeral.start]
    unspaced = not between or (between == " " and regex.match(r"\p{Hangul}", text[last.end - 1]))
    return bool(unspaced and numeral.values and max(numeral.values) < min(last.values, default=0))


def _numeral(found: regex.Match[str], lang: str, names: Collection[str]) -> Numeral:
    text, (start, end) = found.string, found.span()
    digits = "".join(str(unicodedata.digit(c, c)) for c in found["digits"])  # type: ignore[arg-type]
    parts = tuple(int(part[:_MAX_DIGITS]) for part in regex.findall(r"\d+", digits))
    values, written = set(_readings(digits, lang)), digits
    if not _GROUPED.fullmatch(digits):
        written = ".".join(map(str, parts)) if len(parts) > 2 else regex.sub(r"\D", ".", digits)
    name = _NAME.match(text, start) if len(parts) > 1 else None
    is_version = name and (name["name"] in names or _VERSION.fullmatch(name["name"]))
    if is_version and parts[-1] and not _GROUPED.fullmatch(digits):
        values = set() if digits.endswith("0") else values  # 3.10 is not 3.1
    if minus := _MINUS.match(text, start):
        values, written = {value.copy_negate() for value in values}, f"-{written}"
        start = minus.start("sign") if minus["sign"] else start
    elif _may_be_negative(text, start, end, lang):
        values |= {value.copy_negate() for value in values}
    scale, end = _scale(text, end, lang)
    if scale > 1 and values:
        scaled = frozenset(value * scale for value in values)
        return Numeral(start, end, scaled, frozenset(values), parts, f"{written}*{scale}")
    if digits.isdigit() and len(digits) <= 4:
        values.update(map(Decimal, _same_moment(int(digits), text, start, end, lang)))
    return Numeral(start, end, frozenset(values), frozenset(), parts, written)


def _may_be_negative(text: str, start: int, end: int, lang: str) -> bool:
    """As in "minus 5" and "5 degrees below zero". "Au moins 5" shows why it is not sure."""
    before = folded(text[max(0, start - 20) : start])
    after = map(folded, regex.findall(r"\p{L}+", text[end : end + 40])[:4])
    return (
        bool(_MAYBE_MINUS.match(text, start))
        or before.endswith(tuple(minus_words(lang)))
        or not {"below", "нуля", *minus_words(lang), *spellings(0, lang)}.isdisjoint(after)
    )


def _readings(digits: str, lang: str) -> Iterator[Decimal]:
    """The marks decide, as translations often keep them. In "1.500" the language has to."""
    grouped = _GROUPED.fullmatch(digits)
    decimal = regex.fullmatch(r"(.*)([.,٫．])(\d+)", digits)
    if decimal:
        whole, point, fraction = decimal.groups()
        if whole and not whole.isdigit() and (point in whole or not _GROUPED.fullmatch(whole)):
            decimal = None
    if grouped and decimal:
        if (locale := locale_of(lang)) is None or lang in _BOTH_MARKS:
            decimal = None if fraction.endswith("00") else decimal  # nobody means 1.5 by "1,500"
        elif point in ("٫", locale.number_symbols["latn"]["decimal"]) or not whole.isdigit():
            grouped = None
        else:
            decimal = None
    if grouped or digits.isdigit():
        yield Decimal(regex.sub(r"\D", "", digits))
    if decimal:
        yield Decimal(regex.sub(r"\D", "", whole) + "." + fraction)


def _scale(text: str, end: int, lang: str) -> tuple[int, int]:
    """What the words after a number multiply it by, and where they end."""
    if letter := _AFTER_MONEY.match(text, end):
        return 1000 ** ("kmb".index(letter[1].lower()) + 1), letter.end()
    words, scale = scales(lang), 1
    while word := _NEXT_WORD.match(text, end):
        written = word[1]
        # A long scale word may be inflected, and one in an unspaced script runs into the next word.
        lengths = (n for n in range(len(written), 0, -1) if folded(written[:n]) in words)
        length = next(lengths, 0)
        if not length or (length < min(len(written), 5) and not _ATTACHING.match(written)):
            break
        if words[folded(written[:length])] < scale or scale > 10**6:
            break
        scale *= words[folded(written[:length])]
        end = word.start(1) + length if _ATTACHING.match(written) else word.end()
    return scale, end


def _same_moment(number: int, text: str, start: int, end: int, lang: str) -> Iterator[int]:
    """Other ways to write an hour, a decade or a year."""
    if number < 12 and _PM.match(text, end):
        yield number + 12
    elif 12 < number <= 24 and _CLOCK.match(text, end):
        yield number - 12
    elif 1000 < number < 2100:
        ends_range = regex.fullmatch(r"\d{4}[-–/]", text[max(0, start - 5) : start])
        if ends_range or (number % 10 == 0 and regex.match(r"['’]?s\b", text[end : end + 3])):
            yield number % 100
    elif 2300 < number < 2700 and lang in ("th", "lo", "km"):  # the Buddhist era
        yield number - 543
