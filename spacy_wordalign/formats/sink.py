"""Write to a temporary name, so that a file with the real name is always a whole one."""

import bz2
import gzip
import lzma
import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError, InputWarning
from .source import PathName


def is_stream(path: PathName) -> bool:
    """Whether `path` is standard output, a pipe or a device, which cannot be replaced."""
    if str(path) in ("-", "/dev/stdout", "/dev/stderr") or str(path).startswith("/dev/fd/"):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def beside(path: PathName, suffix: str) -> Path:
    """The name of a working file in the same folder as `path`, which is made if need be."""
    real = Path(path).resolve()
    if real.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    real.parent.mkdir(parents=True, exist_ok=True)
    return real.with_name(real.name + suffix)


def put_in_place(finished: Path, path: PathName) -> None:
    """Rename a finished file or folder to `path`, or to where that links."""
    real = Path(path).resolve()
    if real.exists():
        if real.is_dir() != finished.is_dir():
            raise InputError(
                f"cannot write {path}: it is a {'folder' if real.is_dir() else 'file'}"
            )
        shutil.copymode(real, finished)
    if not real.is_dir():
        finished.replace(real)
        return
    with _scratch_folder(real) as scratch, ExitStack() as undo:
        for number, (new, place) in enumerate(list(_entries(finished, real))):
            if os.path.lexists(place):
                is_ours = place.is_file() and new.is_file()
                old = place.rename(Path(scratch, str(number)) if is_ours else _aside(place))
                undo.callback(old.rename, place)
            undo.callback(new.rename(place).rename, new)
        undo.pop_all()


def _entries(new: Path, old: Path) -> Iterator[tuple[Path, Path]]:
    """Each file or folder to move and where it goes, looking inside the folders that both have."""
    for entry in sorted(new.iterdir()):
        place = old / entry.name
        if entry.is_dir() and place.is_dir() and not place.is_symlink():
            yield from _entries(entry, place)
        else:
            yield entry, place


def _aside(path: Path) -> Path:
    """A free name for something that is in the way, and may be the user's."""
    names = (path.with_name(f"{path.name}.old{k or ''}") for k in count())
    name = next(name for name in names if not os.path.lexists(name))
    warnings.warn(f"{path} was in the way, and is now {name}", InputWarning, stacklevel=2)
    return name


@contextmanager
def replacing(path: PathName) -> Iterator[Path]:
    """Yield a name at which to make a file or folder, which replaces `path` if all goes well.

    In a folder, only the files that the new one has are replaced, and all others stay.
    """
    real = Path(path).resolve()
    with _scratch_folder(real) as scratch:
        draft = Path(scratch, real.name)
        yield draft
        put_in_place(draft, path)


def _scratch_folder(path: Path) -> "tempfile.TemporaryDirectory[str]":
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(
            ".partial", f"{path.name[:40]}.", path.parent, ignore_cleanup_errors=True
        )
    except OSError as error:
        raise InputError(f"cannot write in {path.parent}: {error.strerror}") from None


def is_compressed(path: PathName) -> bool:
    return Path(path).suffix.lower() in (".gz", ".bz2", ".xz")


@contextmanager
def open_sink(path: PathName) -> Iterator[BinaryIO]:
    """Open `path` (`-` is standard output), compressed if its name says so."""
    if is_stream(path):
        with ExitStack() as stack:
            stream = (
                sys.stdout.buffer if str(path) == "-" else stack.enter_context(open(path, "ab"))
            )
            yield stream
            stream.flush()
        return
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    with (
        replacing(path) as draft,
        open(draft, "wb") as file,
        _compressor(file, Path(path).suffix.lower()) as stream,
    ):
        yield stream


def _compressor(file: BinaryIO, suffix: str) -> Any:
    if suffix == ".gz":  # no name and no time, so that equal content gives equal bytes
        return gzip.GzipFile(filename="", mode="wb", fileobj=file, mtime=0)
    if suffix == ".bz2":
        return bz2.open(file, "wb")
    return lzma.open(file, "wb") if suffix == ".xz" else file
