"""A neural aligner that also knows a corpus's word statistics."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn import functional

from ..aligner import Aligner, check_choice
from ..batching import grid_batches, pad_rows
from ..pairs import Decision, Pair, Side
from .association import CELLS_A_BATCH, association, both_directions, pad_grids, with_prior
from .keys import MIDDLE_LEVEL, STEM_ENDS, Texts, hash_texts
from .table import LinkTable

VERSION = 1

# Chosen on the dev sets of XL-WA and HELFI.
_STATISTICS_SCALE, _DISAGREEMENT_BONUS = 0.65, 3.0
_UNSPELLED_WEIGHT = 0.5
_FOREIGN, _FAMILIAR = 0.3, 0.6

_SIGNATURE_WIDTH = 256
_MIN_TRANSLATION_SHARE = 0.05
_WORDS_AT_ONCE = 2048


class LexicalAligner(Aligner):
    """Averages the logits of `base` with those of an HMM over a table of link counts.

    The HMM has a share of `weight`, which is higher for words that the encoder cannot spell, and
    falls to zero for a pair in other languages. With no share, the decision is that of `base`.
    The table serves in both directions. `sizes` and `totals` are those of `LinkTable`.
    """

    base: Aligner
    is_adapted = True

    def __init__(
        self,
        base: Aligner,
        *,
        version: int,
        sizes: Sequence[int],
        totals: Sequence[int],
        stem_ends: Sequence[str],
        weight: float,
    ) -> None:
        if version != VERSION:
            raise ValueError(
                f"The adapted model's word statistics have version {version}, and this release "
                f"of spacy-wordalign reads version {VERSION}. Upgrade the package."
            )
        super().__init__(base.encoder)
        # The base's parts are ours under the same names, so its weights keep theirs.
        self._modules.update(base._modules)
        vars(self).update(base=base, _parameters=base._parameters, _buffers=base._buffers)
        self._non_persistent_buffers_set = base._non_persistent_buffers_set
        self.lexicon = LinkTable(sizes, totals)
        self.stem_ends = [check_choice("stem_ends", end, STEM_ENDS) for end in stem_ends]
        self.weight, self.max_words = weight, base.max_words

    @property
    def arguments(self) -> dict[str, Any]:
        """What `Blueprint.lexical` needs to build this again."""
        return {
            "version": VERSION,
            "sizes": self.lexicon.sizes,
            "totals": list(self.lexicon.totals),
            "stem_ends": self.stem_ends,
            "weight": self.weight,
        }

    @property
    def default_threshold(self) -> float:
        return self.base.default_threshold

    @property
    def side_pieces(self) -> int:
        return self.base.side_pieces

    @property
    def pieces_a_batch(self) -> int:
        return self.base.pieces_a_batch

    def fits(self, pair: Pair) -> bool:
        return self.base.fits(pair)

    def train(self, mode: bool = True) -> Self:
        self.base.train(mode)
        self.training = mode
        return self

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        return self.base.backpropagate(pairs)

    def preset_state(self) -> dict[str, Tensor]:
        return self.base.preset_state() | self.lexicon.state_dict(prefix="lexicon.")

    def decide(self, pairs: Sequence[Pair], threshold: float) -> list[Decision]:
        decisions = self.base.decide(pairs, threshold)
        # A semi-CRF's default of zero means its best paths, which a mixture does not have.
        cut = 0.5 if threshold == self.default_threshold else threshold
        needy = [k for k, x in enumerate(pairs) if self.weight or self._has_unspelled(x)]
        for batch in grid_batches([pairs[k].shape for k in needy], CELLS_A_BATCH):
            indices = [needy[k] for k in batch]
            neural = [decisions[k].probabilities.cpu() for k in indices]
            for k, grid in self._mix([pairs[k] for k in indices], neural):
                decisions[indices[k]] = Decision(grid, grid > cut)
        return decisions

    def unknown_share(self, words: Sequence[str]) -> float:
        """The share of visible words that neither the encoder nor the table knows."""
        side = self.encoder.tokenizer.encode(words)
        if not len(side):
            return 0.0
        unknown = self._unspelled([side])
        for stored, end in zip(self.lexicon.sides, self.stem_ends, strict=True):
            unknown &= stored.find(hash_texts([side.words], end).keys[MIDDLE_LEVEL]) < 0
        return float(unknown.float().mean())

    def matching_vectors(self, pair: Pair, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        """Widen the words' vectors, so that translations by the table have a high product.

        Each target stem gets a random signature, and each source word those of its translations.
        """
        if not self.weight and not self._has_unspelled(pair):
            return left, right
        (swap,), _ = self._orient([pair])
        source, target = self._hash([pair.swapped() if swap else pair])
        rows = self.lexicon.source.find(source.keys[MIDDLE_LEVEL, 0])
        stems, columns = self.lexicon.target.find(target.keys[MIDDLE_LEVEL, 0]).unique(
            return_inverse=True
        )
        noise = torch.randn(
            len(stems), _SIGNATURE_WIDTH, generator=torch.Generator().manual_seed(0)
        )
        signatures = functional.normalize(noise) * (stems >= 0)[:, None]
        sums = torch.zeros(len(rows), _SIGNATURE_WIDTH)
        for part, part_rows in zip(*(x.split(_WORDS_AT_ONCE) for x in (sums, rows)), strict=True):
            owners, partners, shares = self.lexicon.translations(part_rows)
            kept = (shares >= _MIN_TRANSLATION_SHARE) & torch.isin(partners, stems)
            found = signatures[torch.searchsorted(stems, partners[kept])]
            part.index_add_(0, owners[kept], found * shares[kept, None].sqrt())
        extra = (signatures[columns], sums) if swap else (sums, signatures[columns])
        return torch.cat([left, extra[0]], dim=1), torch.cat([right, extra[1]], dim=1)

    def _mix(self, pairs: Sequence[Pair], neural: Sequence[Tensor]) -> Iterator[tuple[int, Tensor]]:
        """The index and the [n, m] probabilities of each pair in which the table has a say."""
        swaps, familiarity = self._orient(pairs)
        pairs = [x.swapped() if swap else x for x, swap in zip(pairs, swaps, strict=True)]
        prior = pad_grids([x.T if swap else x for x, swap in zip(neural, swaps, strict=True)])
        source, target = self._hash(pairs)
        scores = association(self.lexicon.look_up(source, target), source, target)
        there, back, _ = both_directions(
            with_prior(scores, prior, source, target), source, target, self.lexicon.jumps.cpu()
        )
        rows = self._unspelled([pair.source for pair in pairs])
        columns = self._unspelled([pair.target for pair in pairs])
        unspelled = rows[:, :, None] | columns[:, None]
        weights = torch.where(unspelled, max(self.weight, _UNSPELLED_WEIGHT), self.weight)
        mixed = mix(prior, (there + back) / 2, weights * familiarity[:, None, None])
        for k, (pair, swap) in enumerate(zip(pairs, swaps, strict=True)):
            if familiarity[k]:
                grid = mixed[k, : pair.shape[0], : pair.shape[1]]
                yield k, grid.T if swap else grid

    def _orient(self, pairs: Sequence[Pair]) -> tuple[list[bool], Tensor]:
        """Whether each pair has the corpus's sides swapped, and from 0 to 1 if its languages."""
        known = torch.stack(
            [
                self.lexicon.known_shares(*self._hash(turned))
                for turned in (pairs, [pair.swapped() for pair in pairs])
            ]
        )
        swaps = known[1].sum(0) > known[0].sum(0)
        least = torch.where(swaps, known[1], known[0]).amin(0)
        return swaps.tolist(), ((least - _FOREIGN) / (_FAMILIAR - _FOREIGN)).clamp(0, 1)

    def _hash(self, pairs: Sequence[Pair]) -> tuple[Texts, Texts]:
        return (
            hash_texts([pair.source.words for pair in pairs], self.stem_ends[0]),
            hash_texts([pair.target.words for pair in pairs], self.stem_ends[1]),
        )

    def _has_unspelled(self, pair: Pair) -> bool:
        return self._unknown_piece in pair.source.ids + pair.target.ids

    def _unspelled(self, sides: Sequence[Side]) -> Tensor:
        """[B, n]: which words hold the unknown piece."""
        unknown = self._unknown_piece
        flags = [[unknown in pieces for pieces in side.pieces] for side in sides]
        return torch.from_numpy(pad_rows(flags, 0)).bool()

    @property
    def _unknown_piece(self) -> int:
        return self.encoder.tokenizer.pretrained.unk_token_id or 0


def mix(neural: Tensor, statistical: Tensor, weights: Tensor) -> Tensor:
    """The weighted mean of two probabilities' logits. Where the weight is zero, `neural` itself.

    Each model misses links that the other finds, so an even mixture gets a bonus.
    """
    logits = torch.lerp(
        _logit(neural, 0.001), _STATISTICS_SCALE * _logit(statistical, 0.01), weights
    )
    mixed = (logits + _DISAGREEMENT_BONUS * weights * (1 - weights)).sigmoid()
    return torch.where(weights > 0, mixed, neural)


def _logit(probabilities: Tensor, slack: float) -> Tensor:
    return ((probabilities + slack) / (1 + slack - probabilities)).log()
