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

    def draw(self, kind: str) -> str:
        return rect(kind, self.x, self.y, self.width, _HEIGHT, ' rx="5"')


class _Layout:
    """Each word's box. A target word that another band links to has a faint copy there."""

    def __init__(self, scene: Scene, limit: int) -> None:
        self.flipped = [is_right_to_left(words) for words in scene.sides]
        self.boxes: dict[Word, _Box] = {}
        self.repeats: list[tuple[Word, _Box]] = []
        self.ends: dict[Line, tuple[_Box, _Box]] = {}
        self.rules: list[float] = []
        self.notes: list[tuple[float, str]] = []
        self._widths = [[width(word) + _PADDING + _GAP for word in words] for words in scene.sides]
        y = _MARGIN
        for band in bands(scene, self._widths, limit):
            runs = list(band.source), band.columns
            if band.opens_pair and self.boxes:
                self.rules.append(y - _BETWEEN_BANDS / 2)
            if band.opens_pair and not all(runs):
                self.notes.append((y + 4, f"only in the {'source' if runs[0] else 'target'}"))
                y += 12
            room = max(sum(self._widths[side][k] for k in run) for side, run in enumerate(runs))
            upper = self._row(0, runs[0], y, room)
            y += _HEIGHT + _BETWEEN_ROWS if all(runs) else 0
            lower = self._row(1, runs[1], y, room)
            y += _HEIGHT + _BETWEEN_BANDS
            self.boxes |= {(0, i): upper[i] for i in band.source}
            self.boxes |= {(1, j): lower[j] for j in band.target}
            self.repeats += [((1, j), lower[j]) for j in sorted(band.repeats)]
            for i in band.source:
                self.ends |= {x: (upper[i], lower[x.target]) for x in scene.lines_of[0, i]}

    def _row(self, side: int, words: list[int], y: float, room: float) -> dict[int, _Box]:
        # The shorter row is spread out, within reason, to keep the lines steep.
        slack = room - sum(self._widths[side][k] for k in words)
        spread = min(slack / max(len(words), 1), 40)
        x = _MARGIN + (slack - spread * (len(words) - 1)) / 2
        boxes = {}
        for k in reversed(words) if self.flipped[side] else words:
            boxes[k] = _Box(x, y, self._widths[side][k] - _GAP)
            x += self._widths[side][k] + spread
        return boxes


def draw_rows(scene: Scene, max_width: int) -> Drawing:
    layout = _Layout(scene, max_width - 2 * _MARGIN)

    def shape(word: Word, box: _Box) -> str:
        side, k = word
        direction = ' direction="rtl"' if layout.flipped[side] else ""
        return (
            f'{box.draw("box")}<text x="{box.x + box.width / 2:.0f}" y="{box.y + 19:.0f}" '
            f'text-anchor="middle"{direction}>{escaped(scene.sides[side][k])}</text>'
        )

    every = [*layout.boxes.values(), *(box for _, box in layout.repeats)]
    right = max((box.x + box.width for box in every), default=0)
    bottom = max((box.y + _HEIGHT for box in every), default=0)
    parts = [f'<path class="grid" d="M{_MARGIN} {y:.0f}H{right:.0f}"/>' for y in layout.rules]
    parts += [f'<text class="note" x="{_MARGIN}" y="{y:.0f}">{x}</text>' for y, x in layout.notes]
    parts += [_path(line, *layout.ends[line], "line") for line in scene.lines]
    for word, box in layout.repeats:
        title = f"<title>{scene.describe(word)}</title>"
        parts.append(f'<g class="repeat">{title}{shape(word, box)}</g>')
    for word, box in sorted(layout.boxes.items()):
        highlight = box.draw("ring") + "".join(
            _path(line, *layout.ends[line], "beam") + layout.ends[line][1 - word[0]].draw("ring")
            for line in scene.lines_of[word]
        )
        parts.append(focusable(scene, word, shape(word, box), highlight))
    return Drawing("".join(parts), right + _MARGIN, bottom + _MARGIN)


def _path(line: Line, upper: _Box, lower: _Box, role: str) -> str:
    x1, y1 = upper.x + upper.width / 2, upper.y + _HEIGHT
    x2, y2 = lower.x + lower.width / 2, lower.y
    return (
        f'<path class="{role} {line.kind}" stroke-width="{0.5 + 2 * line.score:.2f}" '
        f'stroke-opacity="{0.2 + 0.7 * line.score:.2f}" d="M{x1:.0f} {y1:.0f}'
        f'C{x1:.0f} {y1 + 24:.0f} {x2:.0f} {y2 - 24:.0f} {x2:.0f} {y2:.0f}"/>'
    )
