"""A program's string, whose entities, mnemonics and format directives a tag must not break."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from ...formats.localisation.messages import tags_in
from ...formats.localisation.spelling import Spelling
from ...formats.record import excerpt
from ...tokenization.markup import REFERENCE
from .placeholders import find_placeholders

# Wider than `find_placeholders`, which must not take prose for a placeholder.
_DIRECTIVE = regex.compile(
    r"""
      %% | && | __
    | %(?:\d+\$|\([^()]*\))?[-+\#0'I_^]*[\d.*$]*(?:<PRI\w+>|[hlLqjztEO]*[a-zA-Z@])
    | (?P<braces>\{(?:[^{}]|(?&braces))*+\}) | \{\{ | \}\}
    | \$\{?\w+\}? | %L?\d+%?
    """,
    regex.VERBOSE,
)
_COMMENT = re.compile(r"(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>")
_MARKERS = "_&~"


def without_syntax(source: str, target: str) -> tuple[str, Spelling]:
    """The source as markup and the target as text, with no mnemonics and with entities decoded."""
    # In "rule_<i>N</i>", the underscore joins words.
    markers = [x for x in _MARKERS if not re.search(rf"{x}<|</\w+>{x}", source)]
    tags = (*tags_in(source), *_COMMENT.finditer(source))
    in_tags = {k for tag in tags for k in range(*tag.span())}
    masked = "".join("\0" if k in in_tags else x for k, x in enumerate(source))
    markup, position = [], 0
    for piece, text in _pieces(masked, markers):
        written = source[position : position + len(piece)]
        if "\0" in piece and len(piece) > 1:
            raise ValueError(f"its tags are inside the placeholder {excerpt(written)}")
        markup.append(written if position in in_tags else html.escape(text, quote=False))
        position += len(piece)
    return "".join(markup), Spelling.of(_pieces(target, markers))


def _pieces(message: str, markers: list[str]) -> Iterator[tuple[str, str]]:
    """Each character, or each run that must stay whole, and the text that it stands for."""
    runs = (
        *_DIRECTIVE.finditer(message),
        *find_placeholders(message),
        *REFERENCE.finditer(message),
    )
    inside = {k for run in runs for k in range(run.start() + 1, run.end())}
    edges = (k for k in range(len(message) + 1) if k not in inside)
    written = [message[start:end] for start, end in pairwise(edges)]
    texts = [html.unescape(x) or x if REFERENCE.fullmatch(x) else x for x in written]
    for piece, text, following in zip(written, texts, [*texts[1:], ""], strict=False):
        yield piece, "" if text in markers and re.match(r"[^\W_]|[%{].", following) else text
