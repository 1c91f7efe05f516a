"""A grid with a row for each source word and a column for each target word."""

from collections.abc import Sequence

from .bands import bands
from .scene import Line, Scene
from .shapes import Drawing, focusable, rect
from .text import escaped, width

_CELL, _MARGIN, _LABELS = 22, 8, 200
_SLANT_SINE, _SLANT_COSINE = 0.87, 0.5  # column labels rise at 60 degrees


def draw_matrix(scene: Scene, max_width: int) -> Drawing:
    """A long pair becomes several grids. Each has the columns that its rows link to."""
    widths = [[_CELL] * len(words) for words in scene.sides]
    drawing = Drawing("", 0, 0)
    parts = []
    for band in bands(scene, widths, max(max_width - _LABELS, 4 * _CELL)):
        grid = _grid(scene, band.source, band.columns, drawing.height + _MARGIN)
        parts.append(grid.body)
        drawing = Drawing("", max(drawing.width, grid.width), grid.height)
    return drawing._replace(body="".join(parts))


def _grid(scene: Scene, rows: range, columns: Sequence[int], y: float) -> Drawing:
    source, target = scene.sides
    longest = max((width(target[j]) for j in columns), default=0)
    left = round(2 * _MARGIN + max((width(source[i]) for i in rows), default=0))
    top = round(y + 2 * _MARGIN + longest * _SLANT_SINE)
    xs = {j: left + k * _CELL for k, j in enumerate(columns)}
    ys = {i: top + k * _CELL for k, i in enumerate(rows)}
    w, h = len(columns) * _CELL, len(rows) * _CELL

    def row(i: int) -> str:
        return rect("stripe", _MARGIN, ys[i], left - _MARGIN + w, _CELL)

    def column(j: int) -> str:
        return rect("stripe", xs[j], top, _CELL, h)

    def cell(line: Line) -> str:
        x, y = xs[line.target] + 2, ys[line.source] + 2
        shade = f' rx="3" fill-opacity="{0.15 + 0.85 * line.score:.2f}"'
        return (
            f'<g class="cell {line.kind}"><title>{escaped(source[line.source])} → '
            f"{scene.describe_link(line, 1)}</title>"
            f"{rect('mark', x, y, _CELL - 4, _CELL - 4, shade)}"
            f'<g class="lit">{row(line.source)}{column(line.target)}</g></g>'
        )

    rules = [f"M{left} {top + k * _CELL}h{w}" for k in range(len(rows) + 1)]
    rules += [f"M{left + k * _CELL} {top}v{h}" for k in range(len(columns) + 1)]
    parts = [f'<path class="grid" d="{"".join(rules)}"/>']
    for i in rows:
        lines = scene.lines_of[0, i]
        label = f'<text x="{left - 6}" y="{ys[i] + 16}" text-anchor="end">'
        highlight = row(i) + "".join(column(line.target) for line in lines)
        parts += map(cell, lines)
        parts.append(focusable(scene, (0, i), f"{label}{escaped(source[i])}</text>", highlight))
    for j in columns:
        lines = [line for line in scene.lines_of[1, j] if line.source in ys]
        label = f'<text transform="translate({xs[j] + 14} {top - 5}) rotate(-60)">'
        highlight = column(j) + "".join(row(line.source) for line in lines)
        parts.append(focusable(scene, (1, j), f"{label}{escaped(target[j])}</text>", highlight))
    return Drawing("".join(parts), left + w + longest * _SLANT_COSINE + _MARGIN, top + h + _MARGIN)
