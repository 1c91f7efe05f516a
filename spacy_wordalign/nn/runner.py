"""Running any model on lists of tokens: the way in for everything outside `nn`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

import numpy
import torch

from ..links import TokenLists, WordAlignment
from .aligner import Aligner
from .batching import runs_under
from .inference import batches, link_pairs
from .limits import check_length
from .long_input.documents import SentenceStarts, link_document, sentences_to_match
from .long_input.regions import fitting, select, split_labelled
from .pairs import POSSIBLE, Linked, Pair
from .semicrf.model import SemiCRF


def align(
    model: Aligner,
    texts: Sequence[TokenLists],
    threshold: float | None = None,
    *,
    sentence_starts: Sequence[SentenceStarts] | None = None,
) -> list[WordAlignment]:
    """Align each (source tokens, target tokens). Tokens with nothing visible are never linked."""
    _check(texts)
    return _align(model, texts, threshold, sentence_starts or [(None, None)] * len(texts))


def align_document(
    model: Aligner,
    tokens: TokenLists,
    starts: SentenceStarts,
    threshold: float | None = None,
    progress: Callable[[float], object] | None = None,
) -> WordAlignment:
    """Align one pair of any length. `progress` hears the share of the work that is done."""
    return _align(model, [tokens], threshold, [starts], progress)[0]


def learn(model: Aligner, texts: Sequence[TokenLists], golds: Sequence[WordAlignment]) -> float:
    """Add the gradient for the links, whose scores are its targets, and return the loss."""
    _check(texts)
    _set_training(model, True)
    regions = [
        region
        for tokens, gold in zip(texts, golds, strict=True)
        for region in _labelled_regions(model, tokens, gold)
    ]
    budget = model.pieces_a_batch
    runs = runs_under([region.piece_count for region in regions], budget)
    with torch.enable_grad():
        return sum((model.backpropagate(regions[run]) for run in runs), 0.0)


@torch.no_grad()
def path_log_probabilities(
    model: Aligner, texts: Sequence[TokenLists]
) -> list[tuple[float, float]]:
    """Log p(a|s,t) of each pair's best path, in both directions, summed over its regions."""
    model = getattr(model, "base", model)
    if not isinstance(model, SemiCRF):
        raise ValueError(f"Only a semi-CRF has paths, and this model is {type(model).__name__}.")
    _check(texts)
    _set_training(model, False)
    work = [(index, x) for index, tokens in enumerate(texts) for x in _regions(model, tokens)]
    totals = torch.zeros(len(texts), 2)
    for indices in batches(model, [region for _, region in work]):
        found = model.path_log_probabilities([work[index][1] for index in indices])
        totals.index_add_(0, torch.tensor([work[index][0] for index in indices]), found.cpu())
    return [(there, back) for there, back in totals.tolist()]


@torch.no_grad()
def _align(
    model: Aligner,
    texts: Sequence[TokenLists],
    threshold: float | None,
    starts: Sequence[SentenceStarts],
    progress: Callable[[float], object] | None = None,
) -> list[WordAlignment]:
    threshold = model.default_threshold if threshold is None else threshold
    _set_training(model, False)
    found: dict[int, Linked] = {}
    whole: dict[int, Pair] = {}
    for index, (tokens, given) in enumerate(zip(texts, starts, strict=True)):
        pair = _encode(model, tokens)
        if not min(pair.shape):
            found[index] = Linked([], ({}, {}))
        elif sentences := sentences_to_match(model, pair, tokens, given):
            regions = link_document(model, pair, sentences, threshold, progress)
            found[index] = Linked.join(regions.values())
        else:
            whole[index] = pair
    found.update(zip(whole, link_pairs(model, list(whole.values()), threshold), strict=True))
    return [_alignment(found[index], tokens) for index, tokens in enumerate(texts)]


def _alignment(found: Linked, tokens: TokenLists) -> WordAlignment:
    """A token that is invisible, or lies in no region of a long pair, scores 0."""
    source, target = (
        tuple(map(best.get, range(len(words)), repeat(0.0)))
        for best, words in zip(found.best, tokens, strict=True)
    )
    return WordAlignment.from_sorted(found.links, tokens, (source, target))


def _regions(model: Aligner, tokens: TokenLists) -> list[Pair]:
    pair = _encode(model, tokens)
    if not min(pair.shape):
        return []
    if not (sentences := sentences_to_match(model, pair, tokens, (None, None))):
        return [pair]
    boxes = link_document(model, pair, sentences, model.default_threshold)
    return [region for box in boxes for region in fitting(model, select(pair, *box))]


def _check(texts: Sequence[TokenLists]) -> None:
    for number, (source, target) in enumerate(texts, 1):
        if isinstance(source, str) or isinstance(target, str):
            raise TypeError(f"Pair {number}: each side must be a list of tokens, not one string.")
        check_length(len(source), len(target), f"Pair {number}")


def _encode(model: Aligner, tokens: TokenLists) -> Pair:
    encode = model.encoder.tokenizer.encode
    return Pair(encode(tokens[0]), encode(tokens[1]))


def _set_training(model: Aligner, training: bool) -> None:
    if model.training != training:
        model.train(training)


def _labelled_regions(model: Aligner, tokens: TokenLists, gold: WordAlignment) -> Iterator[Pair]:
    if not min((pair := _encode(model, tokens)).shape):
        return
    labels = {(i, j): score for i, j, score in gold.triples} | dict.fromkeys(
        gold.possible, POSSIBLE
    )
    for source, target, _ in split_labelled(model, pair, tokens, gold.pairs):
        rows, columns = ({x: k for k, x in enumerate(side.positions)} for side in (source, target))
        grid = numpy.zeros((len(source), len(target)), numpy.float32)
        for (i, j), label in labels.items():
            if i in rows and j in columns:
                grid[rows[i], columns[j]] = label
        yield Pair(source, target, torch.from_numpy(grid))
