"""One run of the aligner over a corpus: read, share out, align, write."""

import gc
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from itertools import islice
from typing import Any

from tqdm import tqdm

from ..errors import InputError
from ..formats import Record
from ..formats.guard import guard_outputs
from ..formats.rawtext import PairTokenizer
from ..formats.reading import PairInput
from ..formats.sink import is_stream
from ..formats.unspaced import warn_if_unspaced
from ..formats.writing import LINE_FOR_LINE
from ..metrics.coverage import CoverageWatch
from .checkpoint import Destination, Outputs, fingerprint
from .chunks import Chunk, Shard, chunk_size_for, chunked, joined_for_gpu, with_links
from .engines.local import Result, check_alignable
from .settings import AlignerSettings

Engine = Callable[[Iterable[Chunk], AlignerSettings], Any]


def align_corpus(
    pairs: PairInput,
    destinations: Sequence[Destination],
    settings: AlignerSettings,
    engine: Engine,
    *,
    chunk_size: int | None = None,
    shard: Shard | None = None,
    resume: bool = False,
    progress: bool = True,
    on_skip: Callable[[Record], None] = lambda record: None,
) -> int:
    """Align `pairs` into `destinations`, and return how many lines were skipped."""
    inputs = [*pairs.paths, settings.preset, settings.pipeline]
    guard_outputs([path for destination in destinations for path in destination.paths], inputs)
    size = chunk_size or chunk_size_for(instant=settings.is_instant)
    tokenize = PairTokenizer(pairs.source_lang, pairs.target_lang)
    chunks, total = _select(pairs, size, shard)
    # A job may come back on another kind of machine. Outputs checks the resolved precision.
    deciding = {
        "preset": settings.preset,
        "model": settings.pipeline,
        "threshold": settings.threshold,
        "overrides": settings.overrides,
        "languages": (pairs.source_lang, pairs.target_lang),
        "tokenizers": tokenize.by_icu,
        "shard": shard and asdict(shard),
        "chunk size": size,
    }
    fingerprints: deque[bytes] = deque()
    sides = {"source", "target"}
    line_for_line = any(format in LINE_FOR_LINE for _, format in destinations)
    watch = CoverageWatch(settings.threshold)

    def prepared() -> Iterator[Chunk]:
        for chunk in joined_for_gpu(chunks, size) if not chunk_size and settings.on_gpu else chunks:
            fingerprints.append(fingerprint(chunk))
            if line_for_line and (headings := [r.place for r in chunk if r.heading]):
                warnings.warn(f"{headings[-1]} is a header: its output line is empty", stacklevel=2)
            yield list(warn_if_unspaced((_checked(tokenize(r), pairs) for r in chunk), sides))

    with Outputs(destinations, deciding) as outputs:
        outputs.resume(chunks) if resume else outputs.start()
        before = outputs.records
        bar = tqdm(total=total, initial=before, unit=" pairs", disable=not progress)
        results: Iterator[tuple[Chunk, Result]]
        try:
            with bar, closing(engine(prepared(), settings)) as results:
                for chunk, (links, coverage, provenance) in results:
                    if outputs.records == before:  # or full collections walk all that is loaded
                        gc.freeze()
                    outputs.write(with_links(chunk, links), fingerprints.popleft(), provenance)
                    watch.add(coverage, chunk[-1].place)
                    for record in chunk:
                        if record.error:
                            on_skip(record)
                    bar.update(len(chunk))
        except BaseException:
            if outputs.resumable and outputs.records > before:
                message = f"stopped after {outputs.records:,} lines; add --resume to continue"
                warnings.warn(message, stacklevel=2)
            raise
        finally:
            gc.unfreeze()
    return outputs.skipped


def _select(pairs: PairInput, size: int, shard: Shard | None) -> tuple[Iterator[Chunk], int | None]:
    """This run's chunks, not yet tokenised so that skipping them is cheap, and its line count.

    A file is read through once first, so that a bad line stops the run before the hours of work.
    """

    def read() -> Iterator[Chunk]:
        return chunked((_checked(record, pairs) for record in pairs.read_unchecked()), size)

    if any(map(is_stream, pairs.paths)):
        if shard:
            raise InputError("--shard has to count the lines, so it needs a file, not a pipe")
        return read(), None
    with warnings.catch_warnings(action="ignore"):  # the second reading gives them
        sizes = [len(chunk) for chunk in read()]
    start, stop = (shard or Shard()).bounds(len(sizes))
    return islice(read(), start, stop if shard else None), sum(sizes[start:stop])


def _checked(record: Record, pairs: PairInput) -> Record:
    record = check_alignable(record)
    if record.error and pairs.on_error != "skip":
        raise InputError(
            f"{record.place}: {record.error}\n(--on-error skip leaves such lines empty)"
        )
    return record
