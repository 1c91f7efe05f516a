"""Laying a long pair out in bands: a sentence pair at a time, cut where few links cross."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from .passages import Passage
from .scene import Scene

Widths = Sequence[Sequence[float]]


class Band(NamedTuple):
    """Source words, target words, and the target words of other bands that it links to."""

    source: range
    target: range
    repeats: frozenset[int]
    opens_pair: bool = False
    note: str = ""

    @property
    def columns(self) -> list[int]:
        return sorted({*self.target, *self.repeats})


def bands(scene: Scene, widths: Widths, limit: float) -> Iterator[Band]:
    """Bands no wider than `limit`, unless one word with its partners is. No link leaves a band."""
    passages = scene.passages
    if max(map(sum, widths)) <= limit and not any(passage.note for passage in passages):
        passages = [Passage(range(len(widths[0])), range(len(widths[1])))]
    for source, target, note in passages:
        opens_pair = True
        while source or target:
            band = _next_band(scene, widths, limit, source, target)
            yield band._replace(opens_pair=opens_pair, note=note)
            source, target = source[len(band.source) :], target[len(band.target) :]
            opens_pair, note = False, ""


def _next_band(scene: Scene, widths: Widths, limit: float, source: range, target: range) -> Band:
    """Each link to a later band costs as much as leaving the band three words shorter."""
    rows, columns = _fitting(widths[0], source, limit), _fitting(widths[1], target, limit)
    options = []
    for n in range(len(rows) + 1):
        head = rows[:n]
        lines = [line for i in head for line in scene.lines_of[0, i]]
        partners = {line.target for line in lines}
        changes = (
            sum(-1 if x.source in head else x.source in source for x in scene.lines_of[1, j])
            for j in columns
        )
        crossings = accumulate(changes, initial=sum(line.target in target for line in lines))
        added = (0 if j in partners else widths[1][j] for j in columns)
        totals = accumulate(added, initial=sum(widths[1][j] for j in partners))
        for m, (crossing, total) in enumerate(zip(crossings, totals, strict=True)):
            if n or m:
                unfinished = (n, m) != (len(source), len(target))
                thin = not ((n and 2 * n >= len(rows)) or (m and 2 * m >= len(columns)))
                options.append((max(total, limit), unfinished, thin, 3 * crossing - n - m, n, m))
    *_, n, m = min(options)
    partners = {line.target for i in rows[:n] for line in scene.lines_of[0, i]}
    return Band(rows[:n], columns[:m], frozenset(partners.difference(columns[:m])))


def _fitting(widths: Sequence[float], words: range, limit: float) -> range:
    total = 0.0
    for count, word in enumerate(words):
        total += widths[word]
        if count and total > limit:
            return words[:count]
    return words
