"""Links alone, a pair a line: `0-0 1-2`, with `1p3`, `1?3` or `1-3P` for a possible link."""

import re
from collections.abc import Iterator

from ...links import WordAlignment
from ..record import Record, excerpt
from ..source import Source
from . import numbering

_FRACTION = r"(?:[0-9]*\.[0-9]+(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)"
_LINK = re.compile(
    r"([0-9]{1,9})([-pP?])([0-9]{1,9})(?:[-:/]?([SPsp]))?"
    rf"(?:[:/]({_FRACTION}|[01])|-({_FRACTION}))?"
)
_NUMBER = re.compile(rf"[-+]?(?:{_FRACTION}|[0-9]+|inf|nan)")
_FIELD_END = re.compile(r"\t|\|\|\|")


def parse_links(text: str) -> WordAlignment:
    """A link may have its score after it, as in `0-1:0.9`."""
    sure: list[tuple[int, int, float]] = []
    possible: list[tuple[int, int, float]] = []
    for item in text.split():
        match = _LINK.fullmatch(item)
        if not match:
            raise ValueError(f"{excerpt(item)} is not a link such as 0-1 (sure) or 0p1 (possible)")
        i, sign, j, kind, score, other_score = match.groups()
        is_sure = sign == "-" and kind not in ("P", "p")
        (sure if is_sure else possible).append((int(i), int(j), float(score or other_score or 1)))
    return WordAlignment(sure, possible=possible)


def looks_like_links(text: str) -> bool:
    items = text.split()
    return bool(items) and all(map(_LINK.fullmatch, items))


def split_scores(line: str) -> tuple[str, list[str]]:
    """A line's links, and the scores of the whole pair that some aligners put after them."""
    fields = _FIELD_END.split(line)
    scores: list[str] = []
    while len(fields) > 1 and all(map(_NUMBER.fullmatch, fields[-1].split())):
        scores += reversed(fields.pop().split())
    items = " ".join(fields).split()
    # After a mere space, a whole number is more likely to be a link that was cut short.
    while items and "." in items[-1] and _NUMBER.fullmatch(items[-1]):
        scores.append(items.pop())
    return " ".join(items), scores[::-1]


def count_link_lines(lines: list[str]) -> int:
    return sum(looks_like_links(split_scores(x)[0]) for x in numbering.without_numbers(lines))


def read(source: Source) -> Iterator[Record]:
    return numbering.records(source, _parse)


def render(record: Record) -> str:
    return (record.alignment.to_pharaoh() if record.alignment else "") + "\n"


def _parse(line: str, place: str) -> Record:
    links, scores = split_scores(line)
    extra = {"scores": " ".join(scores)} if scores else {}
    return Record(alignment=parse_links(links), place=place, extra=extra, links_only=True)
