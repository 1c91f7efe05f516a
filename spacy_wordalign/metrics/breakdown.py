"""Accuracy on the kinds of word that aligners find hard."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..links import WordAlignment

KINDS = ("untranslated", "one_to_many", "non_contiguous")


class Breakdown:
    """The error analysis of Latouche, Carbonneau and Swanson (2024), appendix A.3.

    Words of both sides count, by their sure and possible gold links. A word is right when it is
    linked to exactly its gold words. Non-contiguous words are a part of the one-to-many ones.
    """

    def __init__(self) -> None:
        self._words: Counter[str] = Counter()
        self._correct: Counter[str] = Counter()

    def add(
        self,
        predicted: WordAlignment,
        gold: WordAlignment,
        source_words: Sequence[str],
        target_words: Sequence[str],
    ) -> None:
        for side, words in enumerate((source_words, target_words)):
            found, wanted = (_partners(links, side, len(words)) for links in (predicted, gold))
            for word_found, word_wanted in zip(found, wanted, strict=True):
                for kind in _kinds(word_wanted):
                    self._words[kind] += 1
                    self._correct[kind] += word_found == word_wanted

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """For each kind: `words`, `correct`, and `accuracy` (None if there is no such word)."""
        return {
            kind: {
                "words": (words := self._words[kind]),
                "correct": self._correct[kind],
                "accuracy": self._correct[kind] / words if words else None,
            }
            for kind in KINDS
        }


def _partners(alignment: WordAlignment, side: int, length: int) -> list[set[int]]:
    partners: list[set[int]] = [set() for _ in range(length)]
    for pair in alignment.pairs:
        partners[pair[side]].add(pair[1 - side])
    return partners


def _kinds(partners: set[int]) -> Iterator[str]:
    if not partners:
        yield "untranslated"
    elif len(partners) > 1:
        yield "one_to_many"
        if max(partners) - min(partners) >= len(partners):
            yield "non_contiguous"
