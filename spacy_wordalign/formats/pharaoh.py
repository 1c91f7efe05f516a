"""Links alone, a pair a line: `0-0 1-2`, with `1p3` or `1?3` for a possible link."""

import re
from collections.abc import Iterator

from ..links import WordAlignment
from .record import Record, excerpt
from .source import Source

_LINK = re.compile(r"([0-9]{1,9})([-pP?])([0-9]{1,9})(?:-([SP]))?")


def parse_links(text: str) -> WordAlignment:
    sure: set[tuple[int, int]] = set()
    possible: set[tuple[int, int]] = set()
    for item in text.split():
        match = _LINK.fullmatch(item)
        if not match:
            raise ValueError(f"{excerpt(item)} is not a link such as 0-1 (sure) or 0p1 (possible)")
        is_sure = match[2] == "-" and match[4] != "P"
        (sure if is_sure else possible).add((int(match[1]), int(match[3])))
    return WordAlignment(sure, possible=possible)


def looks_like_links(text: str) -> bool:
    items = text.split()
    return bool(items) and all(_LINK.fullmatch(item) for item in items)


def read(source: Source) -> Iterator[Record]:
    return source.records(
        lambda line, place: Record(alignment=parse_links(line), place=place, links_only=True)
    )


def render(record: Record) -> str:
    return (record.alignment.to_pharaoh() if record.alignment else "") + "\n"
