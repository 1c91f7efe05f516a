"""Recognise files that must never be read as lines of text."""

import re
from typing import NoReturn

from ..errors import InputError
from .source import Source

_UNPACK = "unpack it first"
_EXPORT = "save its text as plain text, CSV or JSONL"
_BINARY = [
    (rb"\xd0\xcf\x11\xe0", "a workbook or an office document", "save it as CSV or as plain text"),
    (rb"%PDF-", "a PDF document", "convert it to plain text with Poppler's `pdftotext`"),
    (rb"\{\\rtf", "an RTF document", "save it as DOCX or as plain text"),
    (rb"PAR1[\x00-\x1f]|ARROW1\x00|\xff{4}.{3}\x00|SQLite format 3\x00", "a database", _EXPORT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", _EXPORT),
    (rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\x00 ]", "an archive", _UNPACK),
]
_TIME = r"\d+:\d\d(?::\d\d)?[,.]\d+"
_SUBTITLES = re.compile(
    r"\A\s*(?:WEBVTT\b|\[Script Info\]|\{\d+\}\{\d\d+\})"
    rf"|^[ \t]*{_TIME}(?: *--> *{_TIME}|,{_TIME}\s*$)",
    re.M,
)
_XML = re.compile(r"\s*(?:<\?xml\b|<!DOCTYPE\b|<(?:html|tmx|xliff|srcset|refset|tstset)\b)", re.I)
_KEYED = {".yaml": "yaml", ".yml": "yaml", ".properties": "properties", ".arb": "json"}
KEYED_SUFFIXES = (".json", *_KEYED)
_INDENTED_JSON = re.compile(r'\s*\{[ \t]*[\r\n]\s*"[^\r\n]*"\s*:')
_SGML_SEGMENT = re.compile(r"^\s*<seg id=.*</seg>\s*$", re.M)


def refuse_other_kinds(source: Source) -> None:
    """Raise if the content is of a known kind that is not plain text."""
    refuse_binary(source)
    lines = source.head_lines()
    top = "\n".join(lines[:12])
    if keyed_format(source):
        refuse_keyed(source)
    if _SUBTITLES.search(top):
        raise InputError(
            f"{source.name} holds subtitles, whose numbers and time stamps are not text to align; "
            "`wordalign sentences` pairs the sentences of two SRT or WebVTT files"
        )
    is_xml = _XML.match(top) or (source.suffix == ".xml" and top.startswith("<"))
    if (is_xml and "|||" not in lines[0]) or _SGML_SEGMENT.search(top):
        raise InputError(
            f"{source.name} is XML or HTML, not lines of text; {_EXPORT}, or pair the sentences "
            "of two web pages with `wordalign sentences`"
        )


def keyed_format(source: Source) -> str | None:
    """Which kind of file of strings by key this is, if it can be no other kind."""
    return _KEYED.get(source.suffix) or ("json" if _INDENTED_JSON.match(source.head_text) else None)


def refuse_keyed(source: Source) -> NoReturn:
    raise InputError(
        f"{source.name} holds one language's strings by key, not pairs or lines of text; give it "
        "with another language's file, as in `wordalign convert en.json --target de.json`"
    )


def refuse_binary(source: Source) -> None:
    for magic, kind, advice in _BINARY:
        if re.match(magic, source.head, re.S):
            raise InputError(f"{source.name} is {kind}; {advice}")
