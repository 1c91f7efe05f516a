"""An XLIFF, TMX or PO file whose targets can be replaced, with every other byte left as it was."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import accumulate
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

import polib
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, iterparse

from ...errors import InputError
from ...tokenization.markup import TAG
from ..source import Source
from ..tmx import units as tmx
from ..tmx.languages import LanguageChoice
from ..xml_stream import local_name
from . import po, xliff
from .declared import whole_file

_NOT_TEXT = re.compile(rb"<!\[CDATA\[.*?\]\]>|(<)", re.DOTALL)
_MSGSTR = re.compile(rb'\s*msgstr\S*\s+(".*"(?:\s*\n\s*".*")*)')


class Unit(NamedTuple):
    """A source that has tags, and its target.

    state: "plain" if the target is text alone, and otherwise "untranslated", "tagged",
        "partly tagged" or "locked".
    span: the target's bytes in the file, once that is UTF-8.
    """

    id: str | None
    place: str
    source_markup: str
    target_text: str
    source_lang: str | None
    target_lang: str | None
    state: str = "plain"
    span: tuple[int, int] = (0, 0)


@dataclass
class EditableFile:
    """`quote` spells a target's text between tags, and `wrap` a whole target in the file."""

    data: bytes
    encoding: str
    units: list[Unit]
    quote: Callable[[str], str] = str
    wrap: Callable[[str], str] = str

    def replaced(self, targets: Iterable[tuple[Unit, str]]) -> bytes:
        pieces, position = [], 0
        for unit, target in sorted(targets, key=lambda item: item[0].span):
            pieces += [self.data[position : unit.span[0]].decode(), self.wrap(target)]
            position = unit.span[1]
        pieces.append(self.data[position:].decode())
        return "".join(pieces).encode(self.encoding, "xmlcharrefreplace")


def read_editable(source: Source, format: str, source_lang: str | None = None) -> EditableFile:
    """`source_lang` chooses the source among a TMX unit's languages. All the others are targets."""
    data, encoding = whole_file(source)
    if format == "po":
        return EditableFile(data, encoding, list(_po_units(data, source)), wrap=_po_string)
    try:
        units = list(_xml_units(data, source.name, format, source_lang))
    except DefusedXmlException:
        raise InputError(f"{source.name} declares XML entities, which are not read") from None
    except ParseError as error:
        raise InputError(f"{source.name} is not well-formed XML: {error}") from None
    newline = "\r\n" if b"\r\n" in data else "\n"

    def quote(text: str) -> str:
        return escape(text, quote=False).replace("\r", "&#13;").replace("\n", newline)

    return EditableFile(data, encoding, units, quote)


class _LocatingBuilder(TreeBuilder):
    """Keeps the byte at which each element's start tag and end tag begin."""

    def __init__(self) -> None:
        super().__init__()
        self.parser = DefusedXMLParser(target=self, encoding="utf-8")
        self._expat = self.parser.parser
        self.starts: dict[Element, int] = {}
        self.ends: dict[Element, int] = {}

    def start(self, tag: Any, attrs: Any, /) -> Element:
        element = super().start(tag, attrs)
        self.starts[element] = self._expat.CurrentByteIndex
        return element

    def end(self, tag: str, /) -> Element:
        element = super().end(tag)
        self.ends[element] = self._expat.CurrentByteIndex
        return element


def _xml_units(data: bytes, name: str, format: str, source_lang: str | None) -> Iterator[Unit]:
    tree = _LocatingBuilder()

    def content(element: Element) -> tuple[int, int]:
        start = tree.starts[element]
        tag = TAG.match(data[start : data.find(b"<", start + 1)].decode())  # XML has no < in a tag
        assert tag is not None
        start += len(tag[0].encode())
        return start, max(start, tree.ends[element])

    events = iterparse(io.BytesIO(data), events=("start", "end"), parser=tree.parser)
    found = xliff.segments(events, name) if format == "xliff" else _tmx(events, name, source_lang)
    for id, place, source, target, *langs, locked in found:
        if not len(source) or (locked and target is None):
            continue
        markup = data[slice(*content(source))].decode()
        text, span, state = "", (0, 0), "untranslated"
        if target is not None and (len(target) or (target.text or "").strip()):
            text, span = target.text or "", content(target)
            if any(tag[1] for tag in _NOT_TEXT.finditer(data, *span)):
                state = "partly tagged" if _names(source) - _names(target) else "tagged"
            else:
                state = "locked" if locked else "plain"
        yield Unit(id, place, markup, text, langs[0], langs[1], state, span)


def _names(element: Element) -> Counter[str]:
    return Counter(map(local_name, element.iterfind(".//*")))


def _tmx(
    events: Iterable[tuple[str, Element]], name: str, source_lang: str | None
) -> Iterator[xliff.Segment]:
    choice = LanguageChoice(source_lang, None)
    any_pair = False
    for number, (unit, header) in enumerate(tmx.units(events, name), 1):
        variants, place = tmx.variants(unit), f"{name}, unit {number}"
        if chosen := choice.source(list(dict(variants)), unit.get("srclang"), header, place):
            any_pair = True
            id = unit.get("tuid") or str(number)
            source = next(segment for lang, segment in variants if lang == chosen)
            for lang, target in variants:
                if lang != chosen:
                    yield xliff.Segment(id, f"{place}, {lang}", source, target, chosen, lang)
    if source_lang and not any_pair:
        raise choice.nothing_in(name)


def _po_units(data: bytes, source: Source) -> Iterator[Unit]:
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    starts = list(accumulate((len(line) + 1 for line in data.split(b"\n")), initial=0))
    for record, line in po.messages(data.decode(), source):
        markup, text = record.source_text or "", record.target_text or ""
        if tags := TAG.findall(markup):
            kept = len(TAG.findall(text))
            state = "tagged" if kept >= len(tags) else "partly tagged" if kept else "plain"
            string = _MSGSTR.match(data, starts[line])
            assert string is not None
            langs = record.source_lang, record.target_lang
            state = state if text.strip() else "untranslated"
            yield Unit(None, record.place, markup, text, *langs, state, string.span(1))


def _po_string(text: str) -> str:
    return f'"{polib.escape(text)}"'
