"""Whether links with a score of 0.8 are right 80% of the time."""

from typing import Any

from ..links import WordAlignment

BINS = 10


class Calibration:
    """Expected calibration error of predicted links' scores, over ten bins of equal width.

    As for precision, a link is right when gold has it as sure or as possible.
    """

    def __init__(self) -> None:
        self._links = [0] * BINS
        self._hits = [0] * BINS
        self._scores = [0.0] * BINS

    def add(self, predicted: WordAlignment, gold: WordAlignment) -> None:
        for i, j, score in predicted:
            k = min(int(score * BINS), BINS - 1)
            self._links[k] += 1
            self._hits[k] += (i, j) in gold.pairs
            self._scores[k] += score

    @property
    def ece(self) -> float:
        """The mean gap between the links' scores and the share of them that are right."""
        gaps = (abs(hits - score) for hits, score in zip(self._hits, self._scores, strict=True))
        return sum(gaps) / max(sum(self._links), 1)

    def to_dict(self) -> dict[str, Any]:
        """`ece`, and under `bins` each bin that has links, with its mean score and accuracy."""
        bins = [
            {
                "low": k / BINS,
                "high": (k + 1) / BINS,
                "links": links,
                "score": self._scores[k] / links,
                "accuracy": self._hits[k] / links,
            }
            for k, links in enumerate(self._links)
            if links
        ]
        return {"ece": self.ece, "bins": bins}
