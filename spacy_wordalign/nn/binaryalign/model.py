"""BinaryAlign (Latouche, Carbonneau and Swanson 2024), which may share its lower layers."""

from collections.abc import Iterator, Sequence

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..aligner import POSSIBLE_MODES, Aligner, check_choice, choose_taps, link_loss, swap_at_random
from ..batching import runs_under, to_device
from ..encoder.model import Encoder
from ..encoder.states import PairStates, fits_together
from ..merging import MERGES, merge_directions
from ..onepass.grid import GridHead, read_grids
from ..pairs import Decision, Pair
from .markers import Marked, Shared, TokenMarker, VectorMarker

_REDUCTIONS = {"max": "amax", "mean": "mean", "min": "amin"}
# One word between two marked ones would look marked itself.
_MARKS_APART = 3


class BinaryAlign(Aligner):
    """Marks one word at a time, and asks of each piece opposite whether it is linked to it.

    The defaults are the procedure of Latouche, Carbonneau and Swanson (2024).

    aggregate: how a word's probability comes from its pieces': `max`, `mean` or `min`.
    merge: `forward` or `reverse` for one direction, or a way to merge the two.
    possible: possible links train as `negative` or `positive`, or are left out of the loss
        (`mask`).
    dropout: the dropout before the linear layer.
    marked_words: the most marked passes for a pair in a training step, chosen at random. `None`
        marks every word.
    marked_layers: run the lower layers once a pair, and add the marker as a vector for only this
        many top layers. It needs an encoder that runs without padding.
    doubt: with `marked_layers`, a OnePass head on the lower layers decides each word whose
        probabilities all lie this close to 0 or 1. Its logits are averaged over both orders of the
        pair, and marked passes correct them for the other words, in training too. `0` marks every
        word.
    taps, channels, blocks: as for `OnePass.v1`, for the head that `doubt` adds.
    marked_share: in training, a pass marks up to this share of a side's words and asks which pieces
        are linked to any of them, which teaches several words for the cost of one.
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
        taps: list[int] | None = None,
        channels: int = 48,
        blocks: int = 3,
        marked_share: float = 0.0,
    ) -> None:
        super().__init__(encoder)
        self.aggregate = check_choice("aggregate", aggregate, _REDUCTIONS)
        self.merge = check_choice("merge", merge, ("forward", "reverse", *MERGES))
        self.possible = check_choice("possible", possible, POSSIBLE_MODES)
        self.marked_words, self.marked_share, self.doubt = marked_words, marked_share, doubt
        if not 0 <= marked_share <= (marked_layers is None):
            raise ValueError(
                f"`marked_share` is {marked_share}, but must lie in 0 to 1, and be 0 with "
                "`marked_layers`."
            )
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
    def splits_paragraphs(self) -> bool:
        """The paper's procedure reads any pair whole that fits the encoder."""
        return isinstance(self.marker, VectorMarker)

    @property
    def max_words(self) -> int:  # type: ignore[override]
        return Aligner.max_words if self.splits_paragraphs else self.encoder.window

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
            wanted = [(side, word) for side in self._sides(pair, shared) for word in side[2]]
            for index in torch.randperm(len(wanted))[: self.marked_words].tolist():
                (side, common, _), word = wanted[index]
                copies.append(Marked(side, word, common, self._marked_with(side, word)))
        losses = []
        for run in self._runs(copies, share=4):
            logits = self.marker(self.encoder, copies[run])
            gold = numpy.concatenate([copy.labels for copy in copies[run]])
            loss = link_loss(logits, to_device(gold, logits.device), self.possible)
            loss.backward()
            losses.append(loss.detach())
        total += torch.stack(losses).sum().item() if losses else 0.0
        reached = [
            (x, y.grad) for x, y in zip(outputs, stand_ins, strict=True) if y.grad is not None
        ]
        if reached:
            torch.autograd.backward([x for x, _ in reached], [grad for _, grad in reached])
        return total

    def decide(self, pairs: Sequence[Pair], threshold: float) -> list[Decision]:
        return [self.merged(*both, threshold) for both in self.directions(pairs)]

    def directions(self, pairs: Sequence[Pair]) -> list[tuple[NDArray, NDArray]]:
        """Each pair's [n, m] probabilities with source words marked, and with target words."""
        grids, copies, rows = [], [], []
        for pair, shared in zip(pairs, self._share(pairs), strict=True):
            forward = numpy.zeros(pair.shape, numpy.float32)
            if shared is not None and shared.logits is not None:
                forward = shared.logits.detach().sigmoid().cpu().numpy()
            reverse = forward.copy()
            grids.append((forward, reverse))
            for skipped, grid, (side, common, words) in zip(
                ("reverse", "forward"), (forward, reverse.T), self._sides(pair, shared), strict=True
            ):
                if self.merge != skipped:
                    copies += [Marked(side, word, common) for word in words]
                    rows += [grid[word] for word in words]
        for row, found in zip(rows, self.marked_rows(copies), strict=True):
            row[:] = found
        return grids

    def marked_rows(self, copies: Sequence[Marked]) -> list[NDArray]:
        """For each copy, the probability that its marked word is linked to each target word."""
        if not copies:
            return []
        pieces = torch.cat(
            [self.marker(self.encoder, copies[run]).detach() for run in self._runs(copies, share=2)]
        )
        starts = numpy.cumsum([0, *(len(x.pair.target) for x in copies)])
        owners = [start + x.pair.target.owners for x, start in zip(copies, starts, strict=False)]
        words = torch.zeros(starts[-1]).scatter_reduce(
            0,
            torch.from_numpy(numpy.concatenate(owners)),
            pieces.sigmoid().cpu(),
            _REDUCTIONS[self.aggregate],
            include_self=False,
        )
        return numpy.split(words.numpy(), starts[1:-1])

    def merged(self, forward: NDArray, reverse: NDArray, threshold: float) -> Decision:
        first, second = (
            Decision(torch.from_numpy(grid), torch.from_numpy(grid > threshold))
            for grid in (forward, reverse)
        )
        if self.merge in ("forward", "reverse"):
            return first if self.merge == "forward" else second
        return merge_directions(first, second, self.merge, threshold)

    def _marked_with(self, pair: Pair, word: int) -> tuple[int, ...]:
        """The other source words that a training pass marks, as far as the window has room."""
        room = self.encoder.window - self.encoder.tokenizer.special_count(2) - pair.piece_count
        wanted, words = min(round(self.marked_share * len(pair.source)), room // 2), [word]
        for other in torch.randperm(len(pair.source)).tolist() if wanted > 1 else ():
            if len(words) < wanted and all(abs(other - x) >= _MARKS_APART for x in words):
                words.append(other)
        return tuple(words[1:])

    def _share(self, pairs: Sequence[Pair]) -> Sequence[Shared | None]:
        """Do the work that is the same for every marked copy of a pair."""
        if isinstance(self.marker, TokenMarker):
            return [None] * len(pairs)
        states = PairStates(self.encoder, pairs, self.taps, together=self.head is None)
        grids: list[tuple[Tensor | None, Tensor | None]] = [(None, None)] * len(pairs)
        if self.head:
            budget, both_ways = self.encoder.sizes.cells(self.training), not self.training
            for batch, cells, logits in read_grids(self.head, states, budget, both_ways=both_ways):
                for row, index in enumerate(batch):
                    n, m = pairs[index].shape
                    grids[index] = cells[row, :n, :m], logits[row, :n, :m]
        top = states.states[:, -1]
        shared = []
        for place, grid in zip(states.placements, grids, strict=True):
            first, last = place.inputs[0], place.inputs[-1]
            before = len(first) if len(place.inputs) == 2 else 0
            hidden = torch.cat([top[rows.start : rows.stop] for rows in place.inputs])
            starts = place.source - first.start, place.target - last.start + before
            shared.append(Shared(hidden, *starts, *grid))
        return shared

    def _sides(
        self, pair: Pair, shared: Shared | None
    ) -> Iterator[tuple[Pair, Shared | None, Sequence[int]]]:
        """The pair and then the swapped pair, with the source words that need a marked pass."""
        for side, common in ((pair, shared), (pair.swapped(), shared and shared.swapped())):
            words: Sequence[int] = range(len(side.source))
            if common is not None and common.logits is not None and self.doubt:
                nearest = (-common.logits.detach().abs()).sigmoid().amax(1)
                words = (nearest > self.doubt).nonzero().flatten().tolist()
            yield side, common, words

    def _runs(self, copies: Sequence[Marked], *, share: int) -> Iterator[slice]:
        """Runs of copies that have 1 / `share` of a batch's pieces, and a CPU's 1,024 at least."""
        pieces = self.encoder.sizes.pieces
        budget = max(pieces // share, min(pieces, 1024))
        return runs_under([copy.pair.piece_count for copy in copies], budget)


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
