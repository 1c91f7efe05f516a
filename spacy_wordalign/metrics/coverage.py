"""Notice, with no gold links, that the model cannot read a corpus."""

import math
import warnings
from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..errors import InputWarning
from ..links import WordAlignment

# Short words are mostly grammar, which a good translation may leave without a counterpart.
_LONG_WORD = 4
# Chinese, Japanese and Korean, whose characters are syllables, start here.
_FIRST_WIDE, _LONG_WIDE_WORD = "\u2e80", 2
# Languages that the model reads well are above 0.9, and those that it cannot read below 0.7.
_SPARSE = 0.8
_FEWEST_LONG_WORDS = 60
_MOSTLY_UNKNOWN = 0.5
_FEWEST_WORDS = 4
_WORDS_TO_SAMPLE = 200
_PAIRS_TO_SAMPLE = 256
# Counting starts again after this many long words, because a corpus may change language.
_WINDOW = 20_000

UnknownShare = Callable[[list[str]], float]


class SideCoverage(NamedTuple):
    """One side's longer words and those linked; a sample of its words and those unknown."""

    long: int = 0
    linked: int = 0
    sampled: int = 0
    unknown: float = 0.0


Coverage = tuple[SideCoverage, SideCoverage]


def count_coverage(alignments: Sequence[WordAlignment], unknown_share: UnknownShare) -> Coverage:
    """Count over a sample of the alignments that know their words and have some on both sides."""
    spread = alignments[:: max(1, len(alignments) // _PAIRS_TO_SAMPLE)]
    pairs = [(a.words, a.triples) for a in spread if a.words and all(a.words)]

    def count(side: int) -> SideCoverage:
        long = linked = 0
        for words, links in pairs:
            found = _long_words(words[side])
            long += len(found)
            linked += len(found.intersection([link[side] for link in links]))
        every_word = chain.from_iterable(words[side] for words, _ in pairs)
        sample = list(islice((word for word in every_word if word[:1].isalpha()), _WORDS_TO_SAMPLE))
        unknown = unknown_share(sample) * len(sample) if sample else 0.0
        return SideCoverage(long, linked, len(sample), unknown)

    return count(0), count(1)


class CoverageWatch:
    """Warns once if a corpus's words are unknown, or its links far sparser than a translation's.

    A `threshold` above 0.5 asks for few links, so then only unknown words count.
    """

    def __init__(self, threshold: float | None = None) -> None:
        self.active = True
        self._few_links_wanted = threshold is not None and threshold > 0.5
        self._sides = [SideCoverage(), SideCoverage()]

    def see(self, alignments: Sequence[WordAlignment], unknown_share: UnknownShare) -> None:
        if self.active:
            self.add(count_coverage(alignments, unknown_share))

    def add(self, coverage: Coverage, place: str = "") -> None:
        """Take counts that were made elsewhere, as in a worker. `place` is where they end."""
        if not self.active:
            return
        self._sides = [
            SideCoverage._make(a + b for a, b in zip(old, new, strict=True))
            for old, new in zip(self._sides, coverage, strict=True)
        ]
        if problem := self._unknown() or self._sparse():
            self.active = False
            warnings.warn(
                f"{place and f'up to {place}: '}{problem}. `wordalign adapt` can teach the model "
                "a language from your parallel text, with no gold links",
                InputWarning,
                stacklevel=4,
            )
        elif max(side.long for side in self._sides) > _WINDOW:
            self._sides = [SideCoverage(), SideCoverage()]

    def _unknown(self) -> str | None:
        for name, side in zip(("source", "target"), self._sides, strict=True):
            if side.sampled >= _FEWEST_WORDS and side.unknown > _MOSTLY_UNKNOWN * side.sampled:
                return (
                    f"the encoder does not know {side.unknown / side.sampled:.0%} of the "
                    f"{name}'s words, so the links will be poor"
                )
        return None

    def _sparse(self) -> str | None:
        # Both sides count together, since neither need be English.
        long = sum(side.long for side in self._sides)
        if self._few_links_wanted or long < _FEWEST_LONG_WORDS:
            return None
        share = sum(side.linked for side in self._sides) / long
        # A small sample has to fall further short: by two standard errors and one bad pair.
        if share >= _SPARSE - 1 / math.sqrt(long) - 10 / long:
            return None
        return (
            f"only {share:.0%} of the longer words have a link, where a translation has about "
            "90%. Either the model barely knows one of the languages, or the sides do not match"
        )


def _long_words(words: Sequence[str]) -> set[int]:
    return {
        k
        for k, word in enumerate(words)
        if len(word) >= (_LONG_WORD if word < _FIRST_WIDE else _LONG_WIDE_WORD)
        and word[0].isalpha()
    }
