"""Cut a table's lines into cells, by the quoting rules of CSV or of TSV."""

import csv
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError, InputWarning
from ..lines.pharaoh import looks_like_links
from ..source import MAX_RECORD, TOO_LONG, Source
from .columns import could_be_header

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Tokenised text has a space inside its quotation marks.
_TIGHTLY_QUOTED = re.compile(r'"(?! )(?:[^"]|"")*+(?<! )"')
_NUMBER = re.compile(r"[-+.\d]*")


class Row(NamedTuple):
    line: int
    cells: list[str]
    error: str | None = None


def csv_rows(source: Source, delimiter: str) -> Iterator[Row]:
    size = 0

    def lines() -> Iterator[str]:
        nonlocal size
        for line in source.lines():
            if (size := size + len(line) + 1) > MAX_RECORD:
                raise InputError(f"{source.place(start)}: {TOO_LONG}; is a quotation unclosed?")
            yield line.rstrip(" ") + "\n"

    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        start, size = reader.line_num + 1, 0
        try:
            yield Row(start, next(reader))
        except StopIteration:
            return
        except csv.Error as error:
            cause = f"a quotation mark is unclosed or misplaced, or a line end is stray ({error})"
            if reader.line_num > start:  # rows were swallowed, so skipping would shift the rest
                raise InputError(f"{source.place(start)}: {cause}") from None
            yield Row(start, [], cause)


def tab_rows(source: Source, *, guess_quoting: bool) -> Iterator[Row]:
    """In TSV a quotation mark is text, unless a program has plainly added it."""
    rows = [line.split("\t") for line in source.head_lines() if "\t" in line]
    inner = [cell[1:-1] for cell in (rows[0] if rows else ()) if _QUOTED.fullmatch(cell)]
    if any(map(looks_like_links, inner[2:])) or could_be_header(inner):
        yield from csv_rows(source, "\t")
        return
    if guess_quoting and rows and all(map(is_all_quoted, rows)):
        _warn(source, "every cell is in quotation marks, which are taken off", "tsv keeps them")
        yield from csv_rows(source, "\t")
        return
    cells = [cell for row in rows for cell in row if '"' not in cell[1:-1]]
    quoted = [bool(_TIGHTLY_QUOTED.fullmatch(cell)) for cell in cells]
    if guess_quoting and any(quoted) and quoted == ["," in cell for cell in cells]:
        cause = "the cells with a comma are in quotation marks, which are read as text"
        _warn(source, cause, "csv takes them off")
    for number, line in enumerate(source.lines(), 1):
        cells = line.split("\t")
        if '""' in line:
            cells = [c[1:-1].replace('""', '"') if has_doubled_quotes(c) else c for c in cells]
        yield Row(number, cells)


def has_doubled_quotes(cell: str) -> bool:
    return '""' in cell[1:-1] and bool(_QUOTED.fullmatch(cell))


def is_all_quoted(cells: list[str]) -> bool:
    texts = [cell for cell in cells if not _NUMBER.fullmatch(cell.strip())]
    return len(texts) > 1 and all(map(_TIGHTLY_QUOTED.fullmatch, texts))


def _warn(source: Source, cause: str, remedy: str) -> None:
    warnings.warn(f"{source.name}: {cause} (--input-format {remedy})", InputWarning, stacklevel=2)
