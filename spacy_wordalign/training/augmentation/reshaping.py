"""Longer and shorter pairs, made from one or two whose links stay true."""

from random import Random

import numpy

from ..grids import GridPair


def join(first: GridPair, second: GridPair, *, crossed: bool) -> GridPair:
    """Two pairs as one. `crossed` puts the targets in the other order."""
    (n, m), (rows, columns) = first.grid.shape, second.grid.shape
    grid = numpy.zeros((n + rows, m + columns), numpy.float32)
    grid[:n, :m], grid[n:, m:] = first.grid, second.grid
    source, target = first.source + second.source, first.target + second.target
    pair = GridPair(source, target, grid, first.languages)
    return pair.with_target([*range(m, m + columns), *range(m)]) if crossed else pair


def fragment(
    pair: GridPair, random: Random, lengths: tuple[int, ...] = (1, 1, 2, 3, 4, 6)
) -> GridPair:
    """A few source words and the stretch of the target that they cover, like a title or a term."""
    for _ in range(10):
        start = random.randrange(len(pair.source))
        rows = slice(start, start + random.choice(lengths))
        grid = pair.grid[rows]
        covered = numpy.flatnonzero(pair.strong[rows].any(0))
        if len(covered) and covered[-1] - covered[0] < 2 * len(grid):
            part = pair._replace(source=pair.source[rows], grid=grid)
            return part.with_target(range(covered[0], covered[-1] + 1))
    return pair


def alike_sentences(pair: GridPair, random: Random) -> GridPair:
    """A short sentence several times on both sides, each time perhaps with another one in it."""
    stop = GridPair((".",), (".",), numpy.ones((1, 1), numpy.float32))
    frame, varied = fragment(pair, random, (3, 4, 5, 6)), random.random() < 0.6
    result = GridPair.unlinked((), (), pair.languages)
    for _ in range(random.randint(2, 9)):
        for part in [frame, fragment(pair, random, (1,)), stop] if varied else [frame, stop]:
            result = join(result, part, crossed=False)
    return result if max(result.grid.shape) <= 80 else pair


def drop_clause(pair: GridPair, random: Random) -> GridPair:
    length = min(random.randint(3, 12), len(pair.target) // 2)
    start = random.randint(0, len(pair.target) - length)
    return pair.with_target([j for j in range(len(pair.target)) if not 0 <= j - start < length])
