"""Alibi (Xu and Yvon 2016): a folder for each story, with three files of numbered lines."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from ...errors import InputError
from ..pairing import in_step
from ..record import Record
from ..source import open_source
from .pharaoh import parse_links


def read(folder: Path) -> Iterator[Record]:
    """Read one story's folder, or every story under `folder`. French is the source."""
    stories = sorted(folder.rglob("ali_w2w_*_*.txt"))
    if not stories:
        raise InputError(f"{folder} is a folder with no Alibi files (ali_w2w_*.txt); name a file")
    for links in stories:
        titles = links.stem.removeprefix("ali_w2w_").split("_", 1)
        french, english = (links.with_name(f"{title}_sents.txt") for title in titles)
        sources = in_step(_numbered(links), _numbered(french), str(links), str(french))
        targets = in_step(_numbered(links), _numbered(english), str(links), str(english))
        blank = (Record(), Record())  # one file may end in more blank lines than another
        for (gold, source), (_, target) in zip_longest(sources, targets, fillvalue=blank):
            if any(part.source_text or part.error for part in (gold, source, target)):
                yield _combine(gold, source, target)


def _numbered(path: Path) -> Iterator[Record]:
    def parse(line: str, place: str) -> Record:
        number, tab, text = line.partition("\t")
        if not tab and number.strip() and not number.strip().isdecimal():
            raise ValueError("expected a number and a tab at the start of the line")
        return Record(place=place, source_text=text, extra={"id": number.strip()})

    with open_source(path) as source:
        yield from source.records(parse)


def _combine(gold: Record, source: Record, target: Record) -> Record:
    for part in (gold, source, target):
        if part.error:
            return part
        if part.extra != gold.extra:
            return Record(place=part.place, error=f"its number is not that of {gold.place}")
    try:
        links = parse_links(gold.source_text or "")
    except ValueError as error:
        return Record(place=gold.place, error=str(error))
    return Record.from_text(
        source.source_text or "", target.source_text or "", alignment=links, place=gold.place
    )
