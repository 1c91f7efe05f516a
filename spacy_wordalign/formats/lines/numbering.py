"""Files that start each line with the pair's number and a tab, as SimAlign's do."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..record import Record, excerpt
from ..source import Source

# A number, or an identifier such as s12 or doc3:7, but not the "1." of a list. Editors strip the
# tab from a line with nothing after it.
_NUMBERED = re.compile(r" *([A-Za-z_.:#/-]*+[0-9][\w.:#/-]*+)(?<!\W) *\t(.*)| *([0-9]+) *()", re.S)
_LINK = re.compile(r"[0-9]+[-pP][0-9]+-?[SPsp]?")


def is_numbered(lines: list[str]) -> bool:
    """Whether nearly all of a file's first lines have a number and a tab before their content."""
    matches = filter(None, map(_NUMBERED.fullmatch, lines))
    found = [match for match in matches if not _LINK.fullmatch(match[1] or "")]
    return len(found) > 0.6 * len(lines) and any((match[2] or "").strip() for match in found)


def without_numbers(lines: list[str]) -> list[str]:
    return [line.partition("\t")[2] for line in lines] if is_numbered(lines) else lines


def records(source: Source, parse: Callable[[str, str], Record]) -> Iterator[Record]:
    """As `source.records(parse)`, with the lines' numbers taken off if they have any."""
    if not is_numbered(source.head_lines()):
        return source.records(parse)
    return numbered_records(source, parse, _split)


def numbered_records(
    source: Source, parse: Callable[[str, str], Record], split: Callable[[str], tuple[str, str]]
) -> Iterator[Record]:
    """`split` gives a line's number and content. Blank lines have no number, and are no pairs."""

    def parse_numbered(line: str, place: str) -> Record:
        if not line.strip():
            return Record()
        number, content = split(line)
        try:
            record = parse(content, place)
        except ValueError as error:
            record = Record(place=place, error=str(error))
        plain = (number.lstrip("0") or "0") if number.isdecimal() else number
        return replace(record, number=plain, extra={"id": number, **record.extra})

    return (record for record in source.records(parse_numbered) if record.place)


def _split(line: str) -> tuple[str, str]:
    if not (match := _NUMBERED.fullmatch(line)):
        raise ValueError(f"expected a number and a tab, as on the other lines, in {excerpt(line)}")
    return match[1] or match[3], match[2] or ""
