"""Writing term pairs as TBX, in the 2008 form (ISO 30042) that translation tools import."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from ..errors import InputError
from .sink import open_sink
from .source import PathName
from .xml_stream import NOT_XML, XML_LANG

_TOP = """<?xml version="1.0" encoding="UTF-8"?>
<martif type="TBX" xml:lang="en">
<martifHeader><fileDesc><sourceDesc><p>Extracted by spacy-wordalign</p></sourceDesc></fileDesc>
</martifHeader>
<text><body>
"""


def write(path: PathName, entries: Iterable[Mapping[str, Any]], langs: Iterable[str]) -> int:
    """Write an entry for each `source` and `target`, and return their number.

    Any `examples` become the terms' contexts, and the other fields a note.
    """
    count, langs = 0, [lang.replace("_", "-") for lang in langs]
    with open_sink(path) as sink:
        sink.write(_TOP.encode())
        for count, fields in enumerate(entries, 1):
            text = tostring(_entry(count, dict(fields), langs), encoding="unicode")
            if stray := re.search(NOT_XML, text):
                raise InputError(
                    f"TBX cannot hold the character {stray[0]!r}, in the entry for "
                    f"{fields['source']!r}; write CSV or JSONL"
                )
            sink.write(text.encode() + b"\n")
        sink.write(b"</body></text>\n</martif>\n")
    return count


def _entry(number: int, fields: dict[str, Any], langs: list[str]) -> Element:
    terms, examples = (fields.pop("source"), fields.pop("target")), fields.pop("examples", ())
    entry = Element("termEntry", id=f"c{number}")
    SubElement(entry, "note").text = "; ".join(
        f"{name}: {f'{x:.6g}' if isinstance(x, float) else x}" for name, x in fields.items()
    )
    for side, lang in enumerate(langs):
        group = SubElement(SubElement(entry, "langSet", {XML_LANG: lang}), "tig")
        SubElement(group, "term").text = terms[side]
        for example in examples:
            SubElement(group, "descrip", type="context").text = example[side]
    return entry
