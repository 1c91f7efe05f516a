"""Writing a lexicon's rows as CSV, TSV or JSONL."""

import codecs
import csv
import json
from collections.abc import Iterable, Sequence
from typing import Any

from .sink import open_sink
from .source import PathName

FORMATS = ("csv", "tsv", "jsonl")
VERSION = 1
# A spreadsheet runs a cell that starts with one of these, also in their full-width forms.
_FORMULA = tuple("=+-@＝＋－＠")


def write(path: PathName, fields: Sequence[str], rows: Iterable[Sequence[Any]], format: str) -> int:
    """Write the rows and return their number."""
    count = 0
    with open_sink(path) as sink:
        text = codecs.getwriter("utf-8")(sink)
        table = csv.writer(text, dialect="excel-tab" if format == "tsv" else "excel")
        if format != "jsonl":
            table.writerow(fields)
        for row in rows:
            if format == "jsonl":
                entry = dict(zip(fields, row, strict=True), version=VERSION)
                text.write(json.dumps(entry, ensure_ascii=False) + "\n")
            else:
                table.writerow(map(_cell, row))
            count += 1
    return count


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, str) and (
        value[:1] in ("\t", "\r") or value.lstrip().startswith(_FORMULA)
    ):
        return "'" + value
    return value
