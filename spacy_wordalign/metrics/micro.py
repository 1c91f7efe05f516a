"""Alignment error rate, precision and recall over a whole corpus."""

from dataclasses import dataclass

from ..links import WordAlignment


def f_score(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def share(hits: int, total: int, *, other_total: int) -> float:
    """`hits / total`. With a total of 0 it is 1 if the other side is empty too, and else 0."""
    return hits / total if total else float(not other_total)


@dataclass
class AlignmentScores:
    """Micro-averaged scores (Och and Ney 2003), as fractions.

    Precision accepts sure and possible gold links; recall asks for the sure ones only. With no
    predicted links and no gold links, both are 1.
    """

    pairs: int = 0
    predicted: int = 0
    sure: int = 0
    sure_hits: int = 0
    hits: int = 0

    def add(self, predicted: WordAlignment, gold: WordAlignment) -> None:
        """Count one pair."""
        sure = gold.sure
        self.pairs += 1
        self.predicted += len(predicted)
        self.sure += len(sure)
        self.sure_hits += len(predicted.pairs & sure)
        self.hits += len(predicted.pairs & gold.pairs)

    @property
    def precision(self) -> float:
        """The share of predicted links that the gold has, as sure or as possible."""
        return share(self.hits, self.predicted, other_total=self.sure)

    @property
    def recall(self) -> float:
        """The share of the gold's sure links that were predicted."""
        return share(self.sure_hits, self.sure, other_total=self.predicted - self.hits)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return f_score(self.precision, self.recall)

    @property
    def aer(self) -> float:
        """The alignment error rate. Lower is better."""
        total = self.predicted + self.sure
        return 1 - (self.sure_hits + self.hits) / total if total else 0.0

    def to_dict(self) -> dict[str, float]:
        """`aer`, `precision`, `recall` and `f1`."""
        return {"aer": self.aer, "precision": self.precision, "recall": self.recall, "f1": self.f1}
