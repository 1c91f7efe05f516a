"""Align chunks in this process. Worker processes and Ray actors do the same, each with its own."""

import gc
import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ...errors import InputError
from ...formats import Record
from ...links import WordAlignment
from ...metrics.coverage import Coverage, count_coverage
from ...nn.limits import MAX_WORDS
from ..chunks import Chunk, Found, Pairs, chunked, pairs_of, with_links
from ..settings import AlignerSettings

if TYPE_CHECKING:
    from ...component import WordAligner


class Result(NamedTuple):
    """A chunk's links, how much of its text they cover, and what made them."""

    links: list[Found]
    coverage: Coverage
    provenance: dict[str, str]


class Worker:
    """An aligner that leaves warnings about the corpus to the process that sees all of it."""

    def __init__(self, settings: AlignerSettings, threads: int | None = None) -> None:
        gc.disable()  # Loading makes many objects and no garbage.
        try:
            self._load(settings, threads)
        finally:
            gc.enable()

    def _load(self, settings: AlignerSettings, threads: int | None) -> None:
        self._align: Callable[[Pairs], list[WordAlignment]]
        if settings.pipeline is None and settings.device in (None, "cpu"):
            from ...nn.runner import align

            module, blueprint = settings.load_without_spacy(threads=threads)
            threshold, precision = settings.threshold, module.encoder.precision
            self._align = partial(align, module, threshold=threshold)
        else:
            from ...layers.wrapper import shim_of

            aligner = settings.load(threads=threads)
            aligner.coverage.active = False
            module, shim, threshold = aligner.module, shim_of(aligner.model), aligner.threshold
            blueprint, precision = shim.blueprint, shim.resolved_precision
            self._align = aligner.align_words
        self._module = module
        # These decide the links but cannot be seen in the settings, which only name a file.
        digest = hashlib.sha256(repr((blueprint.to_dict(), threshold)).encode())
        for _, weight in sorted(module.preset_state().items()):
            digest.update(weight.cpu().float().numpy().tobytes())
        self._provenance = {"weights": digest.hexdigest(), "precision": precision}

    def align(self, pairs: Pairs) -> Result:
        alignments = self._align(pairs)
        coverage = count_coverage(alignments, self._module)
        return Result(_found(alignments), coverage, self._provenance)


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
        yield from with_links(chunk, _found(aligner.align_words(pairs_of(chunk))))


def check_alignable(record: Record) -> Record:
    """Return the record, or one that says why no model could take it."""
    if record.links_only:
        raise InputError(f"{record.place} holds links, not a pair of sentences")
    words = max(len(record.source), len(record.target))
    if words > MAX_WORDS:
        error = f"a side has {words:,} words, and the limit is {MAX_WORDS:,}; split the pair"
        return Record(place=record.place, error=error)
    return record


def _found(alignments: list[WordAlignment]) -> list[Found]:
    return [(alignment.triples, alignment.word_scores) for alignment in alignments]


def _must_be_alignable(record: Record) -> Record:
    checked = check_alignable(record)
    if checked is not record:
        raise InputError(f"{checked.place}: {checked.error}")
    return record
