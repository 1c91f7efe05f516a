"""The text of a `<seg>`, and the inline codes in it."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...tokenization.markup import TAG, tag_name
from ..record import BLANKS
from ..xml_stream import local_name

_NATIVE_CODE = {"bpt", "ept", "it", "ph", "ut"}
_BREAK_TYPE = re.compile(
    r"(?i)(?:x-|\w+:)?(?:[lpc]b|(?:line|page|column)?[-_ ]?break|para(?:graph)?)"
)
_BREAK_TAG = re.compile(
    r"(?:\w+:)?(?:br|hr|p|div|li|[uod]l|d[dt]|t[dhr]|h[1-6]|tab|line-break"
    r"|para(?:graph)?|blockquote|pre|section|article|table|caption|title|listitem|entry)"
)
_BREAK_CODE = re.compile(
    r"(?i)\\(?:[nrt]|par|line|tab|cell|page)(?![a-z])|&(?:nbsp|#160|#10|#xa0?);|\A\s+\Z"
)
_TAG_IN_A_WORD = re.compile("[abius]|em|strong|span|font|su[bp]|cf|wbr")
_SOFT_HYPHENS = ("&shy;", "\xad", "\\-")
_ENDS_A_WORD = re.compile(r"[\w.,:;!?)]")


def text_of(segment: Element) -> str:
    """The text without its codes, with a space for each code that stands between two words."""
    parts: list[str] = []
    always = between_words = False
    for piece in _pieces(segment):
        if not isinstance(piece, str):
            code = "".join(piece.itertext())
            always |= is_break(piece.get("type", ""), code)
            between_words |= local_name(piece) == "ph" and not _may_be_in_a_word(code.strip())
        elif piece:
            last, first = parts[-1][-1] if parts else " ", piece[0]
            parted = always or (between_words and _ENDS_A_WORD.match(last) and first.isalnum())
            parts.append(f" {piece}" if parted and not {last, first} & set(BLANKS) else piece)
            always = between_words = False
    return "".join(parts).strip(BLANKS)


def codes_of(segment: Element) -> tuple[str, ...]:
    """Each code as the original file had it, without any translated text inside it."""
    codes = (piece for piece in _pieces(segment) if not isinstance(piece, str))
    return tuple(
        "".join([code.text or "", *(sub.tail or "" for sub in code)]) or f"<{local_name(code)}/>"
        for code in codes
    )


def is_break(kind: str, code: str) -> bool:
    """Whether a code of this type, or this original code, ends a line, a paragraph or a cell."""
    names = [kind.lower().rpartition("-")[2], *map(tag_name, TAG.finditer(code))]
    named = _BREAK_TYPE.fullmatch(kind) or any(map(_BREAK_TAG.fullmatch, names))
    return bool(named or _BREAK_CODE.search(code))


def _may_be_in_a_word(code: str) -> bool:
    tag = TAG.fullmatch(code)
    return bool(_TAG_IN_A_WORD.fullmatch(tag_name(tag))) if tag else code.lower() in _SOFT_HYPHENS


def _pieces(element: Element) -> Iterator[str | Element]:
    yield element.text or ""
    for child in element:
        yield from [child] if local_name(child) in _NATIVE_CODE else _pieces(child)
        yield child.tail or ""
