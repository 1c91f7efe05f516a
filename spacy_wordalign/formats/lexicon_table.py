"""Writing a lexicon's rows as CSV, TSV or JSONL."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from typing import Any

from .formulas import defuse
from .json_lines import json_line
from .sink import open_sink
from .source import PathName

FORMATS = ("csv", "tsv", "jsonl")
VERSION = 1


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
                text.write(json_line(dict(zip(fields, row, strict=True), version=VERSION)))
            else:
                table.writerow(map(_cell, row))
            count += 1
    return count


def write_terms(
    path: PathName,
    fields: Sequence[str],
    terms: Iterable[Sequence[Any]],
    format: str,
    examples: int,
) -> int:
    """A term's last field is its examples. A table has two columns for each of `examples`."""
    if format == "jsonl":
        rows = ([*term[:-1], [example._asdict() for example in term[-1]]] for term in terms)
        return write(path, fields, rows, format)
    names = [f"{side}_example_{k + 1}" for k in range(examples) for side in ("source", "target")]
    rows = (
        [*term[:-1], *(text for example in term[-1] for text in example[:2])]
        + ["", ""] * (examples - len(term[-1]))
        for term in terms
    )
    return write(path, [*fields[:-1], *names], rows, format)


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.6g}"
    return defuse(value) if isinstance(value, str) else value
