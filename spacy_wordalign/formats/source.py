"""Open a file or standard input once, whatever its compression, encoding and line ends."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .record import Record

PathName = str | PathLike[str]

MAX_RECORD = 20_000_000
"""The most characters in a line, row or unit. The largest pair that can be aligned has about a
million as text, and five million as JSONL."""
TOO_LONG = f"it is longer than the limit of {MAX_RECORD:,} characters"

_HEAD_BYTES = 1 << 16
_COMPRESSIONS: list[tuple[bytes, Callable[[Any], Any]]] = [
    (rb"\x1f\x8b", gzip.open),
    (rb"BZh\d1AY&SY", bz2.open),
    (rb"\xfd7zXZ\x00", lzma.open),
]
_PACKING_SLIP = re.compile(r"(?i)(.*/)?(\.|readme|licen[cs]e)[^/]*|__MACOSX/.*|.*/")
_UNREADABLE = re.compile("[\ud800-\udfff]")
# Marks each bad byte with a lone surrogate, so that it spoils its own line and no other.
codecs.register_error("wordalign-mark", lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


class Source:
    """An open input. Formats are guessed from `head`, its first bytes, and from `suffix`."""

    def __init__(self, name: str, stream: Any, encoding: str | None) -> None:
        self.name = name
        self.suffix = suffix_of(name)
        self.head, self.binary = _peek(stream)
        if self.head.startswith(b"PK\x03\x04"):
            member = _only_member(stream, name)
            self.suffix = suffix_of(member.name)
            self.head, self.binary = _peek(member)
        for magic, decompress in _COMPRESSIONS:
            if re.match(magic, self.head):
                self.head, self.binary = _peek(decompress(self.binary))
                break
        self.encoding = encoding or _unicode_form(self.head)
        try:
            if codecs.lookup(self.encoding).name == "utf-8":
                self.encoding = "utf-8-sig" if self.head.startswith(codecs.BOM_UTF8) else "utf-8"
            self.head_text = self.head.decode(self.encoding, "replace").lstrip("\ufeff")
        except LookupError:
            raise InputError(f"{encoding!r} is not a known encoding") from None
        # A lone CR ends lines only in a file that has no LF.
        self._newline = "\r" if "\r" in self.head_text and "\n" not in self.head_text else "\n"

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def head_lines(self) -> list[str]:
        """The first lines that are not blank, without their ends."""
        lines = self.head_text.split(self._newline)
        if len(self.head) == _HEAD_BYTES and "".join(lines[:-1]).strip():
            lines.pop()  # it is cut short
        return [line.rstrip("\r") for line in lines[:200] if line.strip("\x1a").strip()]

    def text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.binary, self.encoding, "wordalign-mark", self._newline)

    def lines(self) -> Iterator[str]:
        """Yield lines without their ends. U+2028 and U+0085 do not end one."""
        for number, line in enumerate(self._bounded_lines(), 1):
            if line is None:
                raise InputError(f"{self.place(number)}: {TOO_LONG}")
            yield line

    def records(self, parse: Callable[[str, str], Record]) -> Iterator[Record]:
        """Yield `parse(line, place)` for each line, or a record of why that failed."""
        for number, line in enumerate(self._bounded_lines(), 1):
            place = self.place(number)
            try:
                if line is None:
                    raise ValueError(TOO_LONG)
                self.check(line)
                yield parse(line, place)
            except ValueError as error:
                yield Record(place=place, error=str(error))

    def check(self, text: str) -> None:
        if "\x00" in text:
            raise ValueError("there is a NUL character; is the file binary, or partly UTF-16?")
        if not text.isascii() and _UNREADABLE.search(text):
            raise ValueError(
                f"this is not {self.encoding.removesuffix('-sig').upper()} text; "
                "save the file as UTF-8, or name its encoding, as in --encoding cp1252, or "
                "--encoding utf-8,cp1252 for the second of two files"
            )

    def _bounded_lines(self) -> Iterator[str | None]:
        """None stands for a line past the limit, which is never held whole."""
        read = partial(self.text().readline, MAX_RECORD + 1)
        while line := read():
            if len(line) > MAX_RECORD:
                yield None
                while line and not line.endswith(self._newline):
                    line = read()
            # Files joined with `cat` have a byte order mark at each seam.
            elif line := line.lstrip("\ufeff").removesuffix("\x1a"):
                yield line.rstrip("\r\n")


@contextmanager
def open_source(path: PathName, encoding: str | None = None) -> Iterator[Source]:
    """Open `path`, or standard input for `-`."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            yield Source(name, stream, encoding)
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InputError(f"{name}: the compressed data is damaged or cut short ({error})") from None
    except UnicodeError as error:
        raise InputError(f"{name}: cannot decode the text ({error})") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def encodings_for(option: str | None, files: int) -> list[str | None]:
    """Each file's encoding, from one name for them all or from `A,B`. None stands for Unicode."""
    names = [name.strip() or None for name in (option or "").split(",")]
    if len(names) > max(files, 1):
        raise InputError(
            f"--encoding {option} names {len(names)} encodings, one for each file, but there "
            + ("is only one file" if files < 2 else f"are only {files} files")
        )
    return names * files if len(names) == 1 else names + [None] * (files - len(names))


def suffix_of(path: PathName) -> str:
    """The lower-case extension, looking past that of a compressor."""
    return Path(re.sub(r"\.(gz|bz2|xz|zip)$", "", str(path).lower())).suffix


def _only_member(stream: Any, name: str) -> IO[bytes]:
    office = (
        f"{name} is a workbook or an office document; save it as CSV or as plain text. "
        "`wordalign sentences` reads files whose names end in .docx or .epub"
    )
    if suffix_of(name) in (".xlsx", ".xlsm", ".ods", ".docx", ".odt"):
        raise InputError(office)
    if not stream.seekable():
        raise InputError(
            f"{name} is a zip archive, which cannot be read from a pipe; name the file"
        )
    archive = zipfile.ZipFile(stream)
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise InputError(office)
    members = [member for member in archive.namelist() if not _PACKING_SLIP.fullmatch(member)]
    if len(members) != 1:
        raise InputError(
            f"{name} is a zip archive of {len(members)} files ({', '.join(members[:5])}); "
            "unpack it and name the ones to read"
        )
    try:
        return archive.open(members[0])
    except RuntimeError as error:  # a password, or a method that Python lacks
        raise InputError(f"cannot read {name}: {error}") from None


def _unicode_form(head: bytes) -> str:
    form = json.detect_encoding(head)
    # UTF-16 that starts with neither a byte order mark nor a Latin letter shows in its blanks.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if form == "utf-8" and max(even, odd) > max(1, len(head) / 20):
        return "utf-16-be" if even > odd else "utf-16-le"
    return form


def _peek(stream: Any) -> tuple[bytes, io.BufferedReader]:
    head = stream.read(_HEAD_BYTES)
    return head, io.BufferedReader(_Replay(head, stream), _HEAD_BYTES)


class _Replay(io.RawIOBase):
    """Bytes already taken from a stream, then the rest of it. Pipes cannot seek."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto(buffer)
