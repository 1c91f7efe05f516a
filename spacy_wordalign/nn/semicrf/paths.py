"""Between word links and the semi-CRF's paths of span pairs."""

from itertools import groupby

import torch
from torch import Tensor

from .spans import windows

Run = tuple[int, int]
"""A target span, as its start and length."""


def gold_runs(links: Tensor, max_span: int) -> list[Run | None]:
    """The target span of each source word, given [n, m] links, or None for NULL.

    A path gives a word one contiguous span of at most `max_span` words. So each word keeps its
    longest run of linked words (the first, on a tie), cut to its first `max_span`.
    """
    runs: list[Run | None] = []
    for row in links.tolist():
        found = [list(run) for on, run in groupby(range(len(row)), row.__getitem__) if on]
        longest = max(found, key=len, default=None)
        runs.append((longest[0], min(len(longest), max_span)) if longest else None)
    return runs


def gold_segments(runs: list[Run | None], max_span: int) -> list[tuple[int, int, int, int]]:
    """(source start, source length, target start, target length) for each step that is not NULL.

    Neighbours with the same span join, in chunks of at most `max_span`.
    """
    segments = []
    for run, group in groupby(range(len(runs)), runs.__getitem__):
        words = list(group)
        if run is not None:
            starts = words[::max_span]
            segments += [(i, min(max_span, words[-1] + 1 - i), *run) for i in starts]
    return segments


def hamming_costs(labels: Tensor, max_span: int) -> Tensor:
    """For each span pair [B, n, D, m, D], how many of its source words have another gold label.

    `labels` is [B, n, m, D], 1 at each source word's gold span.
    """
    return windows(1 - labels, max_span, 1).cumsum(2)


def word_links(spans: Tensor) -> Tensor:
    """Sum [B, n, D, m, D] values over the span pairs that cover each word pair: [B, n, m]."""
    size = spans.shape[2]
    # Entry (d, e) becomes the total of the spans at least d + 1 and e + 1 words long.
    reaching = spans.flip(2, 4).cumsum(2).cumsum(4).flip(2, 4)
    batch, n, _, m, _ = spans.shape
    links = spans.new_zeros(batch, n + size, m + size)
    for d in range(size):
        for e in range(size):
            links[:, d : d + n, e : e + m] += reaching[:, :, d, :, e]
    return links[:, :n, :m]


def extend_spans(links: Tensor, similar: Tensor, max_span: int) -> Tensor:
    """Grow each run of at least `max_span` links, in a row or a column, over `similar` cells."""
    grown = links.clone()
    for have, candidates, result in ((links, similar, grown), (links.T, similar.T, grown.T)):
        full = windows(have.float(), max_span, 1).sum(2) == max_span
        if not full.any():
            continue
        open_cells = (have | candidates).tolist()
        for i, j in full.nonzero().tolist():
            row, start, stop = open_cells[i], j, j + max_span
            while start > 0 and row[start - 1]:
                start -= 1
            while stop < len(row) and row[stop]:
                stop += 1
            result[i, start:stop] = True
    return grown


def reverse(spans: Tensor) -> Tensor:
    """The same span pairs, seen from the target."""
    return torch.permute(spans, (0, 3, 4, 1, 2))
