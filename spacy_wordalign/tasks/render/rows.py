"""The source above the target, with a line for each link."""

from typing import NamedTuple

from .bands import bands
from .scene import Line, Scene, Word
from .shapes import Drawing, focusable, rect
from .text import escaped, is_right_to_left, width

_MARGIN, _GAP, _PADDING, _HEIGHT = 8, 6, 12, 28
_BETWEEN_ROWS, _BETWEEN_BANDS = 72, 40


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    band: int

    def draw(self, kind: str) -> str:
        return rect(kind, self.x, self.y, self.width, _HEIGHT, ' rx="5"')


def draw_rows(scene: Scene, max_width: int) -> Drawing:
    boxes = _boxes(scene, max_width - 2 * _MARGIN)
    flipped = [is_right_to_left(words) for words in scene.sides]
    parts = [_path(line, boxes, "line") for line in scene.lines]
    for word, box in sorted(boxes.items()):
        side, k = word
        direction = ' direction="rtl"' if flipped[side] else ""
        label = (
            f'<text x="{box.x + box.width / 2:.0f}" y="{box.y + 19:.0f}" text-anchor="middle"'
            f"{direction}>{escaped(scene.sides[side][k])}</text>"
        )
        highlight = box.draw("ring") + "".join(
            _path(line, boxes, "beam")
            + boxes[(0, line.source) if side else (1, line.target)].draw("ring")
            for line in scene.lines_of[word]
        )
        parts.append(focusable(scene, word, box.draw("box") + label, highlight))
    right = max((box.x + box.width for box in boxes.values()), default=0)
    bottom = max((box.y + _HEIGHT for box in boxes.values()), default=0)
    return Drawing("".join(parts), right + _MARGIN, bottom + _MARGIN)


def _boxes(scene: Scene, limit: int) -> dict[Word, _Box]:
    widths = [[width(word) + _PADDING + _GAP for word in words] for words in scene.sides]
    flipped = [is_right_to_left(words) for words in scene.sides]
    boxes = {}
    y = _MARGIN
    for band, runs in enumerate(bands(scene, widths, limit)):
        totals = [sum(widths[side][k] for k in run) for side, run in enumerate(runs)]
        for side, run in enumerate(runs):
            if not run:
                continue
            # The shorter row is spread out, within reason, to keep the lines steep.
            slack = max(totals) - totals[side]
            spread = min(slack / len(run), 40)
            x = _MARGIN + (slack - spread * (len(run) - 1)) / 2
            for k in reversed(run) if flipped[side] else run:
                boxes[side, k] = _Box(x, y, widths[side][k] - _GAP, band)
                x += widths[side][k] + spread
            y += _HEIGHT + (_BETWEEN_ROWS if side == 0 and runs[1] else _BETWEEN_BANDS)
    return boxes


def _path(line: Line, boxes: dict[Word, _Box], role: str) -> str:
    upper, lower = sorted((boxes[0, line.source], boxes[1, line.target]), key=lambda box: box.y)
    x1, y1 = upper.x + upper.width / 2, upper.y + _HEIGHT
    x2, y2 = lower.x + lower.width / 2, lower.y
    bend = min(24, (y2 - y1) / 2)
    far = " far" if upper.band != lower.band else ""
    return (
        f'<path class="{role} {line.kind}{far}" stroke-width="{0.5 + 2 * line.score:.2f}" '
        f'stroke-opacity="{0.2 + 0.7 * line.score:.2f}" d="M{x1:.0f} {y1:.0f}'
        f'C{x1:.0f} {y1 + bend:.0f} {x2:.0f} {y2 - bend:.0f} {x2:.0f} {y2:.0f}"/>'
    )
