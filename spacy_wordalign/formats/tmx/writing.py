"""Writing pairs as a translation memory."""

import json
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, BinaryIO
from xml.etree.ElementTree import Element, SubElement, tostring

from ...errors import InputError
from ..record import Record
from ..xml_stream import NOT_XML, XML_LANG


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
        if stray := re.search(NOT_XML, text.replace("\v", " ").replace("\f", " ")):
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
            variant = SubElement(unit, "tuv", {XML_LANG: _language(record, side)})
            SubElement(variant, "seg").text = getattr(record, f"{side}_text") or " ".join(words)
    return unit


def _language(record: Record, side: str) -> str:
    if not (lang := getattr(record, f"{side}_lang")):
        raise InputError(f"{record.place}: TMX must name the {side}'s language; pass --{side}-lang")
    return lang.replace("_", "-")
