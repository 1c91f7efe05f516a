"""No command replaces one of its inputs, or writes two outputs to one file."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .sink import is_stream
from .source import PathName

_Identity = tuple[int, int]


def guard_outputs(outputs: Iterable[PathName | None], inputs: Iterable[PathName | None]) -> None:
    """Raise if writing `outputs` would destroy one of `inputs`, by any name or link.

    Either may be a file, a folder, `-` for a standard stream, or None for one not given.
    """
    read = [(path, found) for path in inputs if path and (found := _identity(path, sys.stdin))]
    taken: dict[object, PathName] = {}
    for output in filter(None, outputs):
        found = _identity(output, sys.stdout)
        key = found or (str(output) if is_stream(output) else os.path.realpath(output))
        if key in taken and str(output) != os.devnull:
            raise InputError(f"{output} is already an output of this run, as {taken[key]}")
        taken[key] = output
        for path, identity in read if found else ():
            name = "standard input" if str(path) == "-" else path
            if identity == found or identity in _folders_above(output):
                raise InputError(
                    f"{'standard output' if str(output) == '-' else output} is already an input "
                    f"of this run ({name}), and would be overwritten; choose another output"
                )
            if found in _folders_above(path):
                raise InputError(f"the folder {output} holds the input {name}; choose another")


def same_file(first: PathName, second: PathName) -> bool:
    found = _identity(first, sys.stdin)
    return found is not None and found == _identity(second, sys.stdout)


def _identity(path: PathName, standard: IO[Any]) -> _Identity | None:
    """What all the names of a file or folder share. Pipes, devices and new files have none."""
    try:
        status = os.fstat(standard.fileno()) if str(path) == "-" else os.stat(path)
    except (OSError, ValueError):
        try:  # `new/../file` comes to exist once the folder is made
            status = os.stat(os.path.realpath(path))
        except (OSError, ValueError):
            return None
    stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if stored else None


def _folders_above(path: PathName) -> list[_Identity | None]:
    if str(path) == "-":
        return []
    return [_identity(folder, sys.stdin) for folder in Path(os.path.realpath(path)).parents]
