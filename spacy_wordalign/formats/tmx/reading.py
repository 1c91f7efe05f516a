"""A pair for each `<tu>`, read as a stream."""

import warnings
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...errors import InputError, InputWarning
from ..record import Record
from ..source import Source
from ..xml_stream import XML_LANG, check_text, events, local_name
from .languages import LanguageChoice
from .segments import codes_of, text_of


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
            check_text(source, left + right)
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


def _units(source: Source) -> Iterator[tuple[Element, str | None]]:
    """Each unit, with the header's source language."""
    parents: list[Element] = []
    header_lang = None
    for event, element in events(source, ["tu"]):
        tag = local_name(element)
        if event == "start":
            if not parents and tag != "tmx":
                raise InputError(f"{source.name} is XML, but not TMX: <{tag}>")
            parents.append(element)
            continue
        parents.pop()
        if tag == "header":
            header_lang = element.get("srclang")
        elif tag == "tu":
            parents[-1].remove(element)
            yield element, header_lang


def _segments(unit: Element) -> dict[str, Element]:
    segments: dict[str, Element] = {}
    for variant in unit:
        lang = variant.get(XML_LANG) or variant.get("lang")
        for segment in variant:
            if lang and local_name(segment) == "seg":
                segments.setdefault(lang, segment)
    return segments
