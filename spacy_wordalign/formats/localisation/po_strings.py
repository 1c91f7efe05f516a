"""The quoted strings of a PO file, which have the escapes of C."""

import re
from functools import partial

import polib

from .spelling import Spelling

_BYTE = r"\\(?:[0-7]{1,3}|x[0-9a-fA-F]++)"
_ESCAPE = re.compile(rf"(?:{_BYTE})+|\\.")
_PIECE = re.compile(rf'"\s*"|{_ESCAPE.pattern}|.', re.DOTALL)
_SEAM = re.compile(rf'({_BYTE}"\s*"(?=[0-9a-fA-F])|\\.)|"\s*"')


def spelling(quoted: str, encoding: str) -> Spelling:
    """Of a string on one or more lines, which are joined unless an escape would run on."""
    joined = _SEAM.sub(lambda found: found[1] or "", quoted[1:-1])
    return Spelling.read(joined, _PIECE, partial(_decode, encoding=encoding))


def for_polib(text: str, encoding: str) -> str:
    r"""polib knows neither `\a` nor the escapes with numbers, so they become their characters."""
    return _ESCAPE.sub(lambda found: polib.escape(_decode(found[0], encoding)), text)


def _decode(piece: str, encoding: str) -> str:
    if piece.startswith('"'):
        return ""
    if not re.match(_BYTE, piece):
        return "\a" if piece == r"\a" else polib.unescape(piece)
    numbers = (int(n[1:], 16) if n[0] == "x" else int(n, 8) for n in piece.split("\\")[1:])
    return bytes(number % 256 for number in numbers).decode(encoding, "replace")
