"""Translation Memory eXchange 1.4b: a pair for each `<tu>`, read and written as a stream."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from ..errors import InputError, InputWarning
from .record import BLANKS, Record
from .source import MAX_RECORD, TOO_LONG, Source
from .tmx_languages import LanguageChoice

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_STRAY = re.compile(rf"{_NOT_XML}|&#(x[0-9a-fA-F]{{1,8}}|[0-9]{{1,9}});")
# Unicode keeps these two for a program's own use. They stand in for what XML forbids.
_CONTROL, _UNDECODED = "\ufdd0", "\ufdd1"

_NATIVE_CODE = {"bpt", "ept", "it", "ph", "ut"}
_BREAK_TYPE = re.compile(r"(?i)(?:x-)?(?:[lpc]b|br|tab|(?:line|page|column)?[-_ ]?break)")
_BREAK_CODE = re.compile(
    r"(?i)<[/\s]*(?:\w+:)?(?:br|hr|p|div|li|[uod]l|d[dt]|t[dhr]|h[1-6]|tab|line-break)(?![\w-])"
    r"|\\(?:[nrt]|par|line|tab|cell|page)(?![a-z])|&(?:nbsp|#160|#10|#xa0?);|\A\s+\Z"
)
_INSIDE_A_WORD = re.compile(
    r"(?i)\s*(?:</?(?:[abius]|em|strong|span|font|su[bp]|cf|wbr)\b[^>]*>|&shy;|\xad|\\-)\s*"
)
_ENDS_A_WORD = re.compile(r"[\w.,:;!?)]")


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
            left, right = (_text(segments[lang]) for lang in chosen)
            if _CONTROL in left + right:
                raise ValueError("it holds a control character, which XML does not allow")
            source.check((left + right).replace(_UNDECODED, "\udcff"))
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            yield Record(place=place, error=str(error))
        else:
            langs = {"source_lang": chosen[0], "target_lang": chosen[1]}
            codes = tuple(_codes(segments[lang]) for lang in chosen)
            yield Record.from_text(left, right, place=place, extra=extra, codes=codes, **langs)
    if empty and empty == count:
        found = ", ".join(choice.seen) or "no text"
        raise InputError(f"{source.name} has {found}, and no unit has {choice.wanted}")
    if empty:
        message = (
            f"{source.name}: {empty} of {count} units lack {choice.wanted}, and are left empty"
        )
        warnings.warn(message, InputWarning, stacklevel=2)


def write(records: Iterable[Record], sink: BinaryIO) -> None:
    """Write each pair's text, with its `extra` and links as properties, leaving out empty sides."""
    pairs = (record for record in records if record.source or record.target)
    first = next(pairs, None)
    header = Element(
        "header",
        {"o-tmf": "spacy-wordalign"},
        creationtool="spacy-wordalign",
        creationtoolversion="1",
        segtype="sentence",
        adminlang="en",
        srclang=_language(first, "source") if first else "*all*",
        datatype="plaintext",
    )
    sink.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n')
    sink.write(tostring(header) + b"\n<body>\n")
    for record in chain([first] if first else [], pairs):
        text = tostring(_unit(record, header.get("srclang")), encoding="unicode")
        if stray := re.search(_NOT_XML, text.replace("\v", " ").replace("\f", " ")):
            raise InputError(f"{record.place}: TMX cannot hold the character {stray[0]!r}")
        sink.write(re.sub("[\v\f]", " ", text).encode() + b"\n")
    sink.write(b"</body>\n</tmx>\n")


def _unit(record: Record, file_lang: str | None) -> Element:
    properties: dict[str, Any] = dict(record.extra)
    unit = Element("tu", {"tuid": str(properties.pop("id"))} if "id" in properties else {})
    if _language(record, "source") != file_lang:
        unit.set("srclang", _language(record, "source"))
    if record.alignment:
        properties["links"] = record.alignment.to_pharaoh()
    for name, value in properties.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        SubElement(unit, "prop", type=f"x-{name}").text = text
    for side in ("source", "target"):
        if words := getattr(record, side):
            variant = SubElement(unit, "tuv", {_LANG: _language(record, side)})
            SubElement(variant, "seg").text = getattr(record, f"{side}_text") or " ".join(words)
    return unit


def _language(record: Record, side: str) -> str:
    if not (lang := getattr(record, f"{side}_lang")):
        raise InputError(f"{record.place}: TMX must name the {side}'s language; pass --{side}-lang")
    return lang.replace("_", "-")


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
    return _CONTROL if code > 0x10FFFF or re.match(_NOT_XML, chr(code)) else match[0]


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
                if not parents and _tag(element) != "tmx":
                    raise InputError(f"{source.name} is XML, but not TMX: <{_tag(element)}>")
                parents.append(element)
                continue
            parents.pop()
            if _tag(element) == "header":
                header_lang = element.get("srclang")
            elif _tag(element) == "tu":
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
        lang = variant.get(_LANG) or variant.get("lang")
        for segment in variant:
            if lang and _tag(segment) == "seg":
                segments.setdefault(lang, segment)
    return segments


def _text(segment: Element) -> str:
    """The text without its codes, with a space for each code that stands between two words."""
    parts: list[str] = []
    always = between_words = False
    for piece in _pieces(segment):
        if not isinstance(piece, str):
            code = "".join(piece.itertext())
            always |= bool(_BREAK_TYPE.fullmatch(piece.get("type", "")) or _BREAK_CODE.search(code))
            between_words |= _tag(piece) == "ph" and not _INSIDE_A_WORD.fullmatch(code)
        elif piece:
            last, first = parts[-1][-1] if parts else " ", piece[0]
            parted = always or (between_words and _ENDS_A_WORD.match(last) and first.isalnum())
            parts.append(f" {piece}" if parted and not {last, first} & set(BLANKS) else piece)
            always = between_words = False
    return "".join(parts).strip(BLANKS)


def _codes(segment: Element) -> tuple[str, ...]:
    """Each code as the original file had it, without any translated text inside it."""
    codes = (piece for piece in _pieces(segment) if not isinstance(piece, str))
    return tuple(
        "".join([code.text or "", *(sub.tail or "" for sub in code)]) or f"<{_tag(code)}/>"
        for code in codes
    )


def _pieces(element: Element) -> Iterator[str | Element]:
    yield element.text or ""
    for child in element:
        yield from [child] if _tag(child) in _NATIVE_CODE else _pieces(child)
        yield child.tail or ""


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
