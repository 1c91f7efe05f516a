"""Grouping work under a budget."""

from collections.abc import Iterator, Sequence


def runs_under(sizes: Sequence[int], budget: int) -> Iterator[slice]:
    """Consecutive items whose sizes add up to at most `budget`. A larger item goes alone."""
    start = total = 0
    for index, size in enumerate(sizes):
        if total + size > budget and index > start:
            yield slice(start, index)
            start, total = index, 0
        total += size
    if start < len(sizes):
        yield slice(start, len(sizes))


def grid_batches(shapes: Sequence[tuple[int, int]], budget: int) -> Iterator[list[int]]:
    """Indices of grids of like shape that, padded to one shape, hold at most `budget` cells."""
    batch: list[int] = []
    rows = columns = 0
    for index in sorted(range(len(shapes)), key=lambda i: (max(shapes[i]), shapes[i])):
        n, m = shapes[index]
        if batch and (len(batch) + 1) * max(rows, n) * max(columns, m) > budget:
            yield batch
            batch, rows, columns = [], 0, 0
        batch.append(index)
        rows, columns = max(rows, n), max(columns, m)
    if batch:
        yield batch
