"""Parse XML a unit at a time, so that a stray character spoils its own unit and no other."""

import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from ..errors import InputError
from .localisation.declared import use_declared_encoding
from .source import MAX_RECORD, TOO_LONG, Source

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_STRAY = re.compile(rf"{NOT_XML}|&#(x[0-9a-fA-F]{{1,8}}|[0-9]{{1,9}});")
# Unicode keeps these two for a program's own use. They stand in for what XML forbids.
_CONTROL, _UNDECODED = "\ufdd0", "\ufdd1"


def events(source: Source, unit_tags: Collection[str]) -> Iterator[tuple[str, Element]]:
    """The parser's start and end events. The limit on a record's length applies to each unit."""
    use_declared_encoding(source)
    feed = _Feed(source)
    try:
        for event, element in iterparse(feed, events=("start", "end")):
            if event == "end" and local_name(element) in unit_tags:
                feed.units, feed.since_unit = feed.units + 1, 0
            yield event, element
    except DefusedXmlException:
        raise InputError(f"{source.name} declares XML entities, which are not read") from None
    except (ParseError, LookupError) as error:
        raise InputError(f"{source.name} is not well-formed XML: {error}") from None


def check_text(source: Source, text: str) -> None:
    """Raise ValueError if the file had a stray character in this text."""
    if _CONTROL in text:
        raise ValueError("it holds a control character, which XML does not allow")
    source.check(text.replace(_UNDECODED, "\udcff"))


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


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
