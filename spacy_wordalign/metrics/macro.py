"""The scores of monolingual alignment, averaged over sentence pairs."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import Any

from ..links import IndexPair, WordAlignment
from .micro import f_score, share


@dataclass
class _Means:
    pairs: int = 0
    precision: float = 0.0
    recall: float = 0.0
    exact: int = 0

    def add(self, predicted: AbstractSet[IndexPair], gold: AbstractSet[IndexPair]) -> None:
        hits = len(predicted & gold)
        self.pairs += 1
        self.precision += share(hits, len(predicted), other_total=len(gold))
        self.recall += share(hits, len(gold), other_total=len(predicted))
        self.exact += predicted == gold

    def to_dict(self) -> dict[str, float]:
        pairs = max(self.pairs, 1)
        precision, recall = self.precision / pairs, self.recall / pairs
        return {
            "precision": precision,
            "recall": recall,
            "f1": f_score(precision, recall),
            "exact_match": self.exact / pairs,
        }


class MacroScores:
    """Precision, recall, F1 and exact match as in Lan, Jiang and Xu (2021).

    Precision and recall are averaged over pairs, and F1 comes from the two averages. With
    `possible` (Sure+Poss) every gold link is required; without it (Sure) possible links are wrong.
    A link is identical when its two words are the same string, case included.
    """

    def __init__(self, possible: bool) -> None:
        self.possible = possible
        self._all, self._identical, self._non_identical = _Means(), _Means(), _Means()

    def add(
        self,
        predicted: WordAlignment,
        gold: WordAlignment,
        source_words: Sequence[str],
        target_words: Sequence[str],
    ) -> None:
        found, wanted = predicted.pairs, gold.pairs if self.possible else gold.sure
        same = {(i, j) for i, j in found | wanted if source_words[i] == target_words[j]}
        self._all.add(found, wanted)
        self._identical.add(found & same, wanted & same)
        self._non_identical.add(found - same, wanted - same)

    def to_dict(self) -> dict[str, Any]:
        return {
            **self._all.to_dict(),
            "identical": self._identical.to_dict(),
            "non_identical": self._non_identical.to_dict(),
        }
