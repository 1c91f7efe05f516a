"""Outputs that grow chunk by chunk under `NAME.partial`, and can be resumed."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from filelock import FileLock, Timeout

from ..errors import InputError
from ..formats import read_records, write_records
from ..formats.sink import beside, is_compressed, is_stream, open_sink, put_in_place, replacing
from ..formats.tables.writing import Columns
from ..formats.writing import LINE_FOR_LINE, render
from .chunks import Chunk, lines_of

VERSION = 2
_AGAIN = "run without --resume to start again"


class Destination(NamedTuple):
    path: str
    format: str

    @property
    def paths(self) -> list[str]:
        """The output and its working files."""
        if is_stream(self.path):
            return [self.path]
        stem = f"{os.path.realpath(self.path)}.partial"
        return [self.path, stem, f"{stem}.json", f"{stem}.lock"]


class Outputs:
    """A run's output files, with `NAME.partial.json` beside the first to say how far they go.

    `settings` are whatever decides the output. A run resumes only under equal ones, and only if
    the input so far, the weights and the resolved precision are the same.
    """

    def __init__(self, destinations: Sequence[Destination], settings: Mapping[str, Any]) -> None:
        self._destinations = destinations
        self._settings = json.loads(json.dumps({**settings, "outputs": destinations}))
        self.resumable = not any(is_stream(path) for path, _ in destinations)
        self.records = self.skipped = 0
        self._pairs = 0
        self._columns: Columns | None = None
        self._provenance: dict[str, str] = {}
        self._resumed = False
        self._digest = hashlib.sha256()
        self._files: list[BinaryIO] = []
        self._stack = self._locks = contextlib.ExitStack()
        self._state = beside(destinations[0].path, ".partial.json") if self.resumable else None

    def __enter__(self) -> "Outputs":
        with contextlib.ExitStack() as locks, contextlib.ExitStack() as stack:
            for path, format in self._destinations:
                if is_stream(path) and format == "spacy":
                    raise InputError("a .spacy output needs a file name: add --output")
                if not is_stream(path):
                    locks.enter_context(_locked(path))
                opener = open_sink(path) if is_stream(path) else beside(path, ".partial").open("ab")
                self._files.append(stack.enter_context(opener))
            self._stack, self._locks = stack.pop_all(), locks.pop_all()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        with self._locks:
            self._stack.close()
            if error is None:
                self._finish()
            elif self._state is None or not self._state.exists():
                self._remove_partials()

    def start(self) -> None:
        if self._state:
            self._state.unlink(missing_ok=True)
        for (path, _), file in zip(self._destinations, self._files, strict=True):
            if not is_stream(path):
                file.truncate(0)

    def resume(self, chunks: Iterator[Chunk]) -> None:
        """Take the finished chunks off `chunks`. With nothing to resume, just start."""
        if self._state is None:
            raise InputError("--resume needs --output to name a file")
        if not self._state.exists():
            return self.start()
        try:
            state = json.loads(self._state.read_bytes())
            if state["version"] != VERSION:
                raise InputError(f"{self._state} is from another release; {_AGAIN}")
            old, done, sizes = state["settings"], state["records"], state["sizes"]
            digest, self.skipped = state["input"], state["skipped"]
            self._provenance, self._resumed = state["provenance"], True
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            raise InputError(f"{self._state} is damaged; {_AGAIN}") from None
        if changed := [key for key, value in self._settings.items() if old.get(key) != value]:
            raise InputError(f"the interrupted run had different {', '.join(changed)}; {_AGAIN}")
        while self.records < done and (chunk := next(chunks, None)):
            self._columns = self._columns or Columns.of(chunk[:100], links=True)
            self._count(chunk, fingerprint(chunk))
        if self._digest.hexdigest() != digest:
            raise InputError(f"the input has changed since the interrupted run; {_AGAIN}")
        for file, size in zip(self._files, sizes, strict=True):
            if file.seek(0, os.SEEK_END) < size:
                raise InputError(f"{file.name} is shorter than the run left it; {_AGAIN}")
            file.truncate(size)

    def write(self, chunk: Chunk, input_fingerprint: bytes, provenance: dict[str, str]) -> None:
        self._check_provenance(chunk, provenance)
        self._columns = self._columns or Columns.of(chunk[:100], links=True)
        for (_, format), file in zip(self._destinations, self._files, strict=True):
            # A DocBin cannot be appended to, so it is gathered as JSONL.
            format = "jsonl" if format == "spacy" else format
            records = [r for r in chunk if format in LINE_FOR_LINE or not r.heading]
            numbered = enumerate(records, self._pairs + 1)
            file.write(b"".join(render(r, format, number, self._columns) for number, r in numbered))
            file.flush()
        self._count(chunk, input_fingerprint)
        self.skipped += sum(bool(record.error) for record in chunk)
        if self._state:
            self._save(self._state)

    def _check_provenance(self, chunk: Chunk, found: dict[str, str]) -> None:
        """One output never mixes two models."""
        old = self._provenance = self._provenance or found
        earlier = "the interrupted run" if self._resumed else f"the lines before {lines_of(chunk)}"
        advice = _AGAIN if self._resumed else "give every machine the same"
        if old["weights"] != found["weights"]:
            raise InputError(
                f"{earlier} had different weights: the preset's file or the pipeline has changed; "
                + advice
            )
        if old["precision"] != found["precision"]:
            raise InputError(
                f"{earlier} had different precision, {old['precision']} and not "
                f"{found['precision']}; pass --precision {old['precision']}, or {advice}"
            )

    def _count(self, chunk: Chunk, input_fingerprint: bytes) -> None:
        self.records += len(chunk)
        self._pairs += sum(not record.heading for record in chunk)
        self._digest.update(input_fingerprint)

    def _save(self, path: Path) -> None:
        for file in self._files:
            os.fsync(file.fileno())
        state = {
            "version": VERSION,
            "settings": self._settings,
            "provenance": self._provenance,
            "records": self.records,
            "skipped": self.skipped,
            "input": self._digest.hexdigest(),
            "sizes": [file.tell() for file in self._files],
        }
        with replacing(path) as draft:
            draft.write_text(json.dumps(state), encoding="utf-8")

    def _finish(self) -> None:
        for path, format in reversed(self._destinations):  # the main output appears last
            if is_stream(path):
                continue
            partial = beside(path, ".partial")
            if format == "spacy":
                write_records(path, read_records(partial, format="jsonl"), format=format)
            elif is_compressed(path):
                with partial.open("rb") as plain, open_sink(path) as sink:
                    shutil.copyfileobj(plain, sink)
            else:
                put_in_place(partial, path)
        if self._state:
            self._state.unlink(missing_ok=True)
        self._remove_partials()

    def _remove_partials(self) -> None:
        for path, _ in self._destinations:
            if not is_stream(path):
                beside(path, ".partial").unlink(missing_ok=True)


def fingerprint(chunk: Chunk) -> bytes:
    """A digest for each record, so that it does not matter how chunks were joined."""
    contents = (
        (*r.source, "\1", *r.target, repr((r.source_text, r.target_text, r.extra))) for r in chunk
    )
    encoded = ("\0".join(content).encode(errors="surrogatepass") for content in contents)
    return b"".join(hashlib.sha256(content).digest() for content in encoded)


@contextlib.contextmanager
def _locked(path: str) -> Iterator[None]:
    name = beside(path, ".partial.lock")
    try:
        lock = FileLock(name).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is writing {path}, and holds {name.name}") from None
    with lock:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):  # Windows deletes no open file; filelock does later
                name.unlink()
