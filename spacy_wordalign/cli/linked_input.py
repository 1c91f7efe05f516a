"""What `project`, `lexicon` and `show` share: their positional files, and links on demand."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from ..errors import InputError
from ..formats import Record
from ..formats.source import suffix_of
from ..streaming.settings import AlignerSettings


def target_and_output(
    more: list[str] | None, target: str | None, output: str, suffixes: Collection[str]
) -> tuple[str | None, str]:
    """Sort the files after the first. Only one with an output's extension can be written to."""
    more = list(more or ())
    if more and output == "-" and suffix_of(more[-1]).lstrip(".") in suffixes:
        output = more.pop()
    if more and target is None:
        target = more.pop(0)
    if more:
        raise InputError(f"what is {more[0]}? Name the files with --target and --output")
    return target, output


def with_links(
    records: Iterable[Record], settings: AlignerSettings, threshold: float | None = None
) -> Iterator[Record]:
    """Use the input's own links if it has any, unless an aligner was asked for.

    `threshold` replaces the aligner's, and does not ask for one.
    """
    records = iter(records)
    asked = (
        settings.preset or settings.pipeline or settings.overrides or settings.threshold is not None
    )
    if threshold is not None:
        settings = replace(settings, threshold=threshold)
    for record in records:
        if record.links_only and record.alignment:
            raise InputError(f"{record.place}: these are links; give the pairs, and --links FILE")
        if not (record.source and record.target):
            yield record
        elif record.alignment is not None and not asked:
            yield record
            yield from map(_linked, records)
        else:
            from ..streaming.engines.local import align_records

            yield from align_records(settings.load(), chain([record], records))


def _linked(record: Record) -> Record:
    if record.alignment is None and record.source and record.target:
        raise InputError(
            f"{record.place}: no links, though earlier pairs have them; "
            "pass --preset default to align all the pairs"
        )
    return record
