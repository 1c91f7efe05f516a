"""XLIFF 1.0 to 2.x: a pair for each segment, read as a stream."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...errors import InputError
from .. import xml_stream
from ..record import BLANKS, Record
from ..source import Source
from ..tmx.segments import is_break
from ..xml_stream import XML_LANG, local_name
from .declared import warn_if_other_languages

_UNITS = ("trans-unit", "unit")
_NATIVE_CODES = {"ph", "bpt", "ept", "it", "ut"}
_ANNOTATIONS = {"mrk", "sm", "em"}
# These hold sources and units too, but as suggestions or stored originals.
_NOT_CONTENT = {"header", "skeleton", "matches", "alt-trans"}
# These stand for codes while a text is put together. No text holds either.
_VARIABLE, _BREAK = "\0", "\ud800"
_GAP = re.compile(f"[{_VARIABLE}{_BREAK}]+")
_APPROVED_STATES = ("reviewed", "signed-off", "final")
# The attributes that show a code's original, and those that name it in the unit's originalData.
_SHOWN = ("equiv-text", "equiv", "equivStart", "equivEnd", "disp", "dispStart", "dispEnd")
_DATA_REFS = ("dataRef", "dataRefStart", "dataRefEnd")


class Segment(NamedTuple):
    """`target` is None where there is no translation yet.

    locked: it has translate="no", or inherits that from a group or a file.
    approved: its state says that the translation has passed a review.
    originals: the unit's `originalData`, by id.
    unit: the element that holds it, with any other segments.
    """

    id: str
    place: str
    source: Element
    target: Element | None
    source_lang: str | None
    target_lang: str | None
    locked: bool = False
    approved: bool = False
    originals: Mapping[str, str] = {}
    unit: Element | None = None


class _Scope(NamedTuple):
    """An open element, and what its descendants inherit."""

    element: Element
    locked: bool
    is_content: bool


def read(source: Source, source_lang: str | None, target_lang: str | None) -> Iterator[Record]:
    records = (
        _record(segment, source)
        for segment in segments(xml_stream.events(source, _UNITS), source.name)
        if segment.target is not None or not segment.locked
    )
    yield from warn_if_other_languages(records, source_lang, target_lang)


def segments(events: Iterable[tuple[str, Element]], name: str) -> Iterator[Segment]:
    """The segments among a parser's start and end events. Finished units leave the tree."""
    scopes = [_Scope(Element(""), locked=False, is_content=True)]
    langs: tuple[str | None, str | None] = (None, None)
    count = 0
    for event, element in events:
        tag = local_name(element)
        if event == "start":
            if len(scopes) == 1 and tag != "xliff":
                raise InputError(f"{name} is XML, but not XLIFF: <{tag}>")
            if len(scopes) == 1:
                langs = element.get("srcLang"), element.get("trgLang")
            elif tag == "file" and "source-language" in element.attrib:
                langs = element.get("source-language"), element.get("target-language")
            translate, outer = element.get("translate"), scopes[-1]
            locked = translate == "no" if translate else outer.locked
            scopes.append(_Scope(element, locked, outer.is_content and tag not in _NOT_CONTENT))
            continue
        _, locked, is_content = scopes.pop()
        if tag in _UNITS and is_content:
            count += 1
            unit = element.get("id") or str(count)
            parts = _parts(element, f"{name}, unit {unit}")
            originals = _originals(element)
            for part, source, target, state in parts:
                many = len(parts) > 1
                yield Segment(
                    f"{unit}/{part}" if many else unit,
                    f"{name}, unit {unit}" + f", segment {part}" * many,
                    source,
                    target,
                    source.get(XML_LANG) or langs[0],
                    (None if target is None else target.get(XML_LANG)) or langs[1],
                    locked and source.find(".//*[@translate='yes']") is None,
                    state in _APPROVED_STATES or element.get("approved") == "yes",
                    originals,
                    element,
                )
        if tag in (*_UNITS, "group") and is_content:
            del scopes[-1].element[:]  # the parser's events still hold any later sibling


