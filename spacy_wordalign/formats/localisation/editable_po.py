"""The messages of a PO file that have tags, and the place of each translation in the file."""

import re
from collections.abc import Sequence
from itertools import accumulate

import polib

from ..source import Source
from . import po
from .declared import whole_file
from .editable import EditableFile, Unit
from .messages import state_of
from .po_strings import spelling
from .spelling import Insertion

_MSGSTR = re.compile(rb'[^"]*(".*"(?:\s*\n\s*".*")*)')
_CONTROL = re.compile("[\x00-\x1f]")


def read(source: Source) -> EditableFile:
    data, encoding = whole_file(source)
    lines = data if b"\n" in data else data.replace(b"\r", b"\n")
    starts = list(accumulate((len(line) + 1 for line in lines.split(b"\n")), initial=0))
    units = []
    for record, line in po.messages(lines.decode(), source):
        markup = record.source_text or ""
        if state := state_of(markup, record.target_text or ""):
            string = _MSGSTR.match(lines, starts[line])
            assert string is not None
            text = spelling(string[1].decode(), encoding).text
            langs = record.source_lang, record.target_lang
            units.append(
                Unit(None, record.place, markup, text, *langs, state, string.span(1), True)
            )

    def insert(quoted: str, tags: Sequence[Insertion]) -> str:
        return f'"{spelling(quoted, encoding).inserted((k, _escape(tag)) for k, tag in tags)}"'

    return EditableFile(data, encoding, units, insert)


def _escape(tag: str) -> str:
    return _CONTROL.sub(lambda found: f"\\{ord(found[0]):03o}", polib.escape(tag))
