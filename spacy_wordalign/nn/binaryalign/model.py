"""BinaryAlign (Latouche, Carbonneau and Swanson 2024), and two ways to make it cheap."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from ..aligner import POSSIBLE_MODES, Aligner, check_choice, choose_taps, link_loss, swap_at_random
from ..batching import runs_under
from ..encoder.model import Encoder
from ..encoder.states import PairStates, fits_together
from ..merging import MERGES, merge_directions
from ..onepass.grid import GridHead, read_grids
from ..pairs import Decision, Pair
from .markers import Marked, Shared, TokenMarker, VectorMarker

_REDUCTIONS = {"max": "amax", "mean": "mean", "min": "amin"}
_MARKED_PIECES_A_BATCH = 1024


class BinaryAlign(Aligner):
    """Marks one word at a time, and asks of each piece opposite whether it is linked to it.

    The defaults are the paper's procedure. With `marked_layers`, the lower layers run once a pair
    and only that many top layers run for each word. With `doubt` too, a OnePass head on the lower
    layers settles every word whose probabilities all lie within `doubt` of 0 or 1, and the marked
    passes correct its logits for the rest. Training marks at most `marked_words` words a pair.
    """

    def __init__(
        self,
        encoder: Encoder,
        *,
        aggregate: str = "max",
        merge: str = "average",
        possible: str = "negative",
        dropout: float = 0.1,
        marked_words: int | None = None,
        marked_layers: int | None = None,
        doubt: float | None = None,
        taps: Sequence[int] | None = None,
        channels: int = 48,
        blocks: int = 3,
    ) -> None:
        super().__init__(encoder)
        self.aggregate = check_choice("aggregate", aggregate, _REDUCTIONS)
        self.merge = check_choice("merge", merge, ("forward", "reverse", *MERGES))
        self.possible = check_choice("possible", possible, POSSIBLE_MODES)
        self.marked_words, self.doubt = marked_words, doubt
        _check_shortcuts(encoder, marked_layers, doubt, marked_words)
        self.head: GridHead | None = None
        self.marker: TokenMarker | VectorMarker
        if marked_layers is None:
            self.marker = TokenMarker(encoder, dropout=dropout)
            return
        self.taps = [encoder.layers - marked_layers]
        if doubt is not None:
            self.taps = choose_taps(taps, self.taps[0])
            self.head = GridHead(
                width=encoder.width,
                taps=len(self.taps),
                channels=channels,
                blocks=blocks,
                dropout=dropout,
            )
        self.marker = VectorMarker(
            encoder, layers=marked_layers, channels=channels if self.head else None, dropout=dropout
        )

    @property
    def side_pieces(self) -> int:
        if isinstance(self.marker, VectorMarker):
            return super().side_pieces
        return (self.encoder.window - self.encoder.tokenizer.special_count(2) - 2) // 2

    def fits(self, pair: Pair) -> bool:
        if isinstance(self.marker, VectorMarker):
            return super().fits(pair)
        return fits_together(self.encoder, pair, extra=2)

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        if self.head:
            pairs = swap_at_random(pairs)
        total = 0.0
        # Each batch of copies is freed once its gradient has reached these stand-ins. The lower
        # layers then take one backward pass, so memory does not grow with the number of words.
        outputs: list[Tensor] = []
        stand_ins: list[Tensor] = []
        copies = []
        for pair, shared in zip(pairs, self._share(pairs), strict=True):
            if shared is not None:
                cut = {
                    name: value.detach().requires_grad_()
                    for name, value in shared._asdict().items()
                    if isinstance(value, Tensor) and value.requires_grad
                }
                outputs += [getattr(shared, name) for name in cut]
                stand_ins += cut.values()
                shared = shared._replace(**cut)  # type: ignore[arg-type]
                if shared.logits is not None:
                    loss = link_loss(shared.logits, pair.labels, self.possible)
                    loss.backward()
                    total += loss.item()
            wanted = [copy for side in self._copies(pair, shared) for copy in side]
            chosen = torch.randperm(len(wanted))[: self.marked_words].sort().values
            copies += [wanted[index] for index in chosen.tolist()]
        for batch in self._marked_batches(copies):
            losses = [
                link_loss(x, c.pair.labels[c.word][list(c.pair.target.owners)], self.possible)
                for c, x in batch
            ]
            loss = torch.stack(losses).sum()
            loss.backward()
            total += loss.item()
        reached = [
            (x, y.grad) for x, y in zip(outputs, stand_ins, strict=True) if y.grad is not None
        ]
        if reached:
            torch.autograd.backward([x for x, _ in reached], [grad for _, grad in reached])
        return total

    def decide(self, pairs: Sequence[Pair], threshold: float) -> list[Decision]:
        grids, copies, rows = [], [], []
        for pair, shared in zip(pairs, self._share(pairs), strict=True):
            forward = torch.zeros(pair.shape, device=self.encoder.device)
            if shared is not None and shared.logits is not None:
                forward = shared.logits.sigmoid()
            reverse = forward.clone()
            grids.append((forward, reverse))
            for name, grid, side in zip(
                ("reverse", "forward"),
                (forward, reverse.T),
                self._copies(pair, shared),
                strict=True,
            ):
                if self.merge != name:
                    copies += side
                    rows += [grid[copy.word] for copy in side]
        scored = (item for batch in self._marked_batches(copies) for item in batch)
        for row, (copy, logits) in zip(rows, scored, strict=True):
            owners = torch.tensor(copy.pair.target.owners, device=row.device)
            reduction = _REDUCTIONS[self.aggregate]
            row.copy_(
                row.scatter_reduce(0, owners, logits.sigmoid(), reduction, include_self=False)
            )
        return [self._merge(forward, reverse, threshold) for forward, reverse in grids]

    def _merge(self, forward: Tensor, reverse: Tensor, threshold: float) -> Decision:
        first, second = (Decision(grid, grid > threshold) for grid in (forward, reverse))
        if self.merge in ("forward", "reverse"):
            return first if self.merge == "forward" else second
        return merge_directions(first, second, self.merge, threshold)

    def _share(self, pairs: Sequence[Pair]) -> Sequence[Shared | None]:
        """Do the work that is the same for every marked copy of a pair."""
        if isinstance(self.marker, TokenMarker):
            return [None] * len(pairs)
        states = PairStates(self.encoder, pairs, self.taps, together=self.head is None)
        grids: Sequence[tuple[Tensor | None, Tensor | None]] = [(None, None)] * len(pairs)
        if self.head:
            grids = read_grids(self.head, states, both_ways=not self.training)
        top = states.states[:, -1]
        shared = []
        for place, grid in zip(states.placements, grids, strict=True):
            first, last = place.inputs[0], place.inputs[-1]
            before = len(first) if len(place.inputs) == 2 else 0
            hidden = torch.cat([top[rows.start : rows.stop] for rows in place.inputs])
            starts = place.source - first.start, place.target - last.start + before
            shared.append(Shared(hidden, *starts, *grid))
        return shared

    def _copies(self, pair: Pair, shared: Shared | None) -> Iterator[list[Marked]]:
        """The copies that need a marked pass: of source words, and then of target words."""
        for side, common in ((pair, shared), (pair.swapped(), shared and shared.swapped())):
            words: Sequence[int] = range(len(side.source))
            if common is not None and common.logits is not None and self.doubt:
                nearest = (-common.logits.detach().abs()).sigmoid().amax(1)
                words = (nearest > self.doubt).nonzero().flatten().tolist()
            yield [Marked(side, word, common) for word in words]

    def _marked_batches(self, copies: Sequence[Marked]) -> Iterator[list[tuple[Marked, Tensor]]]:
        """Copies with their target pieces' logits, in order, under a budget of pieces."""
        for run in runs_under([c.pair.piece_count for c in copies], _MARKED_PIECES_A_BATCH):
            yield list(zip(copies[run], self.marker(self.encoder, copies[run]), strict=True))


def _check_shortcuts(
    encoder: Encoder, marked_layers: int | None, doubt: float | None, marked_words: int | None
) -> None:
    if marked_words is not None and marked_words < 1:
        raise ValueError(f"`marked_words` is {marked_words}, but must be at least 1, or null.")
    if doubt is not None and (marked_layers is None or not 0 <= doubt <= 0.5):
        raise ValueError(f"`doubt` is {doubt}, but must lie in 0 to 0.5 and needs `marked_layers`.")
    if marked_layers is None:
        return
    if not 1 <= marked_layers <= encoder.layers:
        raise ValueError(f"`marked_layers` is {marked_layers}, not from 1 to {encoder.layers}.")
    if not encoder.packs:
        raise ValueError(
            "`marked_layers` needs a BERT, RoBERTa or XLM-R encoder, and this one is "
            f"{encoder.config.model_type}. Leave it null for the paper's procedure."
        )
