"""The shape that all the models have."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional

from .batching import to_device
from .encoder.model import Encoder
from .pairs import POSSIBLE, Decision, Linked, Pair

POSSIBLE_MODES = ("mask", "negative", "positive")


class Aligner(nn.Module):
    """A model has two duties: a loss for pairs with gold links, and a decision for any pair."""

    max_words = 128
    """A pair with a longer side is aligned region by region."""

    is_adapted = False
    """Whether it also knows a corpus's word statistics."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    @property
    def config(self) -> Any:
        return self.encoder.config

    @property
    def default_threshold(self) -> float:
        return 0.5

    @property
    def batch_pieces(self) -> int | None:
        """The word pieces in a batch of pairs. None follows the device."""
        return self.encoder.batch_pieces

    @batch_pieces.setter
    def batch_pieces(self, pieces: int | None) -> None:
        for encoder in self._encoders():
            encoder.batch_pieces = pieces

    @property
    def pieces_a_batch(self) -> int:
        """How many pieces to give `decide` or `link` at once."""
        return self.encoder.sizes.pieces

    def set_precision(self, precision: str) -> None:
        for encoder in self._encoders():
            encoder.set_precision(precision)

    @property
    def side_pieces(self) -> int:
        """How many pieces a side may have and be sure to fit, whatever the other side is."""
        return self.encoder.window - self.encoder.tokenizer.special_count(1)

    def fits(self, pair: Pair) -> bool:
        """Whether the encoder can take the pair whole."""
        return max(len(pair.source.ids), len(pair.target.ids)) <= self.side_pieces

    def unknown_share(self, words: Sequence[str]) -> float:
        """The share of visible words that the model cannot read."""
        return self.encoder.tokenizer.unknown_share(words)

    def piece_count(self, words: Sequence[str]) -> int:
        return len(self.encoder.tokenizer.encode(words).ids)

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        """Add the gradient of the pairs' summed loss to the weights, and return that loss."""
        raise NotImplementedError

    def decide(self, pairs: Sequence[Pair], threshold: float) -> list[Decision]:
        raise NotImplementedError

    def link(self, pairs: Sequence[Pair], threshold: float) -> list[Linked]:
        """The links that `decide` chooses, and each word's best probability."""
        results = []
        for pair, decision in zip(pairs, self.decide(pairs, threshold), strict=True):
            scores, chosen = (grid.cpu().numpy() for grid in decision)
            rows, columns = pair.source.positions, pair.target.positions
            at = chosen.nonzero()
            found = zip(at[0].tolist(), at[1].tolist(), scores[at].tolist(), strict=True)
            links = [(rows[i], columns[j], score) for i, j, score in found]
            results.append(Linked.of(pair, links, scores.max(1).tolist(), scores.max(0).tolist()))
        return results

    def _encoders(self) -> Iterator[Encoder]:
        return (module for module in self.modules() if isinstance(module, Encoder))

    def trained_parameters(self) -> Iterator[tuple[str, nn.Parameter]]:
        return ((name, x) for name, x in self.named_parameters() if x.requires_grad)

    def preset_state(self) -> dict[str, Tensor]:
        """What a preset file holds, by the names of `state_dict`: all but the frozen encoder."""
        return {name: x.detach() for name, x in self.trained_parameters()}


def link_loss(logits: Tensor, gold: Tensor, possible: str) -> Tensor:
    """Summed binary cross-entropy, with possible links treated as `possible` says.

    Cells whose gold is negative are padding.
    """
    gold = gold.to(logits.device, logits.dtype)
    wanted = torch.where(gold == POSSIBLE, float(possible == "positive"), gold.clamp(min=0))
    counted = (gold >= 0) & (gold != POSSIBLE) if possible == "mask" else gold >= 0
    return functional.binary_cross_entropy_with_logits(
        logits, wanted, counted.to(logits.dtype), reduction="sum"
    )


def pad_gold(golds: Sequence[Tensor], logits: Tensor) -> Tensor:
    """[n, m] gold grids in the shape of their padded [B, n, m] logits, and on their device."""
    padded = numpy.full(logits.shape, -1, numpy.float32)
    for grid, gold in zip(padded, golds, strict=True):
        grid[: gold.shape[0], : gold.shape[1]] = gold.numpy()
    return to_device(padded, logits.device)


def swap_at_random(pairs: Sequence[Pair]) -> list[Pair]:
    swaps = (torch.rand(len(pairs)) < 0.5).tolist()
    return [pair.swapped() if swap else pair for pair, swap in zip(pairs, swaps, strict=True)]


def check_choice(setting: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise ValueError(f"`{setting}` is {value!r}, but must be one of: {', '.join(choices)}.")
    return value


def choose_taps(taps: Sequence[int] | None, top: int) -> list[int]:
    """The layers that feed word-pair features, in rising order, of which `top` is the last."""
    if taps is None:
        return sorted({0, top // 2, max(top - 1, 0), top})
    if not taps or min(taps) < 0 or max(taps) != top:
        raise ValueError(f"`taps` is {list(taps)}, but must lie in 0 to {top} and include {top}.")
    return sorted(set(taps))
