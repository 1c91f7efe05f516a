"""What an XLIFF or PO file says about itself: its encoding and its languages."""

import codecs
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...errors import InputError, InputWarning
from ...tokenization import language_of
from ..record import Record
from ..source import Source

MAX_WHOLE_FILE = 200_000_000
"""The most bytes in a file that is held in memory whole."""

_ENCODING = re.compile(
    r"""\A\s*<\?xml[^>]*encoding=["']([\w.-]+)|[\r\n]"Content-Type:[^"]*charset=([\w.-]+)"""
)


def use_declared_encoding(source: Source) -> None:
    """Let the XML declaration or the PO header replace the default of UTF-8."""
    found = _ENCODING.search(source.head_text)
    name = found and (found[1] or found[2])
    # "CHARSET" is the blank in a PO template.
    if name and source.encoding == "utf-8" and not re.match("(?i)utf|charset$", name):
        try:
            source.encoding = codecs.lookup(name).name
        except LookupError:
            raise InputError(
                f"{source.name} declares the unknown encoding {name!r}; try --encoding"
            ) from None


def whole_file(source: Source) -> tuple[bytes, str]:
    """The file as UTF-8, and the codec that gives its own bytes back, byte order mark included."""
    use_declared_encoding(source)
    raw = source.binary.read(MAX_WHOLE_FILE + 1)
    if len(raw) > MAX_WHOLE_FILE:
        raise InputError(f"{source.name} is larger than {MAX_WHOLE_FILE:,} bytes; split it")
    order = "-le" if raw.startswith(codecs.BOM_LE) else "-be"
    exact = {"utf-8-sig": "utf-8", "utf-16": f"utf-16{order}", "utf-32": f"utf-32{order}"}
    encoding = exact.get(codecs.lookup(source.encoding).name, source.encoding)
    try:
        return raw.decode(encoding).encode(), encoding
    except UnicodeDecodeError as error:
        place = source.place(raw.count(b"\n", 0, error.start) + 1)
        raise InputError(f"{place}: this is not {encoding.upper()} text; try --encoding") from None


def warn_if_other_languages(
    records: Iterable[Record], source_lang: str | None, target_lang: str | None
) -> Iterator[Record]:
    """The options choose tokenizers. They cannot swap a file's sides or pick among its units."""
    asked = {"source": source_lang, "target": target_lang}
    for record in records:
        for side, given in asked.items():
            declared = getattr(record, f"{side}_lang")
            if given and declared and _differ(given, declared):
                asked[side] = None
                warnings.warn(
                    f"{record.place}: the file says that the {side} is {declared}, "
                    f"but it is read as {given}, as --{side}-lang asks",
                    InputWarning,
                    stacklevel=2,
                )
        yield record


def _differ(given: str, declared: str) -> bool:
    with suppress(InputError):  # a private tag, such as x-pseudo
        return language_of(given) not in (language_of(declared), "xx", "und")
    return False
