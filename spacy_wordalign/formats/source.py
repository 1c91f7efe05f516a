"""Open a file or standard input once, whatever its compression, encoding and line ends."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import InputError
from .record import Record

PathName = str | PathLike[str]

_HEAD_BYTES = 1 << 16
_COMPRESSIONS: list[tuple[bytes, Callable[[Any], Any]]] = [
    (rb"\x1f\x8b", gzip.open),
    (rb"BZh\d1AY&SY", bz2.open),
    (rb"\xfd7zXZ\x00", lzma.open),
]
_BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]
_UNREADABLE = re.compile("[\ud800-\udfff]")
# Marks each bad byte with a lone surrogate, so that it spoils its own line and no other.
codecs.register_error("wordalign-mark", lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


class Source:
    """An open input. `head` holds its first bytes, from which formats are guessed."""

    def __init__(self, name: str, stream: Any, encoding: str | None) -> None:
        self.name = name
        self.head, self.binary = _peek(stream)
        for magic, decompress in _COMPRESSIONS:
            if re.match(magic, self.head):
                self.head, self.binary = _peek(decompress(self.binary))
                break
        if self.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError(f"{name} is a zip archive or a workbook; unpack it or save it as CSV")
        self.encoding = encoding or _guess_encoding(self.head)
        try:
            self.head_text = self.head.decode(self.encoding, "replace").lstrip("\ufeff")
        except LookupError:
            raise InputError(f"{encoding!r} is not a known encoding") from None
        # A lone CR ends lines only in a file that has no LF.
        self._newline = "\r" if "\r" in self.head_text and "\n" not in self.head_text else "\n"

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def head_lines(self) -> list[str]:
        """The first lines that are not blank."""
        return [line for line in self.head_text.split(self._newline)[:200] if line.strip()]

    def text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.binary, self.encoding, "wordalign-mark", self._newline)

    def lines(self) -> Iterator[str]:
        """Yield lines without their ends. U+2028 and U+0085 do not end one."""
        for line in self.text():
            # Files joined with `cat` have a byte order mark at each seam.
            if line := line.lstrip("\ufeff").removesuffix("\x1a"):
                yield line.rstrip("\r\n")

    def records(self, parse: Callable[[str, str], Record]) -> Iterator[Record]:
        """Yield `parse(line, place)` for each line, or a record of why that failed."""
        for number, line in enumerate(self.lines(), 1):
            place = self.place(number)
            try:
                self.check(line)
                yield parse(line, place)
            except ValueError as error:
                yield Record(place=place, error=str(error))

    def check(self, text: str) -> None:
        if "\x00" in text:
            raise ValueError("there is a NUL character; is the file binary, or partly UTF-16?")
        if _UNREADABLE.search(text):
            raise ValueError(
                f"this is not {self.encoding.removesuffix('-sig').upper()} text; "
                "save the file as UTF-8, or name its encoding, as in --encoding cp1252"
            )


@contextmanager
def open_source(path: PathName, encoding: str | None = None) -> Iterator[Source]:
    """Open `path`, or standard input for `-`."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            yield Source(name, stream, encoding)
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise InputError(f"{name}: the compressed data is damaged or cut short ({error})") from None
    except UnicodeError as error:
        raise InputError(f"{name}: cannot decode the text ({error})") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def suffix_of(path: PathName) -> str:
    """The lower-case extension, looking past that of a compressor."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", str(path).lower())).suffix


def _guess_encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(1, len(head) / 20):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _peek(stream: Any) -> tuple[bytes, io.BufferedReader]:
    head = stream.read(_HEAD_BYTES)
    return head, io.BufferedReader(_Replay(head, stream))


class _Replay(io.RawIOBase):
    """Bytes already taken from a stream, then the rest of it. Pipes cannot seek."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head = io.BytesIO(head)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto(buffer)
