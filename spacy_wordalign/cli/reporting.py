"""What commands say on standard error."""

import functools
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import typer

from ..errors import InputWarning
from ..formats import Record

_SKIPPED_LINES_TO_NAME = 10


def note(message: str) -> None:
    from tqdm import tqdm

    tqdm.write(message, file=sys.stderr)


def without_tracebacks(command: Callable[..., None]) -> Callable[..., None]:
    """Print a user's mistake as one message. WORDALIGN_DEBUG=1 keeps the traceback."""

    @functools.wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        in_main_thread = threading.current_thread() is threading.main_thread()
        # Schedulers end jobs with SIGTERM: clean up as for Ctrl-C.
        previous = signal.signal(signal.SIGTERM, _terminate) if in_main_thread else None
        try:
            with _notes_and_warnings():
                command(*args, **kwargs)
        except BrokenPipeError:  # as under `| head`; Python would complain again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(141) from None
        except (ValueError, OSError, ImportError) as error:
            if os.environ.get("WORDALIGN_DEBUG"):
                raise
            note("\n".join([f"Error: {str(error).strip()}", *getattr(error, "__notes__", ())]))
            raise typer.Exit(1) from None
        finally:
            if previous is not None:
                signal.signal(signal.SIGTERM, previous)

    return run


@contextmanager
def _notes_and_warnings() -> Iterator[None]:
    """Print each warning, and what the readers log, once: a command may read a file twice."""
    once = functools.lru_cache(maxsize=1024)(note)
    logger = logging.getLogger("spacy_wordalign.formats")
    handler, level = _NoteHandler(once), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", InputWarning)
            warnings.showwarning = lambda message, *_, **__: once(f"Warning: {message}")
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class _NoteHandler(logging.Handler):
    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__()
        self._say = say

    def emit(self, record: logging.LogRecord) -> None:
        self._say(record.getMessage())


def _terminate(number: int, frame: object) -> None:
    raise SystemExit(128 + number)


class Skipped:
    """Names the first few malformed lines, and counts them all."""

    def __init__(self) -> None:
        self.count = 0

    def see(self, record: Record) -> None:
        if record.error:
            self.count += 1
            if self.count <= _SKIPPED_LINES_TO_NAME:
                note(f"Skipped {record.place}: {record.error}")

    def watch(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self.see(record)
            yield record

    def report(self) -> None:
        if self.count:
            note(f"Skipped {self.count} malformed line{'s' * (self.count != 1)}, left empty.")
