"""The neural semi-Markov CRF aligner (Lan, Jiang and Xu 2021)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy
import torch
from torch import Tensor, nn

from ...symmetrize import METHODS
from ..aligner import Aligner, check_choice, choose_taps, link_loss, pad_gold, swap_at_random
from ..batching import grid_batches, to_device
from ..encoder.model import Encoder
from ..encoder.states import PairStates, SideBatch
from ..merging import MERGES, merge_directions
from ..onepass.grid import GridHead
from ..pairs import POSSIBLE, SURE, Decision, Pair
from ..semimarkov import Potentials, log_partition, marginals, viterbi
from . import paths
from .spans import GridSpanScores, SpanScorer

_BUCKET_ENDS = (-11, -6, -4, -3, -2, -1, 0, 1, 2, 3, 5, 10)


class Directions(NamedTuple):
    """A pair's marginals and best path in each direction, and its words' similarity, all [n, m]."""

    forward: Decision
    reverse: Decision
    similarity: Tensor


class _Scored(NamedTuple):
    """A batch's places in the input, its potentials each way, and [B, n, m] word logits."""

    indices: list[int]
    forward: Potentials
    reverse: Potentials
    logits: Tensor


class SemiCRF(Aligner):
    """Labels source spans with target spans or NULL, in both directions (Lan, Jiang and Xu 2021).

    Of the `gold_links` that it has trained on, counted once a direction, `reduced_links` were left
    out because no path can express them.

    max_span: the longest span, which the paper calls D. `1` is the paper's Neural CRF.
    span_width: the width to which spans are projected before the interaction network. With `None`
        they are not projected, as in the paper.
    hidden: the width of the interaction network's hidden layer.
    both_orders: encode both orders of the pair and add them, as the authors do.
    cost: the Hamming cost of each source word with a wrong label, in training.
    merge: how to merge the two best paths. `average` applies the threshold to the marginals.
    extend: a span of full length grows over neighbouring word pairs whose own probability is above
        this. `None` turns that off.
    possible: possible links train as `positive` (Sure+Poss) or `negative`.
    dropout: the dropout in the head.
    word_features: add OnePass's head to the span scores, with a loss of its own.
    taps, channels, blocks: as for `OnePass.v1`, for the head that `word_features` adds.
    transitions: `False` leaves out the transition layer, as in the paper's ablation.
    """

    max_words = 256

    def __init__(
        self,
        encoder: Encoder,
        *,
        max_span: int = 3,
        span_width: int | None = 64,
        hidden: int = 64,
        both_orders: bool = False,
        cost: float = 1.0,
        merge: str = "intersection",
        extend: float | None = None,
        possible: str = "positive",
        dropout: float = 0.1,
        word_features: bool = False,
        taps: list[int] | None = None,
        channels: int = 48,
        blocks: int = 3,
        transitions: bool = True,
    ) -> None:
        super().__init__(encoder)
        if max_span < 1:
            raise ValueError(f"`max_span` is {max_span}, but must be at least 1.")
        self.max_span, self.both_orders, self.cost, self.extend = (
            max_span,
            both_orders,
            cost,
            extend,
        )
        self.merge = check_choice("merge", merge, MERGES)
        self.possible = check_choice("possible", possible, ("positive", "negative"))
        self.taps = choose_taps(taps, encoder.layers) if word_features else [encoder.layers]
        self.spans = SpanScorer(
            width=encoder.width,
            max_span=max_span,
            span_width=span_width,
            hidden=hidden,
            dropout=dropout,
        )
        # The paper's bucket embedding and its linear layer amount to one number a bucket.
        self.transition = nn.Parameter(torch.zeros(len(_BUCKET_ENDS) + 1), transitions)
        self.head: GridHead | None = None
        if word_features:
            self.head = GridHead(
                width=encoder.width,
                taps=len(self.taps),
                channels=channels,
                blocks=blocks,
                dropout=dropout,
            )
            self.grid_spans = GridSpanScores(channels=channels, max_span=max_span)
        self.gold_links = self.reduced_links = 0

    @property
    def default_threshold(self) -> float:
        """Best paths need no threshold, so one applies to them only if it is asked for."""
        return 0.0 if self.merge in METHODS else 0.5

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        pairs = swap_at_random(pairs)
        losses = []
        for batch in self._score(pairs):
            golds = [pairs[index].labels for index in batch.indices]
            highest = POSSIBLE if self.possible == "positive" else SURE
            links = [(gold > 0.5) & (gold <= highest) for gold in golds]
            losses.append(self._path_loss(batch.forward, links))
            losses.append(self._path_loss(batch.reverse, [grid.T for grid in links]))
            if self.head:
                losses.append(link_loss(batch.logits, pad_gold(golds, batch.logits), self.possible))
        loss = torch.stack(losses).sum()
        loss.backward()
        return loss.item()

    def decide(self, pairs: Sequence[Pair], threshold: float) -> list[Decision]:
        return [self.combine(both, threshold) for both in self.directions(pairs)]

    def directions(self, pairs: Sequence[Pair]) -> list[Directions]:
        found = {}
        for batch in self._score(pairs):
            there, back = (
                [x.cpu() for x in _decode(way)] for way in (batch.forward, batch.reverse)
            )
            similarity = batch.logits.sigmoid().cpu()
            for row, index in enumerate(batch.indices):
                n, m = pairs[index].shape
                found[index] = Directions(
                    Decision(*(grid[row, :n, :m] for grid in there)),
                    Decision(*(grid[row, :m, :n].T for grid in back)),
                    similarity[row, :n, :m],
                )
        return [found[index] for index in range(len(pairs))]

    def combine(self, both: Directions, threshold: float) -> Decision:
        """Merge the two directions, and extend spans."""
        scores, links = merge_directions(both.forward, both.reverse, self.merge, threshold)
        if self.extend is not None:
            links = paths.extend_spans(links, both.similarity > self.extend, self.max_span)
        return Decision(scores, links & (scores >= threshold) if self.merge in METHODS else links)

    def path_log_probabilities(self, pairs: Sequence[Pair]) -> Tensor:
        """[pairs, 2]: log p(a|s,t) of the best path from source to target, and back."""
        result = torch.zeros(len(pairs), 2, device=self.encoder.device)
        for batch in self._score(pairs):
            for column, potentials in enumerate((batch.forward, batch.reverse)):
                best = viterbi(potentials)[2] - log_partition(potentials)
                result[batch.indices, column] = best.clamp(max=0)
        return result

    def _score(self, pairs: Sequence[Pair]) -> Iterator[_Scored]:
        states = PairStates(self.encoder, pairs, self.taps, together=True)
        swapped = None
        if self.both_orders:
            others = [pair.swapped() for pair in pairs]
            swapped = PairStates(self.encoder, others, self.taps, together=True)
        sizes = self.encoder.sizes
        budget = sizes.pieces * 3 // 2 if self.training else sizes.pieces * 6
        for indices in grid_batches([pair.shape for pair in pairs], budget):
            source, target = states.batch(indices)
            if swapped:
                target_first, source_second = swapped.batch(indices)
                source = SideBatch(source.pieces + source_second.pieces, source.members)
                target = SideBatch(target.pieces + target_first.pieces, target.members)
            scores = self.spans(source.words[:, -1], target.words[:, -1])
            logits = scores[0][:, :, 0, :, 0]
            if self.head:
                cells, logits = self.head([pairs[i] for i in indices], source, target)
                real = source.mask[:, :, None] & target.mask[:, None]
                extra = self.grid_spans(cells, logits, real)
                scores = [a + b for a, b in zip(scores, extra, strict=True)]
            spans, source_null, target_null = scores
            n, m = source.mask.sum(1), target.mask.sum(1)
            forward = Potentials(spans, source_null, self._transitions(spans.shape[3]), n, m)
            reverse = Potentials(
                paths.reverse(spans), target_null, self._transitions(spans.shape[1]), m, n
            )
            yield _Scored(indices, forward, reverse, logits)

    def _transitions(self, words: int) -> Tensor:
        """[m + 1, m] scores from a span's exclusive end to the next span's start."""
        positions = torch.arange(words + 1, device=self.transition.device)
        ends = to_device(numpy.array(_BUCKET_ENDS), positions.device)
        return self.transition[torch.bucketize(positions[:-1] - positions[:, None], ends)]

    def _path_loss(self, potentials: Potentials, links: Sequence[Tensor]) -> Tensor:
        """The gold paths' negative log-likelihood, with the Hamming cost in the partition."""
        spans, null, transition = potentials.spans, potentials.null, potentials.transition
        chosen = numpy.zeros(spans[:, :, 0].shape, numpy.float32)
        alone = numpy.zeros(null.shape, numpy.float32)
        steps = []
        for row, grid in enumerate(links):
            runs = paths.gold_runs(grid, self.max_span)
            for word, run in enumerate(runs):
                if run is None:
                    alone[row, word] = 1
                else:
                    chosen[row, word, run[0], run[1] - 1] = 1
            end = 0
            for i, d, j, e in paths.gold_segments(runs, self.max_span):
                steps.append((row, i, d - 1, j, e - 1, end))
                end = j + e
            self.gold_links += int(grid.sum())
            self.reduced_links += int(grid.sum()) - sum(run[1] for run in runs if run)
        labels, unlinked = to_device(chosen, spans.device), to_device(alone, spans.device)
        at = to_device(numpy.array(steps, numpy.int64).reshape(-1, 6), spans.device).unbind(1)
        gold = spans[at[:5]].sum() + transition[at[5], at[3]].sum() + (null * unlinked).sum()
        costly = Potentials(
            spans + self.cost * paths.hamming_costs(labels, self.max_span),
            null + self.cost * (1 - unlinked),
            transition,
            potentials.source_lengths,
            potentials.target_lengths,
        )
        return log_partition(costly).sum() - gold


def _decode(potentials: Potentials) -> Decision:
    """One direction's [B, n, m] posterior link probabilities and best path."""
    probabilities = paths.word_links(marginals(potentials)[0]).clamp(0, 1)
    return Decision(probabilities, paths.word_links(viterbi(potentials)[0]) > 0.5)