def character(hex: str) -> str:
    """What `<cp hex="…"/>` stands for, or U+FFFD where no text could hold that."""
    code = int(hex, 16) if re.fullmatch("[0-9a-fA-F]+", hex) else 0
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd"


def _originals(unit: Element) -> dict[str, str]:
    held = _child(unit, "originalData")
    return {data.get("id", ""): "".join(data.itertext()) for data in ([] if held is None else held)}


def _parts(unit: Element, place: str) -> list[tuple[str, Element, Element | None, str | None]]:
    """The id, source, target and state of each segment of a unit."""
    if local_name(unit) == "unit":
        holders = [child for child in unit if local_name(child) == "segment"]
    else:
        holders = [unit]
    parts = []
    for number, holder in enumerate(holders, 1):
        source, target = _child(holder, "source"), _child(holder, "target")
        if source is None:
            raise InputError(f"{place} has no <source>")
        state = holder.get("state") or (None if target is None else target.get("state"))
        sources, targets = _marked(_child(holder, "seg-source")), _marked(target)
        # A target that ignores the source's segmentation is the translation of the whole unit.
        if sources and targets and targets.keys() <= sources.keys():
            return [(mid, marked, targets.get(mid), state) for mid, marked in sources.items()]
        parts.append((holder.get("id") or str(number), source, target, state))
    return parts


def _child(parent: Element, name: str) -> Element | None:
    """The child in the parent's own namespace, so not a tool's extension of the same name."""
    return parent.find(parent.tag.removesuffix(local_name(parent)) + name)


def _marked(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iterfind(".//*[@mtype='seg']")
    return {mark.get("mid") or str(number): mark for number, mark in enumerate(marks, 1)}


def _record(segment: Segment, file: Source) -> Record:
    try:
        source, source_codes = _text_and_codes(segment.source, segment)
        target, target_codes = _text_and_codes(segment.target, segment)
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


def _text_and_codes(element: Element | None, segment: Segment) -> tuple[str, tuple[str, ...]]:
    """The text without its inline codes, and the codes."""
    pieces: list[str] = []
    codes: list[str] = []
    source_ids = {code.get("id") for code in segment.source.iter()}

    def walk(parent: Element) -> None:
        pieces.append(parent.text or "")
        for child in parent:
            name, native = local_name(child), ""
            if name in _NATIVE_CODES:  # the text of a <sub> is translated, so it may differ
                native = "".join([child.text or "", *(sub.tail or "" for sub in child)])
            id = child.get("id") or child.get("startRef")
            is_code = name not in _ANNOTATIONS and name != "cp"
            # A translator may repeat a code, and says so with copyOf.
            if is_code and (id in source_ids or not child.get("copyOf")):
                codes.append(f'<{name} id="{id}">{native}' if id else f"<{name}>{native}")
            original = native or "".join(
                segment.originals.get(child.get(key, ""), "") for key in _DATA_REFS
            )
            gap = _BREAK * (is_code and _is_break(child, original))
            pieces.append(gap)
            if name == "cp":
                pieces.append(character(child.get("hex", "")))
            # A variable parts the words around it, but an access key does not.
            elif name in ("x", "ph") and original not in ("&", "_"):
                pieces.append(_VARIABLE)
            elif name not in _NATIVE_CODES and child.get("mtype") != "x-sdl-deleted":
                walk(child)
            pieces.extend([gap, child.tail or ""])

    if element is not None:
        walk(element)
    return _GAP.sub(_space, "".join(pieces)).strip(BLANKS), tuple(codes)


def _is_break(code: Element, original: str) -> bool:
    kind = code.get("ctype") or code.get("subType") or ""
    shown = (code.get(key, "") for key in _SHOWN)
    return any(is_break(kind, text) for text in (original, *shown))


def _space(gap: re.Match[str]) -> str:
    before, after = gap.string[gap.start() - 1 : gap.start()], gap.string[gap.end() : gap.end() + 1]
    if not (before.strip() and after.strip()):
        return ""
    return " " * (_BREAK in gap[0] or (before not in "([" and bool(re.match(r"\w", after))))
