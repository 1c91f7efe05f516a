"""HTML and XHTML."""

import regex
from selectolax.lexbor import LexborHTMLParser

from ...tokenization.markup import TAG, tag_name
from .text import DocumentText

_NO_TEXT = """script, style, pre, template, noscript, iframe, svg, math, textarea, rt, rp, [hidden],
    [role=doc-noteref], [role=doc-backlink], [role=doc-pagebreak],
    [epub\\:type~=noteref], [epub\\:type~=pagebreak], .footnote-ref, .footnote-backref"""
_BLOCKS = """title, p, div, h1, h2, h3, h4, h5, h6, hgroup, hr, blockquote, address, center,
    ul, ol, menu, li, dl, dt, dd, table, caption, th, td, figure, figcaption, details, summary,
    main, section, article, aside, header, footer, nav, nav a, dialog,
    form, fieldset, legend, button, option"""
_CONTROL = regex.compile(rb"\xc2([\x80-\x9f])")
_PARAGRAPH_END, _LINE_END = "\u2029", "\u2028"
# Chinese and Japanese have no space where the file's lines meet.
_WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u30ff\uff00-\uff60]"
_WIDE_WRAP = regex.compile(rf"(?<={_WIDE})[ \t\r]*+\n\s*+(?={_WIDE})")


def read(markup: str, name: str) -> DocumentText:
    return DocumentText.of(paragraphs(markup))


def paragraphs(markup: str, *, title: bool = True) -> list[str]:
    """The text of each block, in which only `<br>` ends a line."""
    tree = LexborHTMLParser(TAG.sub(_closed, markup))
    for node in reversed(tree.css(_NO_TEXT + ", title" * (not title))):
        if node.tag != "html":
            node.decompose()
    for node in tree.css(_BLOCKS):
        node.insert_before(_PARAGRAPH_END)
        node.insert_after(_PARAGRAPH_END)
    for node in tree.css("br"):
        node.insert_after(_LINE_END)
    text = _WIDE_WRAP.sub("", tree.root.text() if tree.root else "")
    return text.replace("\n", " ").replace(_LINE_END, "\n").split(_PARAGRAPH_END)


def to_utf8(page: bytes) -> bytes:
    """Follow the page's `<meta charset>`. A byte that does not fit it stays undecodable."""
    converted, lost = LexborHTMLParser(page, encoding=True).raw_html, "\ufffd".encode()
    # Browsers read a page that says ISO 8859-1 as Windows-1252, which has text for its controls.
    converted = _CONTROL.sub(lambda x: x[1].decode("cp1252", "replace").encode(), converted)
    return converted if lost in page else converted.replace(lost, b"\xff")


def _closed(tag: regex.Match[str]) -> str:
    """An HTML parser would take all that follows XHTML's `<script/>` for a script."""
    return tag[0] + f"</{tag['open']}>" * bool(tag["empty"] and tag_name(tag) != "br")
