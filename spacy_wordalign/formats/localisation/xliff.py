"""XLIFF 1.0 to 2.x: a pair for each segment, read as a stream."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...errors import InputError
from .. import xml_stream
from ..record import BLANKS, Record
from ..source import Source
from ..xml_stream import XML_LANG, local_name
from .declared import warn_if_other_languages

_UNITS = ("trans-unit", "unit")
_NATIVE_CODES = {"ph", "bpt", "ept", "it", "ut"}
_ANNOTATIONS = {"mrk", "sm", "em"}
# These hold sources and units too, but as suggestions or stored originals.
_NOT_CONTENT = {"header", "skeleton", "matches", "alt-trans"}


class Segment(NamedTuple):
    """`target` is None where there is no translation yet. A `locked` unit has translate="no"."""

    id: str
    place: str
    source: Element
    target: Element | None
    source_lang: str | None
    target_lang: str | None
    locked: bool = False


def read(source: Source, source_lang: str | None, target_lang: str | None) -> Iterator[Record]:
    records = (
        _record(segment, source)
        for segment in segments(xml_stream.events(source, _UNITS), source.name)
        if segment.target is not None or not segment.locked
    )
    yield from warn_if_other_languages(records, source_lang, target_lang)


def segments(events: Iterable[tuple[str, Element]], name: str) -> Iterator[Segment]:
    """The segments among a parser's start and end events. Finished units leave the tree."""
    parents: list[Element] = []
    langs: tuple[str | None, str | None] = (None, None)
    count = 0
    for event, element in events:
        tag = local_name(element)
        if event == "start":
            if not parents and tag != "xliff":
                raise InputError(f"{name} is XML, but not XLIFF: <{tag}>")
            if not parents:
                langs = element.get("srcLang"), element.get("trgLang")
            elif tag == "file" and "source-language" in element.attrib:
                langs = element.get("source-language"), element.get("target-language")
            parents.append(element)
            continue
        parents.pop()
        if tag in _UNITS and _NOT_CONTENT.isdisjoint(map(local_name, parents)):
            count += 1
            unit = element.get("id") or str(count)
            parts = _parts(element, f"{name}, unit {unit}")
            for part, source, target in parts:
                many = len(parts) > 1
                yield Segment(
                    f"{unit}/{part}" if many else unit,
                    f"{name}, unit {unit}" + f", segment {part}" * many,
                    source,
                    target,
                    source.get(XML_LANG) or langs[0],
                    (None if target is None else target.get(XML_LANG)) or langs[1],
                    element.get("translate") == "no",
                )
            parents[-1].remove(element)


def _parts(unit: Element, place: str) -> list[tuple[str, Element, Element | None]]:
    """The id, source and target of each segment of a unit."""
    if local_name(unit) == "unit":
        holders = [child for child in unit if local_name(child) == "segment"]
    else:
        holders = [unit]
    parts = []
    for number, holder in enumerate(holders, 1):
        source, target = _child(holder, "source"), _child(holder, "target")
        if source is None:
            raise InputError(f"{place} has no <source>")
        sources, targets = _marked(_child(holder, "seg-source")), _marked(target)
        # A target that ignores the source's segmentation is the translation of the whole unit.
        if sources and targets and targets.keys() <= sources.keys():
            return [(mid, marked, targets.get(mid)) for mid, marked in sources.items()]
        parts.append((holder.get("id") or str(number), source, target))
    return parts


def _child(parent: Element, name: str) -> Element | None:
    """The child in the parent's own namespace, so not a tool's extension of the same name."""
    return parent.find(parent.tag.removesuffix(local_name(parent)) + name)


def _marked(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iterfind(".//*[@mtype='seg']")
    return {mark.get("mid") or str(number): mark for number, mark in enumerate(marks, 1)}


def _record(segment: Segment, file: Source) -> Record:
    try:
        source, source_codes = _text_and_codes(segment.source)
        target, target_codes = _text_and_codes(segment.target)
        xml_stream.check_text(file, source + target)
    except ValueError as error:
        return Record(place=segment.place, error=str(error))
    except RecursionError:
        return Record(place=segment.place, error="its inline codes are nested too deeply")
    return Record.from_text(
        source,
        target,
        place=segment.place,
        source_lang=segment.source_lang,
        target_lang=segment.target_lang,
        raw=True,
        codes=(source_codes, target_codes),
        extra={"id": segment.id},
    )


def _text_and_codes(element: Element | None) -> tuple[str, tuple[str, ...]]:
    """The text without its inline codes, and the codes."""
    pieces: list[str] = []
    codes: list[str] = []

    def walk(parent: Element) -> None:
        pieces.append(parent.text or "")
        for child in parent:
            name, native = local_name(child), ""
            if name in _NATIVE_CODES:  # the text of a <sub> is translated, so it may differ
                native = "".join([child.text or "", *(sub.tail or "" for sub in child)])
            if name not in _ANNOTATIONS and name != "cp":
                id = child.get("id") or child.get("startRef")
                codes.append(f'<{name} id="{id}">{native}' if id else f"<{name}>{native}")
            # A line break or a variable parts the words around it, but an access key does not.
            if name == "cp" or (name in ("x", "ph") and native not in ("&", "_")):
                pieces.append("\0")
            elif name not in _NATIVE_CODES and child.get("mtype") != "x-sdl-deleted":
                walk(child)
            pieces.append(child.tail or "")

    if element is not None:
        walk(element)
    text = re.sub(r"(?<=[^\s\0(\[])\0++(?=\w)", " ", "".join(pieces)).replace("\0", "")
    return text.strip(BLANKS), tuple(codes)
