"""BinaryAlign for only the words that a cheap model doubts."""

from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from ..aligner import Aligner
from ..encoder.model import Encoder
from ..onepass.model import OnePass
from ..pairs import Pair
from .markers import Marked
from .model import BinaryAlign

Words = tuple[list[int], list[int]]
"""Some source words and some target words."""

_SMALLEST = 1e-6


class ScreenedBinaryAlign(BinaryAlign):
    """The paper's model, and a OnePass screen with its own adapters on the same lower layers.

    Training updates the screen and the marked model, each by its own loss.

    screen: `layers`, `rank` and `tuned_layers` for the screen's encoder, and any of OnePass's
        settings. By default it has half of the layers.
    screen_weight: the screen's weight in the average of the two models' logits. At `0` the screen
        does not run, which leaves the paper's procedure with every word marked.
    doubt: a word pair is doubtful if the screen's probability is further than this from 0 and from
        1, and one of its two words is then marked. `0` marks every word, and `0.5` none.
    aggregate, merge, possible, dropout, marked_words, marked_share: as for `BinaryAlign.v1`.
    """

    def __init__(
        self,
        encoder: Encoder,
        *,
        screen: dict[str, Any] | None = None,
        screen_weight: float = 0.5,
        doubt: float = 0.1,
        aggregate: str = "max",
        merge: str = "average",
        possible: str = "mask",
        dropout: float = 0.1,
        marked_words: int | None = 8,
        marked_share: float = 0.0,
    ) -> None:
        super().__init__(
            encoder,
            aggregate=aggregate,
            merge=merge,
            possible=possible,
            dropout=dropout,
            marked_words=marked_words,
            marked_share=marked_share,
        )
        for name, value, top in (("screen_weight", screen_weight, 1), ("doubt", doubt, 0.5)):
            if value is None or not 0 <= value <= top:
                raise ValueError(f"`{name}` is {value}, but must lie in 0 to {top}.")
        self.screen_weight, self.doubt = screen_weight, doubt
        settings = dict(screen or {})
        lower = encoder.lower_layers(
            settings.pop("layers", (encoder.layers + 1) // 2),
            rank=settings.pop("rank", 8),
            tuned_layers=settings.pop("tuned_layers", None),
        )
        self.screen = OnePass(lower, **settings)

    @property
    def splits_paragraphs(self) -> bool:
        return self.screen_weight > 0

    @property
    def max_words(self) -> int:  # type: ignore[override]
        return Aligner.max_words if self.screen_weight else self.encoder.window

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        loss = super().backpropagate(pairs)
        return loss + self.screen.backpropagate(pairs) if self.screen_weight else loss

    def directions(self, pairs: Sequence[Pair]) -> list[tuple[NDArray, NDArray]]:
        if not self.screen_weight:
            return super().directions(pairs)
        return self.correct(pairs, self.screen.logits(pairs))

    def correct(
        self, pairs: Sequence[Pair], screened: Sequence[NDArray]
    ) -> list[tuple[NDArray, NDArray]]:
        """Both directions' probabilities, given the screen's [n, m] logits for each pair."""
        chosen = [words_to_mark(logits, self.doubt or 0.0, self.merge) for logits in screened]
        marked = self.mark(pairs, chosen)
        return [combine(*both, self.screen_weight) for both in zip(screened, marked, strict=True)]

    def mark(self, pairs: Sequence[Pair], chosen: Sequence[Words]) -> list[NDArray]:
        """[2, n, m] probabilities with the chosen source and target words marked; else NaN."""
        marked = [numpy.full((2, *pair.shape), numpy.nan, numpy.float32) for pair in pairs]
        copies, rows = [], []
        for pair, both, (forward, reverse) in zip(pairs, chosen, marked, strict=True):
            sides = (pair, Pair(pair.target, pair.source))
            for side, grid, words in zip(sides, (forward, reverse.T), both, strict=True):
                copies += [Marked(side, word) for word in words]
                rows += [grid[word] for word in words]
        for row, found in zip(rows, self.marked_rows(copies), strict=True):
            row[:] = found
        return marked


def words_to_mark(logits: NDArray, doubt: float, merge: str) -> Words:
    """Few source and target words that, between them, have a part in every doubtful word pair."""
    uncertainty = sigmoid(-abs(logits))
    uncertainty = numpy.where(uncertainty > doubt, uncertainty, 0) if doubt else uncertainty + 1
    if not doubt or merge in ("forward", "reverse"):
        rows, columns = (numpy.flatnonzero(uncertainty.any(axis)).tolist() for axis in (1, 0))
        return rows * (merge != "reverse"), columns * (merge != "forward")
    rows, columns = [], []
    while uncertainty.any():
        by_row, by_column = uncertainty.sum(1), uncertainty.sum(0)
        if by_row.max() >= by_column.max():
            rows.append(int(by_row.argmax()))
            uncertainty[rows[-1]] = 0
        else:
            columns.append(int(by_column.argmax()))
            uncertainty[:, columns[-1]] = 0
    return rows, columns


def combine(screened: NDArray, marked: NDArray, screen_weight: float) -> tuple[NDArray, NDArray]:
    """Each direction's probabilities, from [n, m] logits and [2, n, m] marked probabilities.

    `marked` is NaN where the word was not marked. The other direction stands in there, and
    where neither word was marked the screen decides alone.
    """
    marked = numpy.where(numpy.isnan(marked), marked[::-1], marked).clip(_SMALLEST, 1 - _SMALLEST)
    logits = screen_weight * screened + (1 - screen_weight) * numpy.log(marked / (1 - marked))
    forward, reverse = sigmoid(numpy.where(numpy.isnan(logits), screened, logits))
    return forward, reverse


def sigmoid(logits: NDArray) -> NDArray:
    return 1 / (1 + numpy.exp(-logits.clip(-80, 80)))
