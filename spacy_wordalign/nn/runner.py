"""Running any model on lists of tokens: the way in for everything outside `nn`."""

from collections.abc import Iterator, Sequence

import torch

from ..links import TokenLists, WordAlignment
from .aligner import Aligner
from .batching import runs_under
from .inference import batches, link_pairs
from .limits import check_length
from .long_input.regions import split_pair
from .pairs import POSSIBLE, SURE, Pair
from .semicrf.model import SemiCRF

SentenceStarts = tuple[Sequence[int] | None, Sequence[int] | None]
"""For each side, the indices of the tokens that start a sentence, or None if unknown."""

_PIECES_A_BATCH = 2048


def align(
    model: Aligner,
    texts: Sequence[TokenLists],
    threshold: float | None = None,
    *,
    sentence_starts: Sequence[SentenceStarts] | None = None,
) -> list[WordAlignment]:
    """Align each (source tokens, target tokens). Tokens with nothing visible are never linked."""
    links: list[list[tuple[int, int, float]]] = [[] for _ in texts]
    threshold = model.default_threshold if threshold is None else threshold
    _set_training(model, False)
    with torch.no_grad():
        owners, regions = _regions(model, texts)
    for index, found in zip(owners, link_pairs(model, regions, threshold), strict=True):
        links[index] += found
    return [WordAlignment(found, words=words) for words, found in zip(texts, links, strict=True)]


def learn(model: Aligner, texts: Sequence[TokenLists], golds: Sequence[WordAlignment]) -> float:
    """Add the gradient for gold links to the weights, and return the loss."""
    _set_training(model, True)
    regions = [
        region
        for pair, gold in zip(_encode(model, texts), golds, strict=True)
        if min(pair.shape)
        for region in _labelled_regions(model, pair, gold)
    ]
    runs = runs_under([region.piece_count for region in regions], _PIECES_A_BATCH)
    with torch.enable_grad():
        return sum((model.backpropagate(regions[run]) for run in runs), 0.0)


def path_log_probabilities(
    model: Aligner, texts: Sequence[TokenLists]
) -> list[tuple[float, float]]:
    """Log p(a|s,t) of each pair's best path, in both directions, summed over its regions."""
    if not isinstance(model, SemiCRF):
        raise ValueError(f"Only a semi-CRF has paths, and this model is {type(model).__name__}.")
    totals = torch.zeros(len(texts), 2)
    _set_training(model, False)
    with torch.no_grad():
        owners, regions = _regions(model, texts)
        for indices in batches(model, regions):
            found = model.path_log_probabilities([regions[index] for index in indices])
            totals.index_add_(0, torch.tensor([owners[index] for index in indices]), found.cpu())
    return [(there, back) for there, back in totals.tolist()]


def _regions(model: Aligner, texts: Sequence[TokenLists]) -> tuple[list[int], list[Pair]]:
    """The index of the pair that each region comes from, and the regions."""
    work = [
        (index, region)
        for index, pair in enumerate(_encode(model, texts))
        if min(pair.shape)
        for region in split_pair(model, pair)
    ]
    return [index for index, _ in work], [region for _, region in work]


def _encode(model: Aligner, texts: Sequence[TokenLists]) -> list[Pair]:
    for number, (source, target) in enumerate(texts, 1):
        if isinstance(source, str) or isinstance(target, str):
            raise TypeError(f"Pair {number}: each side must be a list of tokens, not one string.")
        check_length(len(source), len(target), f"Pair {number}")
    encode = model.encoder.tokenizer.encode
    return [Pair(encode(source), encode(target)) for source, target in texts]


def _set_training(model: Aligner, training: bool) -> None:
    if model.training != training:
        model.train(training)


def _labelled_regions(model: Aligner, pair: Pair, gold: WordAlignment) -> Iterator[Pair]:
    kinds = dict.fromkeys(gold.possible, POSSIBLE) | dict.fromkeys(gold.sure, SURE)
    for source, target, _ in split_pair(model, pair, gold.pairs):
        grid = [[kinds.get((i, j), 0) for j in target.positions] for i in source.positions]
        yield Pair(source, target, torch.tensor(grid, dtype=torch.int8))
