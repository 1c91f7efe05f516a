"""The SVG that the views share."""

from typing import NamedTuple

from .scene import Scene, Word
from .text import width


class Drawing(NamedTuple):
    body: str
    width: float
    height: float


def rect(kind: str, x: float, y: float, w: float, h: float, more: str = "") -> str:
    return f'<rect class="{kind}" x="{x:.0f}" y="{y:.0f}" width="{w:.0f}" height="{h:.0f}"{more}/>'


def focusable(scene: Scene, word: Word, shape: str, highlight: str) -> str:
    """A word that carries its own highlight, so that CSS alone can show it on hover or focus."""
    side = "target" if word[0] else "source"
    return (
        f'<g class="word {side} {scene.kind(word)}" tabindex="0" role="img">'
        f'<title>{scene.describe(word)}</title>{shape}<g class="lit">{highlight}</g></g>'
    )


def with_footer(drawing: Drawing, scene: Scene, *, cells: bool) -> Drawing:
    """The drawing with the legend and the caption under it."""
    parts = []
    x, y = 8.0, drawing.height + 12
    for kind in scene.legend:
        if scene.word_kinds:
            parts.append(f'<g class="key {kind}">{rect("box", x, y - 7, 24, 14)}</g>')
        elif cells:
            parts.append(f'<g class="key {kind}">{rect("mark", x + 10, y - 7, 14, 14)}</g>')
        else:
            parts.append(f'<path class="key {kind}" d="M{x:.0f} {y:.0f}h24"/>')
        parts.append(f'<text class="note" x="{x + 30:.0f}" y="{y + 4:.0f}">{kind}</text>')
        x += 40 + width(kind)
    parts.append(f'<text class="note" x="{x:.0f}" y="{y + 4:.0f}">{scene.caption}</text>')
    right = x + width(scene.caption)
    return Drawing(drawing.body + "".join(parts), max(drawing.width, right), y + 16)
