"""Writing TSV and CSV: the source, the target, the links, and then the input's own columns."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...errors import InputWarning
from ..formulas import defuse
from ..record import Record, join_words, renamed_apart
from .columns import could_be_header
from .rows import has_doubled_quotes, is_all_quoted

_OWN_NAMES = {"source", "target", "links", "possible"}


class Columns(NamedTuple):
    """What follows the source and the target in every row of a file."""

    links: bool = False
    extra: tuple[str, ...] = ()

    @classmethod
    def of(cls, first: Iterable[Record], *, links: bool = False) -> "Columns":
        """The columns that a file's first records need. With `links`, links are yet to come."""
        records = list(first)
        items = (item for record in records for item in record.extra.items())
        extra = dict.fromkeys(name for name, value in items if not isinstance(value, dict | list))
        return cls(links or any(record.alignment is not None for record in records), tuple(extra))


def render_tsv(record: Record, number: int, columns: Columns | None) -> str:
    if columns and columns.extra == ("id",):  # not worth a header that other tools do not expect
        columns = None
    cells = _cells(record, columns)
    rows = [cells]
    # A first pair that would be taken for a header, or lose its quotation marks, needs one too.
    if number == 1 and (
        (columns and columns.extra) or could_be_header(cells) or is_all_quoted(cells)
    ):
        rows.insert(0, _header(record, columns))
    return "".join("\t".join(map(_tsv_cell, row)) + "\n" for row in rows)


def render_csv(record: Record, number: int, columns: Columns | None) -> str:
    rows = [_header(record, columns)] * (number == 1) + [_cells(record, columns)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(defuse, row) for row in rows)
    return text.getvalue()


def _header(record: Record, columns: Columns | None) -> list[str]:
    links, extra = columns or Columns()
    names = renamed_apart(dict.fromkeys(extra), _OWN_NAMES)
    return ["source", "target", *["links"] * (links or record.alignment is not None), *names]


def _cells(record: Record, columns: Columns | None) -> list[str]:
    cells = [join_words(record.source), join_words(record.target)]
    if record.alignment is not None:
        cells.append(record.alignment.to_pharaoh())
    if columns is None:
        return cells
    for name in record.extra.keys() - columns.extra:
        message = f"{name!r} is left out: it is nested, or the first pairs lack it. JSONL keeps it"
        warnings.warn(message, InputWarning, stacklevel=2)
    if not columns.extra:
        return cells
    if record.alignment is not None and not columns.links:
        raise ValueError("it has links, and the first pairs had none; write JSONL")
    cells += [""] * (2 + columns.links - len(cells))
    return cells + [_text(record.extra.get(name)) for name in columns.extra]


def _text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _tsv_cell(cell: str) -> str:
    cell = re.sub("[\t\r\n]+", " ", cell)
    return '"' + cell.replace('"', '""') + '"' if has_doubled_quotes(cell) else cell
