"""Notice, with no gold links, that the model cannot read a corpus, or that it is no translation."""

import math
import warnings
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple, Protocol

from ..errors import InputWarning
from ..links import WordAlignment

# Short words are mostly grammar, which a good translation may leave without a counterpart.
_LONG_WORD = 4
# Chinese, Japanese and Korean, whose characters are syllables, start here.
_FIRST_WIDE, _LONG_WIDE_WORD = "\u2e80", 2
# Languages that the model reads well are above 0.9, and those that it cannot read below 0.7.
_SPARSE = 0.8
_FEWEST_LONG_WORDS = 60
# The mean score of the unlinked words. A model hesitates over a language that it lacks, and is
# sure about unrelated text.
_SURE, _HESITANT = 0.12, 0.2
# The pieces a letter from which a language is foreign to the encoder. A wide character counts as
# several letters.
_FRAGMENTED, _WIDE_LETTERS = 0.29, 4
_MOSTLY_UNKNOWN = 0.5
_FEWEST_WORDS = 4
_WORDS_TO_SAMPLE = 200
_PAIRS_TO_SAMPLE = 256
# Counting starts again after this many long words, because a corpus may change language.
_WINDOW = 20_000


class Reader(Protocol):
    """What a model can tell about its own reading."""

    is_adapted: bool

    def unknown_share(self, words: Sequence[str]) -> float: ...
    def piece_count(self, words: Sequence[str]) -> int: ...


class SideCoverage(NamedTuple):
    """One side's longer words, those linked, and the summed scores of the others; a sample of its
    words, those unknown, and the letters and pieces of the longer ones."""

    long: int = 0
    linked: int = 0
    sampled: int = 0
    unknown: float = 0.0
    doubt: float = 0.0
    letters: int = 0
    pieces: int = 0


class Coverage(NamedTuple):
    sides: tuple[SideCoverage, SideCoverage]
    is_adapted: bool


def count_coverage(alignments: Sequence[WordAlignment], reader: Reader) -> Coverage:
    """Count over a sample of the alignments that know their words and have some on both sides."""
    spread = alignments[:: max(1, len(alignments) // _PAIRS_TO_SAMPLE)]
    pairs = [(a.words, a) for a in spread if a.words and all(a.words)]

    def count(side: int) -> SideCoverage:
        long, linked, doubt = 0, 0, 0.0
        for words, links in pairs:
            found = _long_words(words[side])
            unlinked = found.difference([link[side] for link in links.triples])
            scores = links.target_scores if side else links.source_scores
            long += len(found)
            linked += len(found) - len(unlinked)
            doubt += sum([scores[k] for k in unlinked])
        every_word = chain.from_iterable(words[side] for words, _ in pairs)
        sample = list(islice((word for word in every_word if word[:1].isalpha()), _WORDS_TO_SAMPLE))
        unknown = reader.unknown_share(sample) * len(sample) if sample else 0.0
        longer = [sample[k] for k in _long_words(sample)]
        letters = sum(len(word) * (1 if word < _FIRST_WIDE else _WIDE_LETTERS) for word in longer)
        pieces = reader.piece_count(longer)
        return SideCoverage(long, linked, len(sample), unknown, doubt, letters, pieces)

    return Coverage((count(0), count(1)), reader.is_adapted)


class CoverageWatch:
    """Warns once if a corpus's words are unknown, or its links far sparser than a translation's.

    A `threshold` above 0.5 asks for few links, so then only unknown words count.
    """

    def __init__(self, threshold: float | None = None) -> None:
        self.active = True
        self._few_links_wanted = threshold is not None and threshold > 0.5
        self._sides = [SideCoverage(), SideCoverage()]

    def see(self, alignments: Sequence[WordAlignment], reader: Reader) -> None:
        if self.active:
            self.add(count_coverage(alignments, reader))

    def add(self, coverage: Coverage, place: str = "") -> None:
        """Take counts that were made elsewhere, as in a worker. `place` is where they end."""
        if not self.active:
            return
        self._sides = [
            SideCoverage._make(a + b for a, b in zip(old, new, strict=True))
            for old, new in zip(self._sides, coverage.sides, strict=True)
        ]
        advice = (
            "The model was adapted to a corpus: check that this text is in the same languages, "
            "or give it more text or some gold links"
            if coverage.is_adapted
            else "`wordalign adapt` can teach the model a language from your parallel text, with "
            "no gold links"
        )
        if problem := self._unknown(advice) or self._sparse(advice):
            self.active = False
            warnings.warn(f"{place and f'up to {place}: '}{problem}", InputWarning, stacklevel=4)
        elif max(side.long for side in self._sides) > _WINDOW:
            self._sides = [SideCoverage(), SideCoverage()]

    def _unknown(self, advice: str) -> str | None:
        for name, side in zip(("source", "target"), self._sides, strict=True):
            if side.sampled >= _FEWEST_WORDS and side.unknown > _MOSTLY_UNKNOWN * side.sampled:
                return (
                    f"the encoder does not know {side.unknown / side.sampled:.0%} of the "
                    f"{name}'s words, so the links will be poor. {advice}"
                )
        return None

    def _sparse(self, advice: str) -> str | None:
        # Both sides count together, since neither need be English.
        long = sum(side.long for side in self._sides)
        if self._few_links_wanted or long < _FEWEST_LONG_WORDS:
            return None
        linked = sum(side.linked for side in self._sides)
        share = linked / long
        # A small sample has to fall further short: by two standard errors and one bad pair.
        if share >= _SPARSE - 1 / math.sqrt(long) - 10 / long:
            return None
        doubt = sum(side.doubt for side in self._sides) / (long - linked)
        is_fragmented = any(side.pieces > _FRAGMENTED * side.letters for side in self._sides)
        if doubt >= _HESITANT and is_fragmented:
            cause = f"The model barely knows one of the languages. {advice}"
        elif doubt < _SURE and not is_fragmented:
            cause = (
                "The model reads both languages, so many of the pairs seem not to be "
                "translations. Check that the sides match line by line"
            )
        else:
            cause = (
                "Either many of the pairs are not translations, or the model barely knows one of "
                f"the languages. {advice}"
            )
        return (
            f"only {share:.0%} of the longer words have a link, where a translation has about "
            f"90%. {cause}"
        )


def _long_words(words: Sequence[str]) -> set[int]:
    return {
        k
        for k, word in enumerate(words)
        if len(word) >= (_LONG_WORD if word < _FIRST_WIDE else _LONG_WIDE_WORD)
        and word[0].isalpha()
    }
