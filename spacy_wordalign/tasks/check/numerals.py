"""Finding the numbers of a text, and every value that each could have."""

import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import regex

from ...tokenization.scripts import ATTACHING_SCRIPTS
from .number_words import folded, scales

_NUMERAL = regex.compile(
    r"""
    (?P<minus>(?<![^\s(\[=])[-−](?=\d))?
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
_MAX_DIGITS = 24  # Decimal would round a longer number


class Numeral(NamedTuple):
    """A number in digits.

    values: its readings, as "1,500" is 1500 or 1.5. A scale word, as in "1.5 million", is applied.
    unscaled: the readings without that word, or none if it has no scale word.
    parts: the runs of digits, in case it is a date, a time or a list, such as "15.30".
    """

    start: int
    end: int
    values: frozenset[Decimal]
    unscaled: frozenset[Decimal]
    parts: tuple[int, ...]


def numerals(text: str, lang: str) -> Iterator[Numeral]:
    last: Numeral | None = None
    for found in _NUMERAL.finditer(text):
        numeral = _numeral(found, lang)
        if last and last.unscaled and _continues(last, numeral, text):  # as in "1万5000"
            values = frozenset(a + b for a in last.values for b in numeral.values)
            numeral = last._replace(end=numeral.end, values=values)
        elif last:
            yield last
        last = numeral
    if last:
        yield last


def _continues(last: Numeral, numeral: Numeral, text: str) -> bool:
    between = text[last.end : numeral.start]
    unspaced = not between or (between == " " and regex.match(r"\p{Hangul}", text[last.end - 1]))
    return bool(unspaced and numeral.values and max(numeral.values) < min(last.values, default=0))


def _numeral(found: regex.Match[str], lang: str) -> Numeral:
    text, (start, end) = found.string, found.span()
    digits = "".join(str(unicodedata.digit(c, c)) for c in found["digits"])  # type: ignore[arg-type]
    parts = tuple(int(part[:_MAX_DIGITS]) for part in regex.findall(r"\d+", digits))
    values = set(_readings(digits))
    if found["minus"]:
        values = {value.copy_negate() for value in values}
    scale, end = _scale(text, end, lang)
    if scale > 1:
        scaled = frozenset(value * scale for value in values)
        return Numeral(start, end, scaled, frozenset(values), parts)
    if digits.isdigit() and len(digits) <= 4:
        values.update(map(Decimal, _same_moment(int(digits), text, start, end, lang)))
    return Numeral(start, end, frozenset(values), frozenset(), parts)


def _readings(digits: str) -> Iterator[Decimal]:
    """The text's own marks decide, since translations often keep the source's format."""
    if digits.isdigit() or _GROUPED.fullmatch(digits):
        yield Decimal(regex.sub(r"\D", "", digits))
    if decimal := regex.fullmatch(r"(.*)([.,٫．])(\d+)", digits):
        whole, point, fraction = decimal.groups()
        if _GROUPED.fullmatch(digits) and fraction.endswith("0"):
            return  # nobody means 1.5 by "1,500"
        if not whole or whole.isdigit() or (point not in whole and _GROUPED.fullmatch(whole)):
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
        scale, end = scale * words[folded(written[:length])], word.start(1) + length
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
