"""Expectation maximisation over a corpus: which keys link to which, and how far links jump."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ...nn.batching import grid_batches
from ...nn.lexical.association import (
    CELLS_A_BATCH,
    NULL_SCORE,
    Counts,
    WordCounts,
    association,
    both_directions,
    pad_grids,
    with_prior,
)
from ...nn.lexical.hmm import first_jumps
from ...nn.lexical.keys import LEVELS, Texts, hash_texts
from ...nn.lexical.table import LinkTable
from ...nn.pairs import Pair

DIAGONAL_ROUNDS, HMM_ROUNDS = 3, 4

_DIAGONAL_SHARPNESS = 2.0
_SURE = 0.9
_MAX_LINKS, _MIN_COUNT = 250_000, 0.1


@dataclass
class _Batch:
    """Pairs of like shape. Each side's keys are rows of the corpus's vocabulary.

    cells: [LEVELS, B, n, m], each two keys' place among the corpus's link counts.
    probabilities: [B, n, m] from the neural model, if it read these pairs.
    links: [B, n, m], what the batch added to the present counts.
    """

    source: Texts
    target: Texts
    cells: Tensor
    probabilities: Tensor | None
    links: Tensor | None = None


class LinkCounter:
    """Trains two directional models by agreement (Liang et al. 2006), on one set of counts.

    A pair is scored without its own counts, or a rare word would collect every link near it.
    `probabilities`, for the first of the pairs, are a neural model's, and serve as a prior.
    """

    def __init__(
        self, pairs: Sequence[Pair], probabilities: Sequence[Tensor], stem_ends: Sequence[str]
    ) -> None:
        groups = [
            [part[k] for k in group]
            for part in (range(len(probabilities)), range(len(probabilities), len(pairs)))
            for group in grid_batches([pairs[index].shape for index in part], CELLS_A_BATCH)
        ]
        self._source, self._target = (
            _Vocabulary([hash_texts([words[i] for i in group], end) for group in groups])
            for words, end in zip(
                ([x.source.words for x in pairs], [x.target.words for x in pairs]),
                stem_ends,
                strict=True,
            )
        )
        self._batches = []
        for group, source, target in zip(
            groups, self._source.texts, self._target.texts, strict=True
        ):
            cells = torch.empty(*source.keys.shape, target.keys.shape[-1], dtype=torch.int32)
            read = group[0] < len(probabilities)
            grids = pad_grids([probabilities[i] for i in group]) if read else None
            self._batches.append(_Batch(source, target, cells, grids))
        self._link_keys = self._number_cells()
        self._link_counts = torch.zeros(len(self._link_keys))
        self._jumps = first_jumps().repeat(2, 1)

    def rounds(self) -> Iterator[None]:
        """Train, and yield after each round. The first rounds only favour the diagonal."""
        for number in range(DIAGONAL_ROUNDS + HMM_ROUNDS):
            self._round(first=number == 0, hmm=number >= DIAGONAL_ROUNDS)
            yield

    def linked_share(self) -> float:
        """The share of words that both directions link, on the evidence of other pairs alone."""
        linked = float(self._source.linked.sum()) / LEVELS
        return linked / min(self._source.total, self._target.total)

    def sure_link_probabilities(self) -> Tensor:
        """The neural model's probability for each link that the counts alone are sure of."""
        found = [torch.empty(0)]
        for batch in self._batches:
            if batch.probabilities is not None:
                scores = self._scores(batch)
                there, back, _ = both_directions(scores, batch.source, batch.target, self._jumps)
                found.append(batch.probabilities[there * back > _SURE])
        return torch.cat(found)

    def table(self) -> LinkTable:
        """The most frequent links, and the keys that have one of them."""
        counts = self._link_counts
        size = min(max(int((counts >= _MIN_COUNT).sum()), 1), _MAX_LINKS)
        kept = counts.topk(size, sorted=False).indices
        keys, width = self._link_keys[kept], len(self._target.hashes)
        source_rows, rows = (keys // width).unique(return_inverse=True)
        target_rows, columns = (keys % width).unique(return_inverse=True)
        table = LinkTable(
            (len(source_rows), len(target_rows), size), (self._source.total, self._target.total)
        )
        for stored, side, at in (
            (table.source, self._source, source_rows),
            (table.target, self._target, target_rows),
        ):
            stored.fill(side.hashes[at], side.seen[at], side.linked[at])
        keys, order = (rows * len(target_rows) + columns).sort()
        table.links.fill(keys, counts[kept][order])
        table.jumps.copy_(self._jumps)
        return table

    def _number_cells(self) -> Tensor:
        """Fill in each batch's `cells`, and return the keys of the places that they name."""
        width = len(self._target.hashes)
        keys: list[Tensor] = []
        for level in range(LEVELS):
            distinct = []
            for batch in self._batches:
                rows, columns = batch.source.keys[level], batch.target.keys[level]
                own, places = (rows[:, :, None] * width + columns[:, None]).unique(
                    return_inverse=True
                )
                batch.cells[level] = places
                distinct.append(own)
            merged = torch.cat(distinct).unique()
            for batch, own in zip(self._batches, distinct, strict=True):
                places = torch.searchsorted(merged, own) + sum(map(len, keys))
                batch.cells[level] = places[batch.cells[level]]
            keys.append(merged)
        return torch.cat(keys)

    def _round(self, *, first: bool, hmm: bool) -> None:
        counts = torch.zeros_like(self._link_counts)
        source_linked, target_linked = (
            torch.zeros_like(side.linked) for side in (self._source, self._target)
        )
        jump_counts = []
        for batch in self._batches:
            source, target, scores = batch.source, batch.target, self._scores(batch)
            if batch.probabilities is not None:
                scores = with_prior(scores, batch.probabilities, source, target)
            if hmm:
                there, back, jumps = both_directions(scores, source, target, self._jumps)
                jump_counts.append(jumps)
            else:
                there, back = _near_diagonal(scores, source.mask, target.mask)
            # With no counts yet, both directions are flat and their product is next to nothing.
            batch.links = links = ((there * back).sqrt() if first else there * back).contiguous()
            for level in range(LEVELS):
                counts.index_add_(0, batch.cells[level].flatten(), links.flatten())
                source_linked.index_add_(0, source.keys[level].flatten(), links.sum(2).flatten())
                target_linked.index_add_(0, target.keys[level].flatten(), links.sum(1).flatten())
        self._link_counts = counts
        self._source.linked, self._target.linked = source_linked, target_linked
        if hmm:
            taken, offered = torch.stack(jump_counts).sum(0).unbind(1)
            weights = (taken + first_jumps()) / (offered + 1)
            self._jumps = (weights / weights.sum(1, keepdim=True)).clamp(min=1e-4)

    def _scores(self, batch: _Batch) -> Tensor:
        """The association of the batch's words, by the counts of all other pairs."""
        source, target = batch.source, batch.target
        links = self._link_counts.index_select(0, batch.cells.flatten()).view(batch.cells.shape)
        same_rows, same_columns = _same_keys(source), _same_keys(target)
        own = torch.zeros_like(links[0]) if batch.links is None else batch.links
        counts = Counts(
            links.sub_(same_rows @ own @ same_columns).clamp_(min=0),
            self._source.elsewhere(source.keys, same_rows, own.sum(2)),
            self._target.elsewhere(target.keys, same_columns, own.sum(1)),
        )
        return association(counts, source, target)


class _Vocabulary:
    """One side's keys in the order of their hashes, and its batches with rows for hashes."""

    def __init__(self, batches: Sequence[Texts]) -> None:
        hashes = torch.cat([texts.keys[:, texts.mask] for texts in batches], dim=1)
        self.total = hashes.shape[1]
        self.hashes, seen = hashes.unique(return_counts=True)
        self.seen, self.linked = seen.float(), torch.zeros(len(seen))
        self.texts = [
            texts._replace(keys=torch.searchsorted(self.hashes, texts.keys) * texts.mask)
            for texts in batches
        ]

    def elsewhere(self, keys: Tensor, same: Tensor, linked: Tensor) -> WordCounts:
        """The keys' counts, less those of their own sentence, whose words have `linked` [B, n]."""
        return WordCounts(
            (self.seen[keys] - same.sum(-1)).clamp_(min=0),
            (self.linked[keys] - (same @ linked[..., None])[..., 0]).clamp_(min=0),
            self.total,
        )


def _same_keys(texts: Texts) -> Tensor:
    """[LEVELS, B, n, n]: 1 where two words of a sentence have the same key."""
    return ((texts.keys[..., None] == texts.keys[:, :, None]) & texts.mask[:, None]).float()


def _near_diagonal(scores: Tensor, rows: Tensor, columns: Tensor) -> tuple[Tensor, Tensor]:
    """Both directions' link probabilities, where each word chooses alone (Dyer et al. 2013)."""
    down, across = ((x.cumsum(1) - 0.5) / x.sum(1, keepdim=True) for x in (rows, columns))
    nearness = (-_DIAGONAL_SHARPNESS * (down[:, :, None] - across[:, None]).abs()).exp()
    nearness *= rows[:, :, None] & columns[:, None]

    def choices(dim: int) -> Tensor:
        weights = scores * nearness / nearness.sum(dim, keepdim=True).clamp(min=1e-9)
        return weights / (weights.sum(dim, keepdim=True) + NULL_SCORE)

    return choices(1), choices(2)
