"""Each view's heading, and the key to its marks."""

from collections.abc import Sequence

from .scene import Scene
from .shapes import Drawing, rect, shade, stroke

HEADINGS = {
    "links": "Word links",
    "matrix": "Word links as a matrix",
    "gold": "Predicted links against gold",
    "edits": "Edits from the source to the target",
}
_GOLD = {
    "correct": "correct",
    "wrong": "wrong: not in the gold",
    "missed": "missed: only in the gold",
}
_EDITS = ("keep", "delete", "add", "replace", "move")


def key(
    scenes: Sequence[Scene], view: str, *, gold: bool, repeats: bool
) -> list[tuple[Drawing, str]]:
    """A sample of each mark, with its meaning."""
    link = _cell if view == "matrix" else _line
    if view == "edits":
        entries = [(_box(kind), kind) for kind in _EDITS]
    elif gold:
        entries = [(link(kind, 1), meaning) for kind, meaning in _GOLD.items()]
    else:
        entries = [(link("link", 1), "link, high score"), (link("link", 0.3), "link, low score")]
    if any(line.kind == "possible" for scene in scenes for line in scene.lines):
        entries.append((link("possible", 1), "possible in the gold" if gold else "possible link"))
    if view in ("links", "gold"):
        entries.append((_box("unlinked"), "word with no link"))
    if repeats:
        where = "grid" if view == "matrix" else "row"
        entries.append((_box("copy"), f"word repeated from another {where}"))
    return [(Drawing(mark, 26, 16), meaning) for mark, meaning in entries]


def _line(kind: str, score: float) -> str:
    return f'<path class="key {kind}" {stroke(score)} d="M1 8h24"/>'


def _cell(kind: str, score: float) -> str:
    return f'<g class="key {kind}">{rect("mark", 11, 1, 14, 14, shade(score))}</g>'


def _box(kind: str) -> str:
    return f'<g class="key {kind}">{rect("swatch", 1, 1, 24, 14)}</g>'
