"""The zip archives that DOCX and EPUB files are, and their limits."""

import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile, ZipFile

from ...errors import InputError
from ..source import PathName
from .text import MAX_BYTES

MAX_FILES = 10_000
MAX_UNPACKED = 500_000_000

MEDIA = re.compile(
    r"(?i).*\.(png|jpe?g|gif|webp|avif|bmp|ico|tiff?|svg|[ew]mf|[ot]tf|odttf|woff2?|mp[34]|m4a|webm)"
)
"""The name of a picture, a font or a recording."""
# XML parsers raise SyntaxError, and zipfile RuntimeError for a password or an unknown method.
_DAMAGE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, SyntaxError, RuntimeError)
_MALFORMED = (LookupError, ValueError, AttributeError)


@contextmanager
def open_archive(path: PathName, kind: str) -> Iterator[ZipFile]:
    """Sizes are checked before anything is unpacked. Errors inside the block name the file too."""
    try:
        with ZipFile(path) as archive:
            files = archive.infolist()
            markup = sum(x.file_size for x in files if not MEDIA.fullmatch(x.filename))
            for size, limit, unit in (
                (len(files), MAX_FILES, "files"),
                (markup, MAX_BYTES, "bytes of text and markup"),
                (sum(x.file_size for x in files), MAX_UNPACKED, "bytes"),
            ):
                if size > limit:
                    raise InputError(f"{path} unpacks to {size:,} {unit}; the limit is {limit:,}")
            if spoilt := archive.testzip():  # which also finds a file larger than it claims
                raise BadZipFile(f"{spoilt} fails its checksum")
            yield archive
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (*_DAMAGE, *_MALFORMED) as error:
        cause = " ".join(str(error).strip('"').split())
        raise InputError(f"{path} is damaged, has a password or is not {kind} ({cause})") from None
