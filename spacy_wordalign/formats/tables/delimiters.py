"""Which character separates a table's columns."""

import csv
import re
from collections import Counter

from ...errors import InputError
from .columns import could_be_header

NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_SPELLINGS = {name: character for character, name in NAMES.items()} | {"\\t": "\t", "pipe": "|"}
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\n ])"(?:[^"]|"")*+"(?= *(?:[\t;,|\n]|$))')


def parse_delimiter(given: str) -> str:
    delimiter = _SPELLINGS.get(given.lower(), given)
    if delimiter != "|||" and (len(delimiter) != 1 or delimiter in '"\r\n '):
        raise InputError(
            f"--delimiter takes one character, or {', '.join(NAMES.values())}; not {given!r}"
        )
    return delimiter


def has_header(lines: list[str]) -> bool:
    return any(_heads(lines[:1], delimiter) for delimiter in NAMES)


def find_delimiter(lines: list[str], *, tabs: bool) -> str:
    """The one delimiter that fits the first lines. With `tabs`, the file is called TSV."""
    if lines and (named := re.fullmatch(r"sep=([\t;,|])\s*", lines[0] + " ")):
        return named[1]
    if tabs and any("\t" in line for line in lines):
        return "\t"
    if heading := [delimiter for delimiter in NAMES if _heads(lines, delimiter)]:
        return max(heading, key=lambda delimiter: _even_rows(lines, delimiter))
    even = {delimiter: _even_rows(lines, delimiter) for delimiter in NAMES}
    if tabs:  # commas in running text are no reason to doubt the name of the file
        return ";" if lines and even[";"] == len(lines) and not _in_prose(lines, ";") else "\t"
    if not any(even.values()):
        return ","
    best = [delimiter for delimiter, count in even.items() if count == max(even.values())]
    if "\t" in best:
        return "\t"
    # A comma or semicolon with a space after it every time is punctuation, if another fits too.
    fitting = [delimiter for delimiter in best if not _in_prose(lines, delimiter)] or best + [
        delimiter
        for delimiter, count in even.items()
        if 2 * count >= len(lines) and delimiter not in best and not _in_prose(lines, delimiter)
    ]
    if len(fitting) > 1:
        names = [NAMES[delimiter] for delimiter in fitting]
        raise ValueError(
            f"both the {names[0]} and the {names[1]} cut the rows into columns; say which is the "
            f"delimiter, as in --delimiter {names[1]}"
        )
    return fitting[0]


def _rows(lines: list[str], delimiter: str) -> list[list[str]]:
    """The rows that the delimiter cuts, leaving quoted cells whole whatever their delimiter."""
    text = _QUOTED_CELL.sub(lambda cell: re.sub(r'[\t;,|\n"]', "_", cell[0]), "\n".join(lines))
    rows = csv.reader(text.replace("\r", " ").split("\n"), delimiter=delimiter)
    return [row for row in rows if len(row) > 1]


def _heads(lines: list[str], delimiter: str) -> bool:
    rows = [row for row in _rows(lines, delimiter) if sum(map(bool, row)) > 1]
    return bool(rows) and could_be_header(rows[0])


def _even_rows(lines: list[str], delimiter: str) -> int:
    return max(Counter(map(len, _rows(lines, delimiter))).values(), default=0)


def _in_prose(lines: list[str], delimiter: str) -> bool:
    rows = _rows(lines, delimiter)
    return delimiter in ",;" and all(cell.startswith(" ") for row in rows for cell in row[1:])
