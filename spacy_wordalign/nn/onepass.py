"""OnePass: a yes-or-no decision for every word pair, read from one encoder pass."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .aligner import POSSIBLE_MODES, Aligner, check_choice, choose_taps, link_loss, swap_at_random
from .batching import grid_batches, runs_under
from .encoder import Encoder
from .grid import GridHead
from .pairs import Decision, Pair
from .states import PairStates

PIECES_IN_TRAINING = 2048
PIECES_IN_INFERENCE = 6144
CELLS_A_BATCH = 6144


class OnePass(Aligner):
    """Encodes the two sides apart and scores the grid of word pairs with a `GridHead`."""

    def __init__(
        self,
        encoder: Encoder,
        *,
        taps: Sequence[int] | None = None,
        channels: int = 48,
        blocks: int = 3,
        dropout: float = 0.1,
        possible: str = "mask",
    ) -> None:
        super().__init__(encoder)
        self.taps = choose_taps(taps, encoder.layers)
        self.possible = check_choice("possible", possible, POSSIBLE_MODES)
        self.head = GridHead(
            width=encoder.width,
            taps=len(self.taps),
            channels=channels,
            blocks=blocks,
            dropout=dropout,
        )

    def forward(self, pairs: Sequence[Pair]) -> list[Tensor]:
        """Each pair's [n, m] logits."""
        return grid_logits(self.head, PairStates(self.encoder, pairs, self.taps, together=False))

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        pairs = swap_at_random(pairs)
        total = 0.0
        for run in runs_under([pair.piece_count for pair in pairs], PIECES_IN_TRAINING):
            scored = zip(self(pairs[run]), pairs[run], strict=True)
            loss = torch.stack([link_loss(x, p.labels, self.possible) for x, p in scored]).sum()
            loss.backward()
            total += loss.item()
        return total

    def decide(self, pairs: Sequence[Pair], threshold: float) -> list[Decision]:
        runs = runs_under([pair.piece_count for pair in pairs], PIECES_IN_INFERENCE)
        grids = (logits.sigmoid() for run in runs for logits in self(pairs[run]))
        return [Decision(grid, grid > threshold) for grid in grids]


def grid_logits(head: GridHead, states: PairStates) -> list[Tensor]:
    """Each pair's [n, m] logits, from batches of like shape."""
    shapes = [pair.shape for pair in states.pairs]
    found = {}
    for batch in grid_batches(shapes, CELLS_A_BATCH // 2 if head.training else CELLS_A_BATCH):
        _, logits = head([states.pairs[i] for i in batch], *states.batch(batch))
        for index, grid in zip(batch, logits, strict=True):
            found[index] = grid[: shapes[index][0], : shapes[index][1]]
    return [found[index] for index in range(len(shapes))]
