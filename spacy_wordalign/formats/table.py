"""TSV and CSV, which include XL-WA (source, target, links) and MultiMWA."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..errors import InputError, InputWarning
from ..links import WordAlignment
from .columns import Layout, could_be_header, data_layout, header_layout
from .pharaoh import looks_like_links, parse_links
from .record import BLANKS, Record, excerpt, join_words
from .source import Source

_ROWS_TO_GUESS_FROM = 100
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}


class _Row(NamedTuple):
    line: int
    cells: list[str]
    error: str | None = None


def read(
    source: Source, *, tabs: bool, columns: Sequence[str] = (), header: bool | None = None
) -> Iterator[Record]:
    delimiter = _guess_delimiter(source.head_lines(), tabs)
    rows = _tab_rows(source) if tabs and delimiter == "\t" else _csv_rows(source, delimiter)
    first = list(islice(rows, _ROWS_TO_GUESS_FROM))
    try:
        layout, headings = _layout([row.cells for row in first], columns, header)
    except ValueError as error:
        raise InputError(f"{source.name}: {error}") from None
    if header is None and (doubt := _doubt(first, layout, headings, source)):
        warnings.warn(doubt, InputWarning, stacklevel=2)
    for index, row in enumerate(chain(first, rows)):
        place = source.place(row.line)
        try:
            source.check("".join(row.cells))
            if row.error:
                raise ValueError(row.error)
            if index < headings:
                yield Record(place=place, heading=True)
            else:
                yield _record(row.cells, layout, place, _DELIMITERS[delimiter])
        except ValueError as error:
            on_top = index == 0 and "is not a link" in str(error)
            hint = "; if this row is a header, pass --header" if on_top else ""
            yield Record(place=place, error=f"{error}{hint}")


def render_tsv(record: Record, number: int) -> str:
    cells = _cells(record)
    # A first pair that reads like a header needs a real one above it.
    header = "source\ttarget\tlinks\n" if number == 1 and could_be_header(cells) else ""
    quoted = ['"' + c.replace('"', '""') + '"' if _needs_unquoting(c) else c for c in cells]
    return header + "\t".join(quoted) + "\n"


def render_csv(record: Record, number: int) -> str:
    cells = _cells(record)
    rows = [["source", "target", "links"][: len(cells)], cells] if number == 1 else [cells]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _cells(record: Record) -> list[str]:
    links = [] if record.alignment is None else [record.alignment.to_pharaoh()]
    return [join_words(record.source), join_words(record.target), *links]


def _layout(
    rows: list[list[str]], columns: Sequence[str], header: bool | None
) -> tuple[Layout, int]:
    """Return the layout, and how many rows come before the data."""
    filled = [k for k, row in enumerate(rows) if _filled(row) > 1]
    if filled and header is not False:
        top = filled[0]
        if layout := header_layout(rows[top], columns):
            return layout, top + 1
        if header:
            return data_layout(rows[top + 1 :], columns), top + 1
    names_delimiter = bool(rows) and rows[0][:1] == ["sep="]  # Excel's first line
    return data_layout(rows[names_delimiter:], columns), int(names_delimiter)


def _doubt(rows: list[_Row], layout: Layout, headings: int, source: Source) -> str | None:
    """What was guessed about the top of the table that might be wrong."""
    if layout.names and layout.names[layout.source].lower() not in ("source", "src"):
        place = source.place(rows[headings - 1].line)
        return f"{place} is read as a header, not as a pair (--no-header if it is one)"
    for row in rows[headings : headings + 1]:
        if not layout.names and len(row.cells) > 1 and _filled(row.cells) == 1:
            return f"{source.place(row.line)} is read as a pair with an empty side; is it a title?"
    return None


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _record(cells: list[str], layout: Layout, place: str, delimiter: str) -> Record:
    if not "".join(cells).strip(BLANKS) or (len(cells) == 1 and cells[0].isspace()):
        return Record(place=place)
    needed = max(layout.source, layout.target) + 1
    if len(cells) < needed:
        raise ValueError(
            f"expected {needed} {delimiter}-separated columns, found {len(cells)} in "
            f"{excerpt(cells[0])}; is it a title row, or split by another character?"
        )
    if "".join(cells[layout.width :]).strip():
        raise ValueError(
            f"{len(cells)} columns where the other rows have {layout.width}; "
            f"does the text hold a {delimiter}?"
        )
    values = dict(enumerate(cell.strip(BLANKS) for cell in cells))
    source, target = values.pop(layout.source), values.pop(layout.target)
    alignment = None if layout.links is None else parse_links(values.pop(layout.links, ""))
    if alignment is not None and layout.possible is not None:
        possible = alignment.possible | parse_links(values.pop(layout.possible, "")).pairs
        alignment = WordAlignment(alignment.sure, possible=possible)
    extra = {name: values[k] for k, name in enumerate(layout.names) if name and k in values}
    return Record.from_text(source, target, alignment=alignment, place=place, extra=extra)


def _guess_delimiter(lines: list[str], tabs: bool) -> str:
    """Prefer a delimiter that gives a header, then the one that cuts rows most evenly."""
    if lines and (named := re.fullmatch(r"sep=([\t;,|])\r?", lines[0])):
        return named[1]
    if tabs and any("\t" in line for line in lines):
        return "\t"

    def merit(delimiter: str) -> tuple[bool, int]:
        try:
            rows = [row for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1]
            has_header = bool(rows) and could_be_header(rows[0])
        except csv.Error:
            return False, 0
        widths = [len(row) for row in rows]
        return has_header, max(map(widths.count, set(widths)), default=0)

    csv.field_size_limit(2**31 - 1)
    best = max(_DELIMITERS, key=merit)
    if tabs:  # commas in running text are no reason to doubt the name of the file
        return best if merit(best)[0] or (best == ";" and merit(best)[1] == len(lines)) else "\t"
    return best if merit(best)[1] else ","


def _needs_unquoting(cell: str) -> bool:
    """In TSV a quotation mark is text, unless a spreadsheet has plainly added it."""
    return '""' in cell[1:-1] and bool(_QUOTED.fullmatch(cell))


def _tab_rows(source: Source) -> Iterator[_Row]:
    top = next((line for line in source.head_lines() if "\t" in line), "").rstrip("\r").split("\t")
    inner = [cell[1:-1] for cell in top if _QUOTED.fullmatch(cell)]
    all_quoted = any(map(looks_like_links, inner[2:])) or could_be_header(inner)
    is_quoted = _QUOTED.fullmatch if all_quoted else _needs_unquoting
    for number, line in enumerate(source.lines(), 1):
        cells = line.split("\t")
        yield _Row(number, [c[1:-1].replace('""', '"') if is_quoted(c) else c for c in cells])


def _csv_rows(source: Source, delimiter: str) -> Iterator[_Row]:
    lines = (line.rstrip(" ") + "\n" for line in source.lines())
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        start = reader.line_num + 1
        try:
            yield _Row(start, next(reader))
        except StopIteration:
            return
        except csv.Error as error:
            cause = f"a quotation mark is unclosed or misplaced, or a line end is stray ({error})"
            if reader.line_num > start:  # rows were swallowed, so skipping would shift the rest
                raise InputError(f"{source.place(start)}: {cause}") from None
            yield _Row(start, [], cause)
