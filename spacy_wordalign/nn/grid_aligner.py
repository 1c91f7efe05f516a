"""What the models share that give a logit for every word pair in one pass."""

from collections.abc import Iterator, Sequence

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from .aligner import POSSIBLE_MODES, Aligner, check_choice, link_loss, pad_gold, swap_at_random
from .batching import length_mask, pad_rows, to_device
from .encoder.model import Encoder
from .onepass.features import OUTSIDE
from .pairs import Decision, Linked, Pair

_SURE_WORDS = 5


class GridAligner(Aligner):
    """Works on whole padded batches, so that a pair costs no tensor operation of its own."""

    def __init__(self, encoder: Encoder, possible: str, lift: float, cautious_lift: float) -> None:
        super().__init__(encoder)
        self.lift, self.cautious_lift = lift, cautious_lift
        self.possible = check_choice("possible", possible, POSSIBLE_MODES)

    def forward(self, pairs: Sequence[Pair]) -> Iterator[tuple[list[int], Tensor]]:
        """For each batch of like shape, its pairs' indices and their padded [B, n, m] logits."""
        raise NotImplementedError

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        pairs = swap_at_random(pairs)
        losses = []
        for indices, logits in self(pairs):
            gold = pad_gold([pairs[index].labels for index in indices], logits)
            losses.append(link_loss(logits, gold, self.possible))
        loss = torch.stack(losses).sum()
        loss.backward()
        return loss.item()

    def logits(self, pairs: Sequence[Pair]) -> list[NDArray]:
        """Each pair's [n, m] logits."""
        found = {}
        for indices, logits in self._infer(pairs):
            for index, grid in zip(indices, logits.detach().cpu().numpy(), strict=True):
                n, m = pairs[index].shape
                found[index] = grid[:n, :m]
        return [found[index] for index in range(len(pairs))]

    def decide(self, pairs: Sequence[Pair], threshold: float) -> list[Decision]:
        grids = (torch.from_numpy(logits).sigmoid() for logits in self.logits(pairs))
        return [Decision(grid, grid > threshold) for grid in grids]

    def link(self, pairs: Sequence[Pair], threshold: float) -> list[Linked]:
        results = {}
        for indices, logits in self._infer(pairs):
            real = real_cells([pairs[index].shape for index in indices])
            scores = numpy.where(real, logits.sigmoid().cpu().numpy(), 0)
            rows = [pairs[index].source.positions for index in indices]
            columns = [pairs[index].target.positions for index in indices]
            b, i, j = at = ((scores > threshold) & real).nonzero()
            parts = pad_rows(rows, 0)[b, i], pad_rows(columns, 0)[b, j], scores[at]
            found = list(zip(*(part.tolist() for part in parts), strict=True))
            ends = numpy.searchsorted(b, numpy.arange(len(indices) + 1)).tolist()
            best = zip(scores.max(2).tolist(), scores.max(1).tolist(), strict=True)
            for index, start, stop, maxima in zip(indices, ends, ends[1:], best, strict=False):
                results[index] = Linked.of(pairs[index], found[start:stop], *maxima)
        return [results[index] for index in range(len(pairs))]

    def _infer(self, pairs: Sequence[Pair]) -> list[tuple[list[int], Tensor]]:
        """Every batch is queued before the first is fetched, so that a GPU never waits."""
        batches = []
        for indices, logits in self(pairs):
            if self.lift or self.cautious_lift:
                real = real_cells([pairs[index].shape for index in indices])
                mask = to_device(real, logits.device)
                logits = lift_best_links(logits, mask, self.lift, self.cautious_lift)
            batches.append((indices, logits))
        return batches


def lift_best_links(logits: Tensor, real: Tensor, lift: float, cautious: float = 0) -> Tensor:
    """Raise each word's best links in a pair about which the model hesitates throughout.

    In an unfamiliar language the best candidates are mostly right, but their probabilities are
    middling. Hesitation is the mean of 4p(1 - p) over the words' best probabilities, so it is near
    0 both for a clear translation and for unrelated texts. `real` masks the [B, n, m] logits.

    `lift` multiplies the hesitation, and `cautious` its square, which one wrong word in a good
    translation hardly raises. The latter counts a few sure words more, as short pairs show little.
    """
    logits = logits.masked_fill(~real, OUTSIDE)
    by_row, by_column = logits.amax(2, keepdim=True), logits.amax(1, keepdim=True)
    best = torch.cat([by_row.flatten(1), by_column.flatten(1)], 1)
    doubt, words = 4 * (best.sigmoid() * (-best).sigmoid()).sum(1), (best > OUTSIDE).sum(1)
    amount = lift * doubt / words + cautious * (doubt / (words + _SURE_WORDS)) ** 2
    nearness = (logits - torch.minimum(by_row, by_column)).clamp(min=-30).exp()
    return logits + amount[:, None, None] * nearness


def real_cells(shapes: Sequence[tuple[int, int]]) -> NDArray:
    rows, columns = map(length_mask, zip(*shapes, strict=True))
    return rows[:, :, None] & columns[:, None]
