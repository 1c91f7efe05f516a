"""OnePass: a yes-or-no decision for every word pair, read from one encoder pass."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..aligner import POSSIBLE_MODES, Aligner, check_choice, choose_taps, link_loss, swap_at_random
from ..encoder.model import Encoder
from ..encoder.states import PairStates
from ..pairs import Decision, Pair
from .grid import GridHead, read_grids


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
        states = PairStates(self.encoder, pairs, self.taps, together=False)
        return [logits for _, logits in read_grids(self.head, states)]

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        pairs = swap_at_random(pairs)
        scored = zip(self(pairs), pairs, strict=True)
        loss = torch.stack([link_loss(x, pair.labels, self.possible) for x, pair in scored]).sum()
        loss.backward()
        return loss.item()

    def decide(self, pairs: Sequence[Pair], threshold: float) -> list[Decision]:
        grids = (logits.sigmoid() for logits in self(pairs))
        return [Decision(grid, grid > threshold) for grid in grids]
