"""Align chunks in this process. Worker processes and Ray actors do the same, each with its own."""

import warnings
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...errors import InputError, InputWarning
from ...formats import Record
from ...links import WordAlignment
from ...nn.limits import MAX_WORDS
from ..chunks import Chunk, Pairs, chunked, pairs_of, with_alignments
from ..settings import AlignerSettings

if TYPE_CHECKING:
    from ...component import WordAligner

_WORDS_TO_SAMPLE = 200
_MOSTLY_UNKNOWN = 0.5


class Result(NamedTuple):
    """A chunk's links, and the larger of its two sides' shares of unknown words."""

    alignments: list[WordAlignment]
    unknown_share: float


def align_pairs(aligner: "WordAligner", pairs: Pairs) -> Result:
    if not pairs:
        return Result([], 0.0)
    samples = ([word for pair in pairs for word in pair[side]] for side in (0, 1))
    unknown = max(aligner.unknown_share(words[:_WORDS_TO_SAMPLE]) for words in samples)
    return Result(aligner.align_words(pairs), unknown)


def collect(results: Iterable[tuple[Chunk, Result]]) -> Iterator[Chunk]:
    """Join chunks with their results, and warn once if the encoder cannot read the text."""
    warned = False
    for chunk, result in results:
        if result.unknown_share > _MOSTLY_UNKNOWN and not warned:
            warned = True
            warnings.warn(
                f"from {chunk[0].place}: the encoder does not know {result.unknown_share:.0%} of "
                "one side's words, so the links will be poor",
                InputWarning,
                stacklevel=2,
            )
        yield with_alignments(chunk, result.alignments)


def align_here(
    chunks: Iterable[Chunk], settings: AlignerSettings, *, threads: int | None = None
) -> Iterator[tuple[Chunk, Result]]:
    aligner = None
    for chunk in chunks:
        aligner = aligner or settings.load(threads=threads)
        yield chunk, align_pairs(aligner, pairs_of(chunk))


def align_records(aligner: "WordAligner", records: Iterable[Record]) -> Iterator[Record]:
    """Yield the records in order, with predicted links in place of any that they had."""
    chunks = chunked(map(_must_be_alignable, records))
    for chunk in collect((chunk, align_pairs(aligner, pairs_of(chunk))) for chunk in chunks):
        yield from chunk


def check_alignable(record: Record) -> Record:
    """Return the record, or one that says why no model could take it."""
    if record.links_only:
        raise InputError(f"{record.place} holds links, not a pair of sentences")
    words = max(len(record.source), len(record.target))
    if words > MAX_WORDS:
        error = f"a side has {words:,} words, and the limit is {MAX_WORDS:,}; split the pair"
        return Record(place=record.place, error=error)
    return record


def _must_be_alignable(record: Record) -> Record:
    checked = check_alignable(record)
    if checked is not record:
        raise InputError(f"{checked.place}: {checked.error}")
    return record
