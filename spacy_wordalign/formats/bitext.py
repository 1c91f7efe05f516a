"""Plain text: fast_align's `source ||| target`, and two parallel files."""

import re
from collections.abc import Iterator

from .pairing import in_step
from .record import BLANKS, Record, excerpt, join_words
from .source import Source

_SEPARATOR = re.compile(rf"(?<![^{BLANKS}])\|\|\|(?![^{BLANKS}])")
_TIGHT_SEPARATOR = re.compile(r"(?<!\|)\|\|\|(?!\|)")


def read(source: Source) -> Iterator[Record]:
    return source.records(_parse)


def read_parallel(source: Source, target: Source) -> Iterator[Record]:
    sides = [
        side.records(lambda line, place: Record(place=place, source_text=line))
        for side in (source, target)
    ]
    for left, right in in_step(sides[0], sides[1], source.name, target.name):
        if left.error or right.error:
            yield left if left.error else right
        else:
            yield Record.from_text(
                left.source_text or "", right.source_text or "", place=left.place
            )


def render(record: Record) -> str:
    if "|||" in record.source + record.target:
        raise ValueError("a token is '|||', which this format cannot hold; write JSONL or TSV")
    return f"{join_words(record.source)} ||| {join_words(record.target)}\n"


def _parse(line: str, place: str) -> Record:
    if not line.strip():
        return Record.from_text("", "", place=place)
    sides = _SEPARATOR.split(line)
    if len(sides) == 1:
        sides = _TIGHT_SEPARATOR.split(line)
    if len(sides) == 1:
        hint = "; is it a header or title row?" if place.endswith(" line 1") else ""
        raise ValueError(f"no ' ||| ' separator between source and target in {excerpt(line)}{hint}")
    if len(sides) > 2:
        raise ValueError(f"{len(sides) - 1} ' ||| ' separators where one is expected")
    return Record.from_text(sides[0].strip(BLANKS), sides[1].strip(BLANKS), place=place)
