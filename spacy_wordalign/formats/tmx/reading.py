"""A pair for each `<tu>`, read as a stream."""

import re
import warnings
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from ...errors import InputError, InputWarning
from ..record import Record
from ..source import MAX_RECORD, TOO_LONG, Source
from .languages import LanguageChoice
from .segments import codes_of, tag_of, text_of

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_STRAY = re.compile(rf"{NOT_XML}|&#(x[0-9a-fA-F]{{1,8}}|[0-9]{{1,9}});")
# Unicode keeps these two for a program's own use. They stand in for what XML forbids.
_CONTROL, _UNDECODED = "\ufdd0", "\ufdd1"


def read(source: Source, source_lang: str | None, target_lang: str | None) -> Iterator[Record]:
    """A unit that lacks either language gives an empty pair."""
    choice = LanguageChoice(source_lang, target_lang)
    count = empty = 0
    for count, (unit, default) in enumerate(_units(source), 1):
        place = f"{source.name}, unit {count}"
        extra = {"id": unit.get("tuid")} if unit.get("tuid") else {}
        try:
            segments = _segments(unit)
            chosen = choice.choose(list(segments), unit.get("srclang"), default, place)
            if chosen is None:
                empty += 1
                yield Record(place=place, extra=extra)
                continue
            left, right = (text_of(segments[lang]) for lang in chosen)
            if _CONTROL in left + right:
                raise ValueError("it holds a control character, which XML does not allow")
            source.check((left + right).replace(_UNDECODED, "\udcff"))
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            yield Record(place=place, error=str(error))
        else:
            yield Record.from_text(
                left,
                right,
                place=place,
                source_lang=chosen[0],
                target_lang=chosen[1],
                extra=extra,
                codes=tuple(codes_of(segments[lang]) for lang in chosen),
            )
    if empty and empty == count:
        found = ", ".join(choice.seen) or "no text"
        raise InputError(f"{source.name} has {found}, and no unit has {choice.wanted}")
    if empty:
        message = (
            f"{source.name}: {empty} of {count} units lack {choice.wanted}, and are left empty"
        )
        warnings.warn(message, InputWarning, stacklevel=2)


class _Feed:
    """The text for the parser, with stand-ins for the characters that would stop it."""

    def __init__(self, source: Source) -> None:
        self.units = self.since_unit = 0
        self._name, self._text, self._held = source.name, source.text(), ""

    def read(self, size: int) -> str:
        if self.since_unit > MAX_RECORD:
            raise InputError(f"{self._name}, unit {self.units + 1}: {TOO_LONG}")
        # Blocks grow within a unit, since Expat scans an unfinished tag again after each.
        block = self._text.read(max(size, self.since_unit // 4))
        self.since_unit += len(block)
        text = self._held + block
        cut = text.rfind("&", -12) if len(block) >= size else -1  # a reference may be unfinished
        text, self._held = (text, "") if cut < 0 else (text[:cut], text[cut:])
        return _STRAY.sub(_stand_in, text)


def _stand_in(match: re.Match[str]) -> str:
    if not match[1]:
        return _UNDECODED if match[0] == "\udcff" else _CONTROL
    code = int(match[1][1:], 16) if match[1][0] == "x" else int(match[1])
    return _CONTROL if code > 0x10FFFF or re.match(NOT_XML, chr(code)) else match[0]


def _units(source: Source) -> Iterator[tuple[Element, str | None]]:
    """Each unit, with the header's source language."""
    declared = re.match(r"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""", source.head_text)
    if declared and source.encoding == "utf-8" and not declared[1].lower().startswith("utf"):
        source.encoding = declared[1]
    parents: list[Element] = []
    header_lang = None
    try:
        feed = _Feed(source)
        for event, element in iterparse(feed, events=("start", "end")):
            if event == "start":
                if not parents and tag_of(element) != "tmx":
                    raise InputError(f"{source.name} is XML, but not TMX: <{tag_of(element)}>")
                parents.append(element)
                continue
            parents.pop()
            if tag_of(element) == "header":
                header_lang = element.get("srclang")
            elif tag_of(element) == "tu":
                feed.units, feed.since_unit = feed.units + 1, 0
                parents[-1].remove(element)
                yield element, header_lang
    except DefusedXmlException:
        raise InputError(f"{source.name} declares XML entities, which are not read") from None
    except (ParseError, LookupError) as error:
        raise InputError(f"{source.name} is not well-formed XML: {error}") from None


def _segments(unit: Element) -> dict[str, Element]:
    segments: dict[str, Element] = {}
    for variant in unit:
        lang = variant.get(LANG) or variant.get("lang")
        for segment in variant:
            if lang and tag_of(segment) == "seg":
                segments.setdefault(lang, segment)
    return segments
