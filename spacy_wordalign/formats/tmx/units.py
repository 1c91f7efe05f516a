"""The `<tu>` elements of a translation memory, and the segments in each."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from ...errors import InputError
from ..xml_stream import XML_LANG, local_name


def units(events: Iterable[tuple[str, Element]], name: str) -> Iterator[tuple[Element, str | None]]:
    """Each unit, with the header's source language."""
    parents: list[Element] = []
    header_lang = None
    for event, element in events:
        tag = local_name(element)
        if event == "start":
            if not parents and tag != "tmx":
                raise InputError(f"{name} is XML, but not TMX: <{tag}>")
            parents.append(element)
            continue
        parents.pop()
        if tag == "header":
            header_lang = element.get("srclang")
        elif tag == "tu":
            parents[-1].remove(element)
            yield element, header_lang


def variants(unit: Element) -> list[tuple[str, Element]]:
    """Each `<seg>` with its language, which may occur more than once."""
    return [
        (lang, segment)
        for variant in unit
        if (lang := variant.get(XML_LANG) or variant.get("lang"))
        for segment in variant
        if local_name(segment) == "seg"
    ]
