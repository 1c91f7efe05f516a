"""Reading TSV and CSV, which include XL-WA (source, target, links) and MultiMWA."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ...errors import InputError, InputWarning
from ...links import WordAlignment
from .. import formulas
from ..lines.pharaoh import parse_links
from ..record import BLANKS, Record, excerpt
from ..source import MAX_RECORD, Source
from .column_names import is_known, plain, side_of
from .columns import Layout, data_layout, header_layout, names_sides
from .delimiters import NAMES, find_delimiter
from .rows import Row, csv_rows, tab_rows

_ROWS_TO_GUESS_FROM = 100
_TITLE_ROWS = 5

logger = logging.getLogger(__name__)


def read_tsv(
    source: Source,
    format: str | None,
    delimiter: str | None,
    columns: Sequence[str],
    header: bool | None,
) -> Iterator[Record]:
    """`format` is the one that the user named, if any."""
    delimiter = delimiter or find_delimiter(source.head_lines(), tabs=True)
    if delimiter != "\t":
        return read_csv(source, delimiter, columns, header)
    return _read(source, tab_rows(source, guess_quoting=not format), delimiter, columns, header)


def read_csv(
    source: Source, delimiter: str | None, columns: Sequence[str], header: bool | None
) -> Iterator[Record]:
    try:
        delimiter = delimiter or find_delimiter(source.head_lines(), tabs=False)
    except ValueError as error:
        raise InputError(f"{source.name}: {error}") from None
    return _read(source, csv_rows(source, delimiter), delimiter, columns, header)


def _read(
    source: Source, rows: Iterator[Row], delimiter: str, columns: Sequence[str], header: bool | None
) -> Iterator[Record]:
    first = _first_rows(rows)
    try:
        layout, headings = _layout([row.cells for row in first], columns, header)
    except ValueError as error:
        raise InputError(f"{source.name}: {error}") from None
    _report(source, first, layout, headings, columns, header)
    header_cells = first[headings - 1].cells if layout.names else None
    # CSV that this package wrote has an apostrophe before each cell that looks like a formula.
    is_defused = delimiter != "\t" and layout.names[:2] == ("source", "target")
    if is_defused:
        layout = replace(layout, names=tuple(map(formulas.restore, layout.names)))
    own = _own_columns(layout)
    for index, (line, cells, fault) in enumerate(chain(first, rows)):
        place = source.place(line)
        try:
            source.check("".join(cells))
            if fault:
                raise ValueError(fault)
            if index < headings:
                yield Record(place=place, heading=True)
                continue
            if cells == header_cells:
                message = f"{place} repeats the header, and is read as a pair"
                warnings.warn(message, InputWarning, stacklevel=2)
                header_cells = None
            cells = list(map(formulas.restore, cells)) if is_defused else cells
            yield _record(cells, layout, own, place, NAMES.get(delimiter, repr(delimiter)))
        except ValueError as error:
            on_top = index == 0 and "is not a link" in str(error)
            hint = "; if this row is a header, pass --header" if on_top else ""
            yield Record(place=place, error=f"{error}{hint}")


def _first_rows(rows: Iterator[Row]) -> list[Row]:
    first, size = [], 0
    for row in rows:
        first.append(row)
        size += sum(map(len, row.cells)) + len(row.cells)
        if len(first) == _ROWS_TO_GUESS_FROM or size > MAX_RECORD:
            break
    return first


def _layout(
    rows: list[list[str]], columns: Sequence[str], header: bool | None
) -> tuple[Layout, int]:
    """Return the layout, and how many rows come before the data."""
    filled = [k for k, row in enumerate(rows) if _filled(row) > 1]
    if filled and header is not False:
        # A title may fill two cells, as in "Exported, 1 May", above a header that fills more.
        widest = max(filled[:_TITLE_ROWS], key=lambda k: _filled(rows[k]))
        is_plain = sum(bool(side_of(plain(cell))) for cell in rows[widest]) > 1
        for top in dict.fromkeys([filled[0], widest if is_plain else filled[0]]):
            if header and not columns and not names_sides(rows[top]):
                continue
            if layout := header_layout(rows[top], rows[top + 1 :], columns):
                return layout, top + 1
        if header:
            top = filled[0]
            layout = data_layout(rows[top + 1 :], columns)
            names = tuple(cell.strip() for cell in rows[top])
            if len(names) > max(layout.source, layout.target, layout.links or 0):
                layout = replace(layout, names=names, width=max(layout.width, len(names)))
            return layout, top + 1
    names_delimiter = bool(rows) and rows[0][:1] == ["sep="]  # Excel's first line
    return data_layout(rows[names_delimiter:], columns), int(names_delimiter)


def _report(
    source: Source,
    rows: list[Row],
    layout: Layout,
    headings: int,
    columns: Sequence[str],
    header: bool | None,
) -> None:
    """Say which columns were taken, and warn of a guess about the top rows that may be wrong."""
    is_guess = header is None and not columns
    if layout.names:
        place = source.place(rows[headings - 1].line)
        roles = {"source": layout.source, "target": layout.target, "links": layout.links}
        taken = ", ".join(
            f"{layout.names[k]!r} as the {role}" for role, k in roles.items() if k is not None
        )
        if is_guess and not plain(layout.names[layout.source]).startswith(("source", "src")):
            message = f"{place} is read as a header (--no-header if it is a pair): taking {taken}"
            warnings.warn(message, InputWarning, stacklevel=2)
        else:
            logger.info("%s is a header: taking %s", place, taken)
    elif not headings and (filled := [row for row in rows if _filled(row.cells)]):
        top, place = filled[0], source.place(filled[0].line)
        if is_guess and len(top.cells) > 1 and _filled(top.cells) == 1:
            message = f"{place} is read as a pair with an empty side; is it a title?"
        elif header is None and _may_be_header([row.cells for row in filled], layout):
            message = f"{place} is read as a pair; if it is a header, pass --header"
        else:
            return
        warnings.warn(message, InputWarning, stacklevel=2)


def _may_be_header(rows: list[list[str]], layout: Layout) -> bool:
    """Whether the first row has a known name, or is two bare words above rows of sentences."""
    sides = (layout.source, layout.target)
    names, *rest = ([cell.strip() for k, cell in enumerate(row) if k in sides] for row in rows)
    if any(len(name) > 3 and is_known(plain(name)) for name in names):
        return True
    sentences = [row for row in rest if " " in "".join(row)]
    return all(map(str.isidentifier, names)) and len(sentences) > max(1, 0.9 * len(rest))


def _own_columns(layout: Layout) -> dict[str, int]:
    """The other named columns. One that repeats a name gets its number added."""
    own: dict[str, int] = {}
    for k, name in enumerate(layout.names):
        if name and k not in (layout.source, layout.target, layout.links, layout.possible):
            own[f"{name}_{k + 1}" if name in own else name] = k
    return own


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _record(
    cells: list[str], layout: Layout, own: dict[str, int], place: str, delimiter: str
) -> Record:
    if not "".join(cells).strip(BLANKS) or (len(cells) == 1 and cells[0].isspace()):
        return Record(place=place)
    needed = max(layout.source, layout.target) + 1
    if len(cells) < needed:
        is_wrapped = delimiter == "tab" and cells[-1].count('"') % 2
        cause = (
            "if a quoted cell spans lines, pass --input-format csv"
            if is_wrapped
            else "is it a title row, or split by another --delimiter?"
        )
        raise ValueError(
            f"expected {needed} {delimiter}-separated columns, found {len(cells)} in "
            f"{excerpt(cells[0])}; {cause}"
        )
    if "".join(cells[layout.width :]).strip():
        raise ValueError(
            f"{len(cells)} columns where the other rows have {layout.width}; "
            f"does the text hold a {delimiter}?"
        )
    values = dict(enumerate(cell.strip(BLANKS) for cell in cells))
    extra = {name: values[k] for name, k in own.items() if k in values}
    texts = values[layout.source], values[layout.target]
    if layout.by_character:
        from .character_links import linked_record  # which loads ICU

        record = linked_record(*texts, values.get(layout.links or 0, ""))
        return replace(record, place=place, extra=extra)
    alignment = None if layout.links is None else parse_links(values.get(layout.links, ""))
    if alignment is not None and layout.possible is not None:
        possible = alignment.possible | parse_links(values.get(layout.possible, "")).pairs
        alignment = WordAlignment(alignment, possible=possible)
    return Record.from_text(*texts, alignment=alignment, place=place, extra=extra)
