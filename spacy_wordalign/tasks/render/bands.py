"""Wrapping a long pair into bands, cutting where few links cross."""

from collections.abc import Sequence
from itertools import accumulate

from .scene import Scene


def bands(
    scene: Scene, widths: Sequence[Sequence[float]], limit: float
) -> list[tuple[range, range]]:
    """Runs of source and target words, each no wider than `limit` unless it is a single word."""
    result = []
    i = j = 0
    while i < len(widths[0]) or j < len(widths[1]):
        source, target = _fitting(widths[0], i, limit), _fitting(widths[1], j, limit)
        if (source.stop, target.stop) != (len(widths[0]), len(widths[1])):
            source, target = _best_cut(scene, source, target)
        result.append((source, target))
        i, j = source.stop, target.stop
    return result


def _fitting(widths: Sequence[float], start: int, limit: float) -> range:
    stop, total = start, 0.0
    while stop < len(widths) and (stop == start or total + widths[stop] <= limit):
        total += widths[stop]
        stop += 1
    return range(start, stop)


def _best_cut(scene: Scene, source: range, target: range) -> tuple[range, range]:
    """Each link to a later band costs as much as leaving the band three words shorter."""
    options = []
    for n in range(len(source) + 1):
        head = source[:n]
        leaving = sum(line.target >= target.start for i in head for line in scene.lines_of[0, i])
        changes = (
            sum(
                -1 if line.source in head else line.source >= head.stop
                for line in scene.lines_of[1, j]
            )
            for j in target
        )
        for m, crossing in enumerate(accumulate(changes, initial=leaving)):
            if (n and n >= len(source) / 2) or (m and m >= len(target) / 2):
                options.append((3 * crossing - n - m, n, m))
    _, n, m = min(options)
    return source[:n], target[:m]
