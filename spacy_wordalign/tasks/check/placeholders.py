"""Placeholders and tags that the translation lost, added or altered."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, zip_longest
from typing import NamedTuple

import regex

from ...tokenization.markup import REFERENCE, TAG, tag_name
from ...tokenization.text import Offsets
from ..markup.placeholders import find_placeholders
from .fault import Fault
from .linked_text import LinkedText

_CHOICE = regex.compile(r"\{\s*(\w+)\s*,\s*(plural|select|selectordinal)\s*,")
_BRANCH = regex.compile(r"(?<=(?:[,}]|offset:\d+)\s*=?\w+\s*)\{")


class _Code(NamedTuple):
    """`key` is what must be the same on both sides. A named variable may be repeated freely."""

    key: str
    written: str
    offsets: Offsets | None
    repeats: bool = False


def without_codes(text: str) -> str:
    """The text with a blank for each character of a placeholder, a tag or a character reference."""
    characters = list(text)
    variables = (found for found in _variables(text) if not found["qt"])  # "%5" may be 5%
    for found in (*variables, *TAG.finditer(text), *REFERENCE.finditer(text)):
        characters[slice(*found.span())] = "\n" * len(found[0])
    return "".join(characters)


def placeholder_faults(
    source: LinkedText, target: LinkedText, inline_codes: tuple[Sequence[str], Sequence[str]]
) -> Iterator[Fault]:
    """`inline_codes` are those that a file's reader took out of each text."""
    texts = source.text, target.text
    # "<Enter>" is a word in brackets, not a tag.
    tags = {tag_name(t) for text in texts for t in TAG.finditer(text) if t["close"] or t["empty"]}
    tags |= {"br", "hr", "img", "li", "p"}
    old, new = (list(_codes(text, other, tags)) for text, other in (texts, texts[::-1]))
    yield from _differences(old, new)
    old, new = ([_Code(code, code, None) for code in codes] for codes in inline_codes)
    yield from _differences(old, new)


def _differences(old: list[_Code], new: list[_Code]) -> Iterator[Fault]:
    for lost, added in zip_longest(_surplus(old, new), _surplus(new, old)):
        what = "altered" if lost and added else "lost" if lost else "added"
        if (lost or added).offsets is None:
            what += ": " + " → ".join(code.written for code in (lost, added) if code)
        yield Fault("placeholder", lost and lost.offsets, added and added.offsets, 1.0, what)


def _surplus(own: Iterable[_Code], other: Iterable[_Code]) -> Iterator[_Code]:
    counts = Counter(code.key for code in other)
    for code in own:
        if counts[code.key] <= 0:
            yield code
        elif not code.repeats:
            counts[code.key] -= 1


def _codes(text: str, other: str, tags: set[str]) -> Iterator[_Code]:
    positions = count(1)
    percentages = set(regex.findall(r"(?<!\d)(\d)\s?(?:%(?![\w(])|[Pp]er ?cent)", other))
    for found in _variables(text):
        key = regex.sub(r"\s", "", found[0])
        if found["conversion"]:  # "%s %d" and "%2$d %1$s" take the same arguments
            key = (found["key"] or f"{next(positions)}$") + found["conversion"]
        elif key == "{}":
            key = f"{{{next(positions) - 1}}}"
        elif found["qt"] in percentages:
            continue  # Turkish writes 5% as %5
        yield _Code(key, found[0], found.span(), repeats=True)
    for found in _CHOICE.finditer(text):
        yield _Code(f"{found[1]},{found[2]}", found[0], found.span(), repeats=True)
    for found in TAG.finditer(text):
        if (name := tag_name(found)) in tags:  # attributes may be translated
            yield _Code(f"</{name}>" if found["close"] else f"<{name}>", found[0], found.span())


def _variables(text: str) -> Iterator[regex.Match[str]]:
    """In an ICU message, the braces of a branch, as in `other {files}`, hold text."""
    choices = bool(_CHOICE.search(text))
    for found in find_placeholders(text):
        if not (choices and _BRANCH.match(text, found.start())):
            yield found
