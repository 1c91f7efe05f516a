"""The segments of an XLIFF or TMX file that have codes, and the place of each target in it."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.sax.saxutils import escape, quoteattr

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, iterparse

from ...errors import InputError
from ...tokenization.markup import TAG
from ..source import Source
from ..tmx import units as tmx
from ..tmx.languages import LanguageChoice
from ..xml_stream import local_name
from . import xliff
from .declared import whole_file
from .editable import EditableFile, Unit
from .spelling import Insertion, Spelling

_CDATA = re.compile(r"(?s)<!--.*?-->|<!\[CDATA\[(?P<text>.*?)\]\]>")
_CHARACTER = re.compile(
    r"""<(?:[\w.-]+:)?cp\s[^>]*?\bhex\s*=\s*["'](\w*)[^>]*?(?:/|>\s*</[^>]*)>"""
)
_PIECE = re.compile(rf"(?s)<!--.*?-->|<\?.*?\?>|{_CHARACTER.pattern}|&[^;]+;|\r\n|.")


def read(source: Source, format: str, source_lang: str | None = None) -> EditableFile:
    """`source_lang` chooses the source among a TMX unit's languages. All the others are targets."""
    data, encoding = whole_file(source)
    tree = _LocatingBuilder(data)
    events = iterparse(io.BytesIO(data), events=("start", "end"), parser=tree.parser)
    name = source.name
    found = xliff.segments(events, name) if format == "xliff" else _tmx(events, name, source_lang)
    try:
        by_unit = groupby(found, key=lambda segment: segment.unit)
        units = [unit for whole, parts in by_unit for unit in _units(whole, parts, tree)]
    except DefusedXmlException:
        raise InputError(f"{name} declares XML entities, which are not read") from None
    except ParseError as error:
        raise InputError(f"{name} is not well-formed XML: {error}") from None
    return EditableFile(data, encoding, units, _insert)


class _LocatingBuilder(TreeBuilder):
    """Keeps the byte at which each element's start tag and end tag begin, and its namespaces."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self.parser = DefusedXMLParser(target=self, encoding="utf-8")
        self._data, self._expat = data, self.parser.parser
        self._starts: dict[Element, int] = {}
        self._ends: dict[Element, int] = {}
        self._namespaces: dict[Element, dict[str, str]] = {}
        self._scopes: list[dict[str, str]] = [{"": ""}]
        self._declared: dict[str, str] = {}

    def start_ns(self, prefix: str, uri: str, /) -> None:
        self._declared[prefix] = uri

    def start(self, tag: Any, attrs: Any, /) -> Element:
        element = super().start(tag, attrs)
        self._starts[element] = self._expat.CurrentByteIndex
        outer = self._scopes[-1]
        self._scopes.append(outer | self._declared if self._declared else outer)
        self._namespaces[element], self._declared = self._scopes[-1], {}
        return element

    def end(self, tag: str, /) -> Element:
        element = super().end(tag)
        self._ends[element] = self._expat.CurrentByteIndex
        self._scopes.pop()
        return element

    def span(self, element: Element) -> tuple[int, int]:
        """The bytes between the element's tags."""
        start = self._starts[element] + len(self._start_tag(element).encode())
        return start, max(start, self._ends[element])

    def content(self, element: Element) -> str:
        return self._data[slice(*self.span(element))].decode()

    def markup(self, source: Element, target: Element) -> str:
        """The source's content, whose codes declare the namespaces that the target lacks."""
        known = self._namespaces[target].items()
        lacking = [item for item in self._namespaces[source].items() if item not in known]
        position, end = self.span(source)
        pieces = []
        for code in source if lacking else ():
            tag = self._start_tag(code)
            whole = tag + self.content(code)
            place = self._starts[code] + len(tag.rstrip("/>").encode())
            pieces.append(self._data[position:place].decode())
            position = place
            for prefix, uri in lacking:
                name = f"xmlns:{prefix}".rstrip(":")
                used = rf"[<\s]{re.escape(prefix)}:" if prefix else r"<[^\s:/>]+[\s/>]"
                if re.search(used, whole) and not re.search(rf"\s{re.escape(name)}\s*=", tag):
                    pieces.append(f" {name}={quoteattr(uri)}")
        return "".join([*pieces, self._data[position:end].decode()])

    def _start_tag(self, element: Element) -> str:
        start = self._starts[element]
        tag = TAG.match(self._data[start : self._data.find(b"<", start + 1)].decode())
        assert tag is not None  # XML has no < in a tag
        return tag[0]


def _units(
    unit: Element | None, segments: Iterable[xliff.Segment], tree: _LocatingBuilder
) -> Iterator[Unit]:
    holders = () if unit is None else (x for x in unit if local_name(x) in ("segment", "ignorable"))
    in_targets = _ids(*(target for holder in holders for target in holder.iterfind("{*}target")))
    # XLIFF 2 lets a code move to another segment's target, where it must not be repeated.
    states = [
        (x, "tied" if state == "plain" and _ids(x.source) & in_targets else state)
        for x in segments
        if (state := _state(x))
    ]
    spanned = {state for x, state in states if unit is not None and _has_half_a_pair(x.source)}
    tie = object() if spanned else None
    for segment, state in states:
        id, place, source, target = segment[:4]
        if state == "plain" and spanned - {"plain", "tagged", "untranslated"}:
            state = "tied" if _has_half_a_pair(source) else state
        markup, text, span = tree.content(source), "", (0, 0)
        if target is not None and state == "plain":
            markup, span = tree.markup(source, target), tree.span(target)
            markup = _CHARACTER.sub(lambda cp: escape(xliff.character(cp[1])), markup)
            text = _spelling(tree.content(target)).text
        langs = segment.source_lang, segment.target_lang
        yield Unit(id, place, markup, text, *langs, state, span, False, segment.originals, tie)


def _has_half_a_pair(source: Element) -> bool:
    codes = [code for code in source.iter() if code.get("isolated") != "yes"]
    starts = {code.get("id") for code in codes if local_name(code) in ("sc", "sm")}
    return starts != {code.get("startRef") for code in codes if local_name(code) in ("ec", "em")}


def _ids(*parents: Element) -> set[str]:
    return {code.attrib["id"] for parent in parents for code in parent.iterfind(".//*[@id]")}


def _state(segment: xliff.Segment) -> str | None:
    """None if the segment is of no concern."""
    source, target = segment.source, segment.target
    if not _names(source) or (segment.locked and target is None):
        return None
    if target is None or not (len(target) or (target.text or "").strip()):
        return "untranslated"
    if _names(target):
        return "partly tagged" if _names(source) - _names(target) else "tagged"
    return "locked" if segment.locked else "approved" if segment.approved else "plain"


def _names(element: Element) -> Counter[str]:
    return Counter(name for name in map(local_name, element.iterfind(".//*")) if name != "cp")


def _spelling(content: str) -> Spelling:
    """A tag cannot stand in a CDATA section, so that becomes escaped text."""
    content = _CDATA.sub(lambda x: x[0] if x["text"] is None else escape(x["text"]), content)
    return Spelling.read(content, _PIECE, _decode)


def _decode(piece: str) -> str:
    if found := _CHARACTER.match(piece):
        return xliff.character(found[1])
    if piece.startswith("&#"):
        return chr(int(piece[3:-1], 16) if piece[2] == "x" else int(piece[2:-1]))
    return {"<": "", "\r": "\n", "&": html.unescape(piece)}.get(piece[0], piece)


def _insert(content: str, tags: Sequence[Insertion]) -> str:
    return _spelling(content).inserted(tags)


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
