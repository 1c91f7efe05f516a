"""The source above the target, with a line for each link."""

from collections import defaultdict
from typing import NamedTuple

from .bands import bands
from .direction import Direction
from .scene import Line, Scene, Word
from .shapes import MARGIN, Drawing, focusable, paragraph, rect, stroke
from .text import escaped, width

_GAP, _PADDING, _HEIGHT = 6, 12, 28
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
        self.directions = list(map(Direction.of, scene.sides))
        self.boxes: dict[Word, _Box] = {}
        self.repeats: list[tuple[Word, _Box]] = []
        self.ends: dict[Line, tuple[_Box, _Box]] = {}
        self.rules: list[float] = []
        self.notes: list[Drawing] = []
        self._widths = [[width(word) + _PADDING + _GAP for word in words] for words in scene.sides]
        y: float = MARGIN
        for band in bands(scene, self._widths, limit):
            runs = list(band.source), band.columns
            if band.opens_pair and self.boxes:
                self.rules.append(y - _BETWEEN_BANDS / 2)
            if band.note:
                self.notes.append(paragraph("flag", band.note, limit, y=y - MARGIN))
                y = self.notes[-1].height + 4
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
        x = MARGIN + (slack - spread * (len(words) - 1)) / 2
        boxes = {}
        for k in self.directions[side].left_to_right(words):
            boxes[k] = _Box(x, y, self._widths[side][k] - _GAP)
            x += self._widths[side][k] + spread
        return boxes


def draw_rows(scene: Scene, max_width: int) -> Drawing:
    layout = _Layout(scene, max_width - 2 * MARGIN)

    def shape(word: Word, box: _Box) -> str:
        side, k = word
        direction = ' direction="rtl"' if layout.directions[side].words[k] else ""
        return (
            f'{box.draw("box")}<text x="{box.x + box.width / 2:.0f}" y="{box.y + 19:.0f}" '
            f'text-anchor="middle"{direction}>{escaped(scene.sides[side][k])}</text>'
        )

    every = [*sorted(layout.boxes.items()), *layout.repeats]
    copies = defaultdict(list)
    for word, box in every:
        copies[word].append(box)
    right = max([0, *(box.x + box.width for _, box in every), *(x.width for x in layout.notes)])
    bottom = max((box.y + _HEIGHT for _, box in every), default=0)
    parts = [f'<path class="grid" d="M{MARGIN} {y:.0f}H{right:.0f}"/>' for y in layout.rules]
    parts += [note.body for note in layout.notes]
    parts += [_path(line, *layout.ends[line], "line") for line in scene.lines]
    for word, box in every:
        highlight = "".join(ring.draw("ring") for ring in copies[word]) + "".join(
            _path(line, *layout.ends[line], "beam") + layout.ends[line][1 - word[0]].draw("ring")
            for line in scene.lines_of[word]
        )
        parts.append(focusable(scene, word, shape(word, box), highlight, box != layout.boxes[word]))
    return Drawing("".join(parts), right + MARGIN, bottom + MARGIN, bool(layout.repeats))


def _path(line: Line, upper: _Box, lower: _Box, role: str) -> str:
    x1, y1 = upper.x + upper.width / 2, upper.y + _HEIGHT
    x2, y2 = lower.x + lower.width / 2, lower.y
    return (
        f'<path class="{role} {line.kind}" {stroke(line.score)} d="M{x1:.0f} {y1:.0f}'
        f'C{x1:.0f} {y1 + 24:.0f} {x2:.0f} {y2 - 24:.0f} {x2:.0f} {y2:.0f}"/>'
    )
