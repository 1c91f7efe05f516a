"""Align chunks in this process. Worker processes and Ray actors do the same, each with its own."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...errors import InputError
from ...formats import Record
from ...metrics.coverage import Coverage, count_coverage
from ...nn.limits import MAX_WORDS
from ..chunks import Chunk, Pairs, Triples, chunked, pairs_of, with_links
from ..settings import AlignerSettings

if TYPE_CHECKING:
    from ...component import WordAligner


class Result(NamedTuple):
    """A chunk's links, how much of its text they cover, and what made them."""

    links: list[Triples]
    coverage: Coverage
    provenance: dict[str, str]


class Worker:
    """An aligner that leaves warnings about the corpus to the process that sees all of it."""

    def __init__(self, settings: AlignerSettings, threads: int | None = None) -> None:
        self._aligner = settings.load(threads=threads)
        self._aligner.coverage.active = False
        self._provenance = _provenance(self._aligner)

    def align(self, pairs: Pairs) -> Result:
        alignments = self._aligner.align_words(pairs)
        coverage = count_coverage(alignments, self._aligner.unknown_share)
        return Result([alignment.triples for alignment in alignments], coverage, self._provenance)


def align_here(
    chunks: Iterable[Chunk], settings: AlignerSettings, *, threads: int | None = None
) -> Iterator[tuple[Chunk, Result]]:
    worker = None
    for chunk in chunks:
        worker = worker or Worker(settings, threads)
        yield chunk, worker.align(pairs_of(chunk))


def align_records(aligner: "WordAligner", records: Iterable[Record]) -> Iterator[Record]:
    """Yield the records in order, with predicted links in place of any that they had."""
    for chunk in chunked(map(_must_be_alignable, records)):
        yield from with_links(chunk, [a.triples for a in aligner.align_words(pairs_of(chunk))])


def check_alignable(record: Record) -> Record:
    """Return the record, or one that says why no model could take it."""
    if record.links_only:
        raise InputError(f"{record.place} holds links, not a pair of sentences")
    words = max(len(record.source), len(record.target))
    if words > MAX_WORDS:
        error = f"a side has {words:,} words, and the limit is {MAX_WORDS:,}; split the pair"
        return Record(place=record.place, error=error)
    return record


def _provenance(aligner: "WordAligner") -> dict[str, str]:
    """What decides the links but cannot be seen in the settings, which only name a file."""
    from ...layers.wrapper import shim_of

    shim = shim_of(aligner.model)
    digest = hashlib.sha256(repr((shim.blueprint.to_dict(), aligner.threshold)).encode())
    for _, weight in sorted(aligner.module.preset_state().items()):
        digest.update(weight.cpu().float().numpy().tobytes())
    return {"weights": digest.hexdigest(), "precision": shim.resolved_precision}


def _must_be_alignable(record: Record) -> Record:
    checked = check_alignable(record)
    if checked is not record:
        raise InputError(f"{checked.place}: {checked.error}")
    return record
