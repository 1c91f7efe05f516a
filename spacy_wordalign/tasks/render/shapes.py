"""The SVG that the views share."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple

from .scene import Scene, Word
from .text import FONT_SIZE, escaped, width

MARGIN = 8
# The sizes that style.css gives these classes.
_FONT_SIZES = {"note": 12, "flag": 13, "label": 13, "heading": 20}


class Drawing(NamedTuple):
    body: str
    width: float
    height: float
    repeats: bool = False
    """Whether a word is drawn again in another row."""


def rect(kind: str, x: float, y: float, w: float, h: float, more: str = "") -> str:
    return f'<rect class="{kind}" x="{x:.0f}" y="{y:.0f}" width="{w:.0f}" height="{h:.0f}"{more}/>'


def stroke(score: float) -> str:
    return f'stroke-width="{0.5 + 2 * score:.2f}" stroke-opacity="{0.2 + 0.7 * score:.2f}"'


def shade(score: float) -> str:
    return f' rx="3" fill-opacity="{0.15 + 0.85 * score:.2f}"'


def focusable(scene: Scene, word: Word, shape: str, highlight: str, repeat: bool = False) -> str:
    """A word that carries its own highlight, so that CSS alone can show it on hover or focus."""
    side = "target" if word[0] else "source"
    return (
        f'<g class="word {side} {scene.kind(word)}{" repeat" * repeat}" tabindex="0" role="img">'
        f'<title>{scene.describe(word)}</title>{shape}<g class="lit">{highlight}</g></g>'
    )


def paragraph(kind: str, text: str, limit: float, x: float = MARGIN, y: float = 0) -> Drawing:
    """Text from (x, y) downwards, in lines that end before `limit`."""
    if not text:
        return Drawing("", 0, y)
    size = _FONT_SIZES[kind]
    per_character = max(width(text) / len(text), 1) * size / FONT_SIZE
    lines = textwrap.wrap(text, max(1, int((limit - x) / per_character)))
    body = "".join(
        f'<text class="{kind}" x="{x:.0f}" y="{y + size + 1.4 * size * k:.0f}">'
        f"{escaped(line)}</text>"
        for k, line in enumerate(lines)
    )
    right = x + max(map(width, lines), default=0) * size / FONT_SIZE
    return Drawing(body, right, y + 1.4 * size * len(lines))


def stacked(drawings: Iterable[Drawing], gap: float = 0) -> Drawing:
    parts = [drawing for drawing in drawings if drawing.body]
    body, y = [], 0.0
    for drawing in parts:
        body.append(f'<g transform="translate(0 {y:.0f})">{drawing.body}</g>')
        y += drawing.height + gap
    right = max((drawing.width for drawing in parts), default=0)
    return Drawing("\n".join(body), right, max(0, y - gap), any(x.repeats for x in parts))
