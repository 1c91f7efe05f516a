"""Splitting an HTML or XML fragment into its text and a tree of tags, which are kept as written.

`html.parser` repairs or hides mistakes and XML parsers refuse HTML; both respell tags.
"""

import html
import re
from dataclasses import dataclass, field

_NAME = r"[^\W\d][\w:.-]*+"
_ATTRIBUTE = r"""[^\s<>"'=/]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|(?:[^\s<>"'/]|/(?!>))++))?+"""
_PIECE = re.compile(
    rf"""
      (?P<text>(?:[^<]|<(?![^\W\d]|[/!?]))++)
    | <!\[CDATA\[(?P<cdata>.*?)\]\]>
    | (?P<opaque><!--.*?-->|<\?.*?\?>|<!doctype[^<>]*>
        |<(?P<code>script|style)(?:\s[^<>]*)?(?<!/)>.*?</(?P=code)\s*>)
    | </(?P<close>{_NAME})\s*>
    | <(?P<open>{_NAME})(?:\s*+{_ATTRIBUTE})*+\s*(?P<empty>/)?>
    """,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_REFERENCE = re.compile(r"&#?\w+;")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")


@dataclass(eq=False)
class Element:
    """A pair of tags around the characters `start` to `end`. An empty tag has no `closing`."""

    opening: str
    start: int
    end: int
    closing: str = ""
    children: list["Element"] = field(default_factory=list)


def parse(markup: str) -> tuple[str, list[Element]]:
    """The text, and all elements in document order after a root that has no tags."""
    # <link> and <source> are void in HTML, but hold text in XML.
    closed = {name.lower() for name in re.findall(rf"</({_NAME})", markup)}
    elements = [Element("", 0, 0)]
    stack = [(elements[0], "", 0)]
    texts: list[str] = []
    position = length = 0
    while position < len(markup):
        piece = _PIECE.match(markup, position)
        if piece is None:
            found = markup[position : position + 30]
            raise _malformed(markup, position, f"{found!r} is not a complete tag")
        if piece["text"] or piece["cdata"] is not None:
            text = _REFERENCE.sub(lambda found: html.unescape(found[0]), piece["text"] or "")
            texts.append(text or piece["cdata"] or "")
            length += len(texts[-1])
        elif piece["close"]:
            element, name, _ = stack.pop()
            if not name:
                raise _malformed(markup, position, f"{piece[0]} closes nothing")
            if name.lower() != piece["close"].lower():
                raise _malformed(markup, position, f"found {piece[0]} while <{name}> is open")
            element.end, element.closing = length, piece[0]
        else:
            element = Element(piece[0], length, length)
            stack[-1][0].children.append(element)
            elements.append(element)
            name = (piece["open"] or "").lower()
            if name and not piece["empty"] and (name in closed or not _VOID.fullmatch(name)):
                stack.append((element, piece["open"], position))
        position = piece.end()
    if len(stack) > 1:
        _, name, position = stack[-1]
        raise _malformed(markup, position, f"<{name}> is never closed")
    elements[0].end = length
    return "".join(texts), elements


def _malformed(markup: str, position: int, cause: str) -> ValueError:
    line = markup.count("\n", 0, position) + 1
    column = position - markup.rfind("\n", 0, position)
    return ValueError(f"Malformed markup at line {line}, column {column}: {cause}.")
