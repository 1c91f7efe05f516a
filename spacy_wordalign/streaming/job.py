"""One run of the aligner over a corpus: read, share out, align, write."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from tqdm import tqdm

from ..errors import InputError
from ..formats import Record
from ..formats.rawtext import PairTokenizer
from ..formats.reading import read_unchecked
from ..formats.sink import is_stream
from ..formats.unspaced import warn_if_unspaced
from ..formats.writing import LINE_FOR_LINE
from .checkpoint import Destination, Outputs, fingerprint
from .chunks import PAIRS_PER_CHUNK, Chunk, Shard, chunked
from .engines.local import Result, check_alignable, collect
from .settings import AlignerSettings

Engine = Callable[[Iterable[Chunk], AlignerSettings], Any]


@dataclass(frozen=True)
class Corpus:
    """The input. `options` go to the reader."""

    path: str
    target_path: str | None = None
    langs: tuple[str | None, str | None] = (None, None)
    skip_errors: bool = False
    chunk_size: int = PAIRS_PER_CHUNK
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.path, self.target_path) if path is not None]

    def chunks(self) -> Iterator[Chunk]:
        """Chunks not yet tokenised, so that skipping them is cheap."""
        records = read_unchecked(
            self.path, target_path=self.target_path, langs=self.langs, **self.options
        )
        return chunked(map(self.check, records), self.chunk_size)

    def check(self, record: Record) -> Record:
        record = check_alignable(record)
        if record.error and not self.skip_errors:
            raise InputError(
                f"{record.place}: {record.error}\n(--on-error skip leaves such lines empty)"
            )
        return record


def align_corpus(
    corpus: Corpus,
    destinations: Sequence[Destination],
    settings: AlignerSettings,
    engine: Engine,
    *,
    shard: Shard | None = None,
    resume: bool = False,
    progress: bool = True,
    on_skip: Callable[[Record], None] = lambda record: None,
) -> int:
    """Align `corpus` into `destinations`, and return how many lines were skipped."""
    _check_paths(corpus.paths, [path for path, _ in destinations])
    chunks, total = _select(corpus, shard)
    tokenize = PairTokenizer(*corpus.langs)
    deciding = asdict(settings) | {"languages": corpus.langs, "shard": shard and asdict(shard)}
    del deciding["device"]  # a job may well come back on another kind of machine
    fingerprints: deque[bytes] = deque()
    sides = {"source", "target"}
    line_for_line = any(format in LINE_FOR_LINE for _, format in destinations)

    def prepared() -> Iterator[Chunk]:
        for chunk in chunks:
            fingerprints.append(fingerprint(chunk))
            if line_for_line and (headings := [r.place for r in chunk if r.heading]):
                warnings.warn(f"{headings[-1]} is a header: its output line is empty", stacklevel=2)
            yield list(warn_if_unspaced((corpus.check(tokenize(r)) for r in chunk), sides))

    with Outputs(destinations, deciding | {"chunk size": corpus.chunk_size}) as outputs:
        outputs.resume(chunks) if resume else outputs.start()
        bar = tqdm(total=total, initial=outputs.records, unit=" pairs", disable=not progress)
        results: Iterator[tuple[Chunk, Result]]
        try:
            with bar, closing(engine(prepared(), settings)) as results:
                for chunk in collect(results):
                    outputs.write(chunk, fingerprints.popleft())
                    for record in chunk:
                        if record.error:
                            on_skip(record)
                    bar.update(len(chunk))
        except BaseException:
            if outputs.resumable and outputs.records:
                message = f"stopped after {outputs.records:,} lines; add --resume to go on"
                warnings.warn(message, stacklevel=2)
            raise
    return outputs.skipped


def _select(corpus: Corpus, shard: Shard | None) -> tuple[Iterator[Chunk], int | None]:
    """This run's chunks and its number of lines.

    A file is read through once first, so that a bad line stops the run before the hours of work.
    """
    if any(map(is_stream, corpus.paths)):
        if shard:
            raise InputError("--shard has to count the lines, so it needs a file, not a pipe")
        return corpus.chunks(), None
    with warnings.catch_warnings(action="ignore"):  # the second reading gives them
        sizes = [len(chunk) for chunk in corpus.chunks()]
    start, stop = (shard or Shard()).bounds(len(sizes))
    return islice(corpus.chunks(), start, stop if shard else None), sum(sizes[start:stop])


def _check_paths(inputs: list[str], outputs: list[str]) -> None:
    if inputs.count("-") > 1:
        raise InputError("only one of the files can be standard input")
    taken = [os.path.realpath(path) for path in inputs if not is_stream(path)]
    for path in outputs:
        real = path if is_stream(path) else os.path.realpath(path)
        if real in taken:
            raise InputError(f"{path} is already an input or an output of this run")
        taken.append(real)
