"""Placing the cuts that fall inside sentences, where the model's own links say."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy

from ..aligner import Aligner
from ..pairs import Pair, ScoredLinks
from .regions import REGION_WORDS, Box, link_boxes, select

_CONTEXT = 24
_FURTHEST_MOVE = 14
_FAINT_LINK = 0.1
_PRICE_OF_A_STEP = 0.005
_WORTH_OF_A_LIKELY_CUT = 1.5


Corner = tuple[int, int]


class Cuts(NamedTuple):
    """Word indices of one side: the cuts that may move, and where a sentence is likely to end."""

    loose: set[int]
    likely: set[int]


def settle_cuts(
    model: Aligner, pair: Pair, boxes: Sequence[Box], cuts: Sequence[Cuts]
) -> Iterator[Box]:
    """Align the words around each loose corner, and move it to where the fewest links cross."""
    boxes = _rejoined(model, pair, boxes, cuts)
    ends = [((rows.start, columns.start), (rows.stop, columns.stop)) for rows, columns in boxes]
    rows, columns = (side.loose for side in cuts)
    corners = sorted({(i, j) for both in ends for i, j in both if i in rows or j in columns})
    windows = [_window(model, pair, corner) for corner in corners]
    links = link_boxes(model, pair, list(dict.fromkeys(windows)), _FAINT_LINK)
    moved = {
        corner: _best_cut(pair, corner, cuts, window, links[window].links)
        for corner, window in zip(corners, windows, strict=True)
    }
    for box, (first, last) in zip(boxes, ends, strict=True):
        settled = Box(*map(range, moved.get(first, first), moved.get(last, last)))
        yield settled if all(settled) else box


def _rejoined(model: Aligner, pair: Pair, boxes: Sequence[Box], cuts: Sequence[Cuts]) -> list[Box]:
    """Join neighbours whose cut is loose on both sides, while they stay short."""
    joined = list(boxes[:1])
    for box in boxes[1:]:
        both = joined[-1].through(box)
        sides = zip(joined[-1], box, cuts, strict=True)
        if (
            all(before.stop == run.start and run.start in x.loose for before, run, x in sides)
            and max(map(len, both)) <= REGION_WORDS
            and model.fits(select(pair, *both))
        ):
            joined[-1] = both
        else:
            joined.append(box)
    return joined


def _window(model: Aligner, pair: Pair, corner: Corner) -> Box:
    """As much context as the model takes."""
    for reach in range(_CONTEXT, 0, -1):
        sides = zip(pair.shape, corner, strict=True)
        window = Box(*(range(size)[max(cut - reach, 0) : cut + reach] for size, cut in sides))
        if model.fits(select(pair, *window)):
            break
    return window


def _best_cut(
    pair: Pair, corner: Corner, cuts: Sequence[Cuts], window: Box, links: ScoredLinks
) -> Corner:
    source, target, _ = select(pair, *window)
    rows, columns = source.positions, target.positions
    grid = numpy.zeros((len(rows) + 1, len(columns) + 1))
    for i, j, score in links:
        grid[rows.index(i) + 1, columns.index(j) + 1] = score
    before = grid.cumsum(0).cumsum(1)
    costs = before[:, -1:] + before[-1:] - 2 * before
    for axis, (cut, run, (loose, likely)) in enumerate(zip(corner, window, cuts, strict=True)):
        places = numpy.arange(run.start, run.stop + 1)
        prices = _PRICE_OF_A_STEP * abs(places - cut)
        prices -= [_WORTH_OF_A_LIKELY_CUT * (place in likely) for place in places]
        prices[abs(places - cut) > (_FURTHEST_MOVE if cut in loose else 0)] = numpy.inf
        costs += numpy.expand_dims(prices, 1 - axis)
    row, column = divmod(int(costs.argmin()), costs.shape[1])
    return window.source.start + row, window.target.start + column
