"""A grid with a row for each source word and a column for each target word."""

from .bands import Band, bands
from .scene import Line, Scene
from .shapes import MARGIN, Drawing, focusable, paragraph, rect, shade
from .text import escaped, width

_CELL = 22
_SLANT_SINE, _SLANT_COSINE = 0.87, 0.5  # column labels rise at 60 degrees


def draw_matrix(scene: Scene, max_width: int) -> Drawing:
    """A long pair becomes several grids. Each has the columns that its rows link to."""
    widths = [[_CELL] * len(words) for words in scene.sides]
    left, top = (max(map(width, words), default=0) for words in scene.sides)
    labels = min(left + top * _SLANT_COSINE + 3 * MARGIN, max_width / 2)
    parts, y, repeats = [], 0.0, False
    for band in bands(scene, widths, max(max_width - labels, 4 * _CELL)):
        note = paragraph("flag", band.note, max_width, y=y + MARGIN)
        grid = _grid(scene, band, note.height)
        parts += [note, grid]
        y, repeats = grid.height, repeats or bool(band.repeats)
    right = max((part.width for part in parts), default=0)
    return Drawing("".join(part.body for part in parts), right, y, repeats)


def _grid(scene: Scene, band: Band, y: float) -> Drawing:
    rows, columns = band.source, band.columns
    source, target = scene.sides
    longest = max((width(target[j]) for j in columns), default=0)
    left = round(2 * MARGIN + max((width(source[i]) for i in rows), default=0))
    top = round(y + 2 * MARGIN + longest * _SLANT_SINE)
    xs = {j: left + k * _CELL for k, j in enumerate(columns)}
    ys = {i: top + k * _CELL for k, i in enumerate(rows)}
    w, h = len(columns) * _CELL, len(rows) * _CELL

    def row(i: int) -> str:
        return rect("stripe", MARGIN, ys[i], left - MARGIN + w, _CELL)

    def column(j: int) -> str:
        return rect("stripe", xs[j], top, _CELL, h)

    def cell(line: Line) -> str:
        x, y = xs[line.target] + 2, ys[line.source] + 2
        return (
            f'<g class="cell {line.kind}"><title>{escaped(source[line.source])} → '
            f"{scene.describe_link(line, 1)}</title>"
            f"{rect('mark', x, y, _CELL - 4, _CELL - 4, shade(line.score))}"
            f'<g class="lit">{row(line.source)}{column(line.target)}</g></g>'
        )

    rules = [f"M{left} {top + k * _CELL}h{w}" for k in range(len(rows) + 1)]
    rules += [f"M{left + k * _CELL} {top}v{h}" for k in range(len(columns) + 1)]
    parts = [rect("again", xs[j], top, _CELL, h) for j in sorted(band.repeats)]
    parts.insert(0, f'<path class="grid" d="{"".join(rules)}"/>')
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
        label += f"{escaped(target[j])}</text>"
        parts.append(focusable(scene, (1, j), label, highlight, j in band.repeats))
    return Drawing("".join(parts), left + w + longest * _SLANT_COSINE + MARGIN, top + h + MARGIN)
