"""fast_align's `source ||| target`, with or without `||| links` after it."""

import re
import warnings
from collections.abc import Iterator
from functools import partial

from ...errors import InputWarning
from ..record import BLANKS, Record, excerpt, join_words
from ..source import Source
from . import numbering
from .pharaoh import looks_like_links, parse_links, split_scores

_SEPARATOR = re.compile(rf"\|\|\|(?<![^{BLANKS}]\|\|\|)(?![^{BLANKS}])")
_TIGHT_SEPARATOR = re.compile(r"(?<!\|)\|\|\|(?!\|)")


def read(source: Source) -> Iterator[Record]:
    rows = [_TIGHT_SEPARATOR.split(line) for line in source.head_lines()]
    if len(rows) > 1 and len(rows[0]) == 2 and rows[0][0].strip() and not rows[0][1].strip():
        message = f"{source.name}: the first pair has an empty target; is it a title?"
        warnings.warn(message, InputWarning, stacklevel=2)
    thirds = [split_scores(row[2])[0] for row in rows if len(row) > 2]
    if 2 * len(thirds) > len(rows) and _mostly_links(thirds):
        return numbering.records(source, partial(_parse_linked, tab=False))
    tails = [row[1].partition("\t")[2] for row in rows if len(row) == 2 and "\t" in row[1]]
    if 2 * len(tails) > len(rows) and any(map(str.strip, tails)) and _mostly_links(tails):
        return numbering.records(source, partial(_parse_linked, tab=True))
    return numbering.records(source, _parse)


def render(record: Record) -> str:
    if "|||" in record.source + record.target:
        raise ValueError("a token is '|||', which this format cannot hold; write JSONL or TSV")
    return f"{join_words(record.source)} ||| {join_words(record.target)}\n"


def _mostly_links(fields: list[str]) -> bool:
    filled = [field for field in fields if field.strip()]
    return 2 * sum(map(looks_like_links, filled)) >= len(filled)


def _fields(line: str) -> list[str]:
    fields = _SEPARATOR.split(line)
    return fields if len(fields) > 1 else _TIGHT_SEPARATOR.split(line)


def _parse(line: str, place: str) -> Record:
    if not line.strip():
        return Record.from_text("", "", place=place)
    sides = _fields(line)
    if len(sides) == 1:
        hint = "; is it a header or title row?" if place.endswith(" line 1") else ""
        raise ValueError(f"no ' ||| ' separator between source and target in {excerpt(line)}{hint}")
    if len(sides) > 2:
        raise ValueError(f"{len(sides) - 1} ' ||| ' separators where one is expected")
    return Record.from_text(sides[0].strip(BLANKS), sides[1].strip(BLANKS), place=place)


def _parse_linked(line: str, place: str, *, tab: bool) -> Record:
    """With `tab`, a tab stands before the links."""
    if len(fields := _fields(line)) < 2:
        return _parse(line, place)
    if tab:
        fields[1:2] = fields[1].split("\t", 1)
    elif len(fields) == 2:
        fields = _TIGHT_SEPARATOR.split(line)
    links, scores = split_scores("|||".join(fields[2:]))
    return Record.from_text(
        fields[0].strip(BLANKS),
        fields[1].strip(BLANKS),
        alignment=parse_links(links),
        place=place,
        extra={"scores": " ".join(scores)} if scores else {},
    )
