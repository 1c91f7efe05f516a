"""Read two files of links side by side, and notice when they count or order words differently."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..errors import InputError, InputWarning
from ..links import WordAlignment
from .gold import fit_links
from .pairing import in_step
from .record import Record

# How much better another reading must match before it is worth a warning.
_CLEARLY_BETTER = 1.25


def links_in_step(
    first: Iterable[Record], second: Iterable[Record], first_name: str, second_name: str
) -> Iterator[tuple[Record, WordAlignment, WordAlignment]]:
    """Yield each of `first`'s records with the links of both files, in range if it has words."""
    for left, right in in_step(first, second, first_name, second_name):
        for record in (left, right):
            if record.alignment is None and record.source:
                raise InputError(f"{record.place} has text but no links")
        if left.source and right.source:
            sizes = [(len(record.source), len(record.target)) for record in (left, right)]
            if sizes[0] != sizes[1]:
                raise InputError(
                    f"{left.place} has {sizes[0]} tokens but {right.place} has {sizes[1]}"
                )
        elif left.source or right.source:
            words, links = (left, right) if left.source else (right, left)
            both = replace(words, alignment=links.alignment, place=links.place)
            if error := next(fit_links([both], base=0, reverse=False)).error:
                raise InputError(f"{links.place}: {error}")
        yield left, left.alignment or WordAlignment(), right.alignment or WordAlignment()


class Readings:
    """Counts how many links would match if the gold were shifted or turned round."""

    def __init__(self) -> None:
        self._hits: Counter[tuple[int, bool]] = Counter()

    def add(self, predicted: WordAlignment, gold: WordAlignment) -> None:
        for shift in (0, -1, 1):
            shifted = [(i + shift, j + shift) for i, j in gold.pairs]
            self._hits[shift, False] += sum((i, j) in predicted.pairs for i, j in shifted)
            self._hits[shift, True] += sum((j, i) in predicted.pairs for i, j in shifted)

    def best(self) -> tuple[int, bool]:
        """The shift and the turn under which the gold matches, preferring it as it is."""
        best = max(self._hits, key=self._hits.__getitem__, default=(0, False))
        clear = self._hits[best] > _CLEARLY_BETTER * self._hits[0, False] + 1
        return best if clear else (0, False)

    def warn(self, name: str) -> None:
        shift, turned = self.best()
        causes = {
            "looks 1-based (see --gold-base 1)": shift < 0,
            "counts from one less than the predictions (are they 1-based?)": shift > 0,
            "looks reversed, target-source (see --gold-reversed)": turned,
        }
        if found := " and ".join(cause for cause, holds in causes.items() if holds):
            warnings.warn(
                f"{name} {found}: read that way, {self._hits[shift, turned]:,} links match "
                f"rather than {self._hits[0, False]:,}",
                InputWarning,
                stacklevel=2,
            )
