"""Splitting an HTML or XML fragment into its text and a tree of tags, which are kept as written.

`html.parser` repairs or hides mistakes and XML parsers refuse HTML; both respell tags.
"""

import html
import re
from collections.abc import Mapping
from typing import NamedTuple

import regex

from ...tokenization.markup import REFERENCE, TAG, TAG_NAME, tag_name
from .codes import holds_code, join_pairs
from .element import Element

_PIECE = regex.compile(
    rf"""
      (?P<text>(?:[^<]|<(?!{TAG_NAME}|[/!?]))++)
    | <!\[CDATA\[(?P<cdata>.*?)\]\]>
    | (?P<opaque><!--.*?-->|<\?.*?\?>|<!doctype[^<>]*>
        |<(?P<code>script|style)(?:\s[^<>]*)?(?<!/)>.*?</(?P=code)\s*>)
    | {TAG.pattern}
    """,
    regex.VERBOSE | regex.DOTALL | regex.IGNORECASE,
)
_ATTRIBUTE_PARTS = re.compile(r"""([^\s=]+)(?:\s*=\s*("[^"]*"|'[^']*'|\S+))?""")
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
# HTML's optional end tags: the start tags that end each such element. Its parent's end does too.
_BLOCKS = (
    "address article aside blockquote details div dl fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hgroup hr main menu nav ol p pre section table ul"
)
_ENDED_BY = {
    name: set(starts.split())
    for names, starts in {
        "p": _BLOCKS,
        "li": "li",
        "dt dd": "dt dd",
        "rt rp": "rt rp",
        "option": "option optgroup",
        "optgroup": "optgroup",
        "caption colgroup": "colgroup thead tbody tfoot tr",
        "thead tbody tfoot": "tbody tfoot",
        "tr": "tr tbody tfoot",
        "td th": "td th tr tbody tfoot",
        "head": "body",
        "html body": "",
    }.items()
    for name in names.split()
}


class _Open(NamedTuple):
    """An element that is not closed yet: its name as written, its place, and the texts before."""

    element: Element
    name: str
    position: int
    texts: int


def parse(markup: str, native_codes: bool | None = None) -> tuple[str, Element]:
    """The text, and a root that has no tags."""
    try:
        text, root = _parse(markup, native_codes, ended_by={})
    except ValueError:  # well-formed XML may have a list inside a <p>, so HTML's rules come second
        text, root = _parse(markup, native_codes, ended_by=_ENDED_BY)
    for element in list(root.walk()):
        join_pairs(element)
    return text, root


def _parse(
    markup: str, native_codes: bool | None, ended_by: Mapping[str, set[str]]
) -> tuple[str, Element]:
    # <link> and <source> are void in HTML, but hold text in XML.
    closed = {name.lower() for name in regex.findall(rf"</({TAG_NAME})", markup)}
    root = Element("", 0, 0)
    stack = [_Open(root, "", 0, 0)]
    texts: list[str] = []
    position = length = 0
    while position < len(markup):
        piece = _PIECE.match(markup, position)
        if piece is None:
            found = markup[position : position + 30]
            raise _malformed(markup, position, f"{found!r} is not a complete tag")
        name = tag_name(piece)
        # "<5>" is a tag only if "</5>" closes it.
        number = piece[0] if name.isdigit() and name not in closed and not piece["empty"] else ""
        if piece["text"] or number or piece["cdata"] is not None:
            text = REFERENCE.sub(lambda found: html.unescape(found[0]), piece["text"] or number)
            texts.append(text or piece["cdata"] or "")
            length += len(texts[-1])
        elif piece["close"]:
            while (last := stack[-1].name.lower()) != name and last in ended_by:
                stack.pop().element.end = length
            element, written, start, first_text = stack.pop()
            if not written:
                raise _malformed(markup, position, f"{piece[0]} closes nothing")
            if written.lower() != name:
                raise _malformed(markup, position, f"found {piece[0]} while <{written}> is open")
            element.end, element.closing = length, piece[0]
            if holds_code(element, texts[first_text:], native_codes):
                del texts[first_text:]
                length = element.end = element.start
                element.opening, element.closing = markup[start : piece.end()], ""
                element.children = []
        else:
            while _ends(name, stack, ended_by):
                stack.pop().element.end = length
            element = Element(piece[0], length, length, name=name.rpartition(":")[2])
            element.attributes = {
                key.lower(): value.strip("\"'")
                for key, value in _ATTRIBUTE_PARTS.findall(piece["attributes"] or "")
            }
            stack[-1].element.children.append(element)
            if name and not piece["empty"] and (name in closed or not _VOID.fullmatch(name)):
                stack.append(_Open(element, piece["open"], position, len(texts)))
        position = piece.end()
    for element, written, start, _ in reversed(stack):
        if written and written.lower() not in ended_by:
            raise _malformed(markup, start, f"<{written}> is never closed")
        element.end = length
    return "".join(texts), root


def _ends(name: str, stack: list[_Open], ended_by: Mapping[str, set[str]]) -> bool:
    """Whether a start tag ends the innermost element, or one above it as in `<li><p>a<li>`."""
    for opened in reversed(stack):
        if (starts := ended_by.get(opened.name.lower())) is None or name in starts:
            return starts is not None
    return False


def _malformed(markup: str, position: int, cause: str) -> ValueError:
    line = markup.count("\n", 0, position) + 1
    column = position - markup.rfind("\n", 0, position)
    return ValueError(f"Malformed markup at line {line}, column {column}: {cause}.")
