"""Variables in a text that does not say what its syntax is."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

import regex

from ....formats.record import GettextEntry
from ....tokenization.text import TokenizedText
from ...markup.placeholders import find_placeholders
from ..locales import locale_of
from .code import Code, Comparison, changes, differences, places, surplus
from .format_strings import READERS
from .gettext import is_rare_form, located

_COUNT = regex.compile(r"[diu]$|count|num|\bn\b|^%n$")
_PERCENTAGE = regex.compile(r"(?<!\d)(\d)\s?(?:%(?![\w(])|[Pp]er ?cent)")
_IN_C = regex.compile(r"\$:|^%\d")
_DATE_FIELD = regex.compile(r"%[-_0^EO]*[A-Za-z]")
# strftime's year, month name and hour are no conversions of printf.
_DATE = regex.compile(r"%[-_0^EO]*[YyBbHIM](?![A-Za-z])")


def compare(source: TokenizedText, target: TokenizedText, entry: GettextEntry | None) -> Comparison:
    old = shown = list(_codes(source.text, source.lang, target.text))
    new = list(_codes(target.text, target.lang or "und", source.text))
    hidden = places(shown), places(new)
    original = entry and entry.msgid_plural or source.text
    if original != source.text:
        old = located(list(_codes(original, source.lang, target.text)), shown)
    lost, added = surplus(old, new), surplus(new, old + shown)
    if entry and is_rare_form(entry):
        lost = [code for code in lost if code.offsets and not _COUNT.search(code.written)]
    free = _not_placeholders(entry.flags if entry else ())
    if _DATE.search(source.text):
        free += ("%",)
        for text, offsets in zip((source.text, target.text), hidden, strict=True):
            offsets += [field.span() for field in _DATE_FIELD.finditer(text)]
    elif "%" in original:
        with suppress(ValueError):  # C has directives that would be rash to look for in any text
            codes = [READERS["c"](text) for text in (source.text, target.text)]
            if not any(" " in code.written for code in codes[0] + codes[1]):
                for found, offsets in zip(codes, hidden, strict=True):
                    offsets += places(found)
                if codes[0] and not any(differences(*codes)):
                    lost, added = ([x for x in y if not _IN_C.search(x.key)] for y in (lost, added))
    lost, added = ([x for x in y if not x.written.startswith(free)] for y in (lost, added))
    return Comparison(list(changes(lost, added)), *hidden)


def _not_placeholders(flags: tuple[str, ...]) -> tuple[str, ...]:
    """The first characters of what a flag such as `no-c-format` declares to be plain text."""
    names = [found[1] for flag in flags if (found := regex.fullmatch("no-(.+)-format", flag))]
    braces = ("python-brace", "perl-brace", "csharp", "java")
    return tuple("{" if name in braces else "$" if name == "sh" else "%" for name in names)


def _codes(text: str, lang: str | None, other: str) -> Iterator[Code]:
    positions = count(1)
    percentages = _PERCENTAGE.findall(other) if "%" in text and _sign_comes_first(lang) else ()
    for found in find_placeholders(text):
        key = regex.sub(r"\s", "", found[0])
        if conversion := found["conversion"]:  # "%s %d" and "%2$d %1$s" take the same arguments
            # A width only lines up columns, which the translation's words may need wider.
            key = (found["key"] or f"{next(positions)}$") + ":" + conversion.lstrip("-0123456789")
        elif key == "{}":
            key = f"{{{next(positions) - 1}}}"
        elif found["qt"]:
            if found["qt"] in percentages:
                continue
            key = f"%{found['qt']}"
        yield Code(key, found[0], found.span())
    if "%9" in text:  # Qt counts on to 99
        yield from (code for code in READERS["qt"](text) if len(code.key) > len("9:"))


def _sign_comes_first(lang: str | None) -> bool:
    """Turkish writes 5% as %5, and so may any text that runs from right to left."""
    if (locale := locale_of(lang)) is None:
        return lang is not None
    return locale.text_direction == "rtl" or locale.percent_formats[None].pattern.startswith("%")
