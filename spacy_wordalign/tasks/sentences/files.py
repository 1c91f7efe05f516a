"""Pairing the files of two folders."""

import re
import warnings
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError, InputWarning
from ...formats.documents.archives import MEDIA

_LANGUAGE_AND_EXTENSION = re.compile(r"([._-][a-z]{2,3}([_-][a-z]{2,4})?)?(\.[a-z]\w*)*$")
_HIDDEN = re.compile(r"(?i)(\.|~\$).*|thumbs\.db|desktop\.ini")  # ~$ marks Word's lock files


class FilePair(NamedTuple):
    """Two paths, of which one is None if a file has no counterpart. Folders give them a name."""

    source: str | None
    target: str | None
    name: str | None = None


def pair_files(source: str, target: str) -> list[FilePair]:
    """Two files, or the files of two folders, paired by name."""
    folders = [Path(path).is_dir() for path in (source, target)]
    if source == target == "-":
        raise InputError("only one of the files can be standard input")
    if not any(folders):
        return [FilePair(source, target)]
    if not all(folders):
        folder, other = (source, target) if folders[0] else (target, source)
        raise InputError(f"{folder} is a folder and {other} is not; give two files or two folders")
    lefts, rights = _files(source), _files(target)
    partners = {name: name for name in lefts.keys() & rights.keys()}
    by_stem = _by_stem(rights.keys() - partners.keys())
    for stem, names in _by_stem(lefts.keys() - partners.keys()).items():
        if len(names) == len(by_stem[stem]) == 1:
            partners[names[0]] = by_stem[stem][0]
    if not partners:
        raise InputError(f"no file in {source} has the same name as one in {target}")
    pairs = [FilePair(lefts[name], rights.get(partners.get(name, "")), name) for name in lefts]
    pairs += [FilePair(None, rights[name], name) for name in rights.keys() - partners.values()]
    for left, right, _ in (pairs := sorted(pairs, key=_natural_order)):
        if not (left and right):
            message = f"{left or right} has no file to pair with, so its text has no counterpart"
            warnings.warn(message, InputWarning, stacklevel=2)
    return pairs


def _files(folder: str) -> dict[str, str]:
    paths = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    names = {x.as_posix() for x in paths if not any(map(_HIDDEN.fullmatch, x.parts))}
    if assets := sorted(x for x in names if MEDIA.fullmatch(x) or x.endswith((".css", ".js"))):
        message = f"{folder}: pictures, styles and scripts are left out ({len(assets):,}, such as"
        warnings.warn(f"{message} {assets[0]})", InputWarning, stacklevel=3)
    return {name: str(Path(folder, name)) for name in names.difference(assets)}


def _by_stem(names: set[str]) -> defaultdict[str, list[str]]:
    """`one.en.txt`, `One_fr.txt` and `one.de` have the same stem."""
    stems = defaultdict(list)
    for name in names:
        stems[_LANGUAGE_AND_EXTENSION.sub("", name.casefold(), count=1)].append(name)
    return stems


def _natural_order(pair: FilePair) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), pair.name or "")
