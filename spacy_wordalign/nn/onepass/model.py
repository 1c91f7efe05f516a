"""OnePass: a yes-or-no decision for every word pair, read from one encoder pass."""

from collections.abc import Iterator, Sequence

from torch import Tensor

from ..aligner import choose_taps
from ..encoder.model import Encoder
from ..encoder.states import PairStates
from ..grid_aligner import GridAligner
from ..pairs import Pair
from .grid import GridHead, read_grids


class OnePass(GridAligner):
    """Scores the whole grid of word pairs from one pass of the encoder over each side.

    taps: the encoder layers that give features, where 0 is the embeddings. `None` takes 0, the
        middle layer and the top two.
    channels: the head's width.
    blocks: the head's depth.
    dropout: the dropout in the head.
    possible: possible links train as `negative` or `positive`, or are left out of the loss
        (`mask`).
    cross_encode: encode the two sides as one input, where they fit the window.
    both_ways: at inference, average the head's logits for the pair and for the swapped pair.
    lift: how much to raise each word's best link in a pair about which the model hesitates.
    cautious_lift: the same, but much less for a short pair or a little hesitation.
    """

    def __init__(
        self,
        encoder: Encoder,
        *,
        taps: list[int] | None = None,
        channels: int = 48,
        blocks: int = 3,
        dropout: float = 0.1,
        possible: str = "mask",
        cross_encode: bool = False,
        both_ways: bool = False,
        lift: float = 0.0,
        cautious_lift: float = 0.0,
    ) -> None:
        super().__init__(encoder, possible, lift, cautious_lift)
        self.taps = choose_taps(taps, encoder.layers)
        self.cross_encode, self.both_ways = cross_encode, both_ways
        self.head = GridHead(
            width=encoder.width,
            taps=len(self.taps),
            channels=channels,
            blocks=blocks,
            dropout=dropout,
        )

    def forward(self, pairs: Sequence[Pair]) -> Iterator[tuple[list[int], Tensor]]:
        states = PairStates(self.encoder, pairs, self.taps, together=self.cross_encode)
        budget = self.encoder.sizes.cells(self.training)
        both_ways = self.both_ways and not self.training
        for indices, _, logits in read_grids(self.head, states, budget, both_ways=both_ways):
            yield indices, logits
