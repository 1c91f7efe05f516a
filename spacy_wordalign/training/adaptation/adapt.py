"""Adapting a component to a corpus: one pass of its model, and then counting."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor
from tqdm import tqdm

from ...errors import InputError, InputWarning
from ...layers.wrapper import shim_of
from ...links import TokenLists
from ...nn.aligner import Aligner
from ...nn.inference import batches
from ...nn.lexical.keys import STEM_ENDS
from ...nn.lexical.model import VERSION, LexicalAligner
from ...nn.pairs import Pair
from .counting import DIAGONAL_ROUNDS, HMM_ROUNDS, LinkCounter
from .sample import MAX_PAIRS, MODEL_PAIRS, Sample, sample_pairs

if TYPE_CHECKING:
    from ...component import WordAligner

_FEWEST_PAIRS, _FEW_PAIRS = 20, 500
_STEM_TRIAL_PAIRS = 500
_END_HANDICAP = 0.98  # Most languages use suffixes, so a near tie goes to stems at the start.

# Chosen on the dev sets of XL-WA and HELFI.
_RELIABLE, _MAX_WEIGHT = 0.95, 0.9
_BENEFIT_OF_DOUBT = 20
_UNRELATED = 0.45


class Adaptation(NamedTuple):
    """What `adapt` used and found.

    pairs, model_pairs: how many pairs were counted, and how many the neural model read.
    agreement: the model's mean probability for the links that the counts alone are sure of.
    weight: the share that the counts now have in each decision.
    """

    pairs: int
    model_pairs: int
    agreement: float
    weight: float


def adapt(
    aligner: "WordAligner",
    pairs: Iterable[TokenLists],
    *,
    max_pairs: int = MAX_PAIRS,
    model_pairs: int = MODEL_PAIRS,
    progress: bool = False,
) -> Adaptation:
    """Teach the component a corpus of (source tokens, target tokens), with no links.

    It changes the component in place. At most `max_pairs` are sampled, and the neural model reads
    at most `model_pairs` of them. The result has the numbers of `pairs` and `model_pairs` that were
    used, the model's `agreement` with the statistics, and the `weight` that they get.
    """
    if min(max_pairs, model_pairs) < _FEWEST_PAIRS:
        raise InputError(f"The budgets of pairs must be at least {_FEWEST_PAIRS}.")
    hidden = None if progress else True  # None shows a bar on a terminal only
    model = aligner.module.eval()
    if isinstance(model, LexicalAligner):
        _warn("The model was adapted before. This corpus's statistics replace the earlier ones.")
        model = model.base
    read = tqdm(pairs, desc="Reading", unit=" pairs", disable=hidden)
    sample = sample_pairs(read, max_pairs, model.max_words)
    encode = model.encoder.tokenizer.encode
    encoded = [Pair(encode(source), encode(target)) for source, target in sample.pairs]
    # Those that the encoder can take whole come first, since the model reads the first.
    encoded = sorted((x for x in encoded if min(x.shape)), key=lambda x: not model.fits(x))
    _check_sample(sample, len(encoded), model.max_words)
    with torch.no_grad():
        probabilities = _read(model, list(filter(model.fits, encoded[:model_pairs])), hidden)
        adapted, agreement = _count(model, encoded, probabilities, hidden)
    shim = shim_of(aligner.model)
    shim.adopt(adapted, replace(shim.blueprint, lexical=adapted.arguments))
    return Adaptation(len(encoded), len(probabilities), agreement, adapted.weight)


def _check_sample(sample: Sample, usable: int, max_words: int) -> None:
    if sample.empty:
        _warn(f"{sample.empty:,} of {sample.read:,} pairs have an empty side and were left out.")
    if sample.too_long:
        _warn(
            f"{sample.too_long:,} of {sample.read:,} pairs have over {max_words} words on a side "
            "and were left out. `wordalign sentences` splits such text into sentence pairs."
        )
    if usable < _FEWEST_PAIRS:
        raise InputError(
            f"The corpus has {usable} distinct usable pairs, and adapting needs at least "
            f"{_FEWEST_PAIRS}. It works best with 2,000 or more."
        )


def _read(model: Aligner, pairs: Sequence[Pair], hidden: bool | None) -> list[Tensor]:
    """The model's [n, m] probabilities for each pair."""
    found = {}
    with tqdm(total=len(pairs), desc="Aligning", unit=" pairs", disable=hidden) as bar:
        for batch in batches(model, pairs):
            decisions = model.decide([pairs[index] for index in batch], model.default_threshold)
            for index, decision in zip(batch, decisions, strict=True):
                found[index] = decision.probabilities.to("cpu", copy=True)
            bar.update(len(batch))
    return [found[index] for index in range(len(pairs))]


def _count(
    model: Aligner, pairs: Sequence[Pair], probabilities: Sequence[Tensor], hidden: bool | None
) -> tuple[LexicalAligner, float]:
    """The adapted model, and its `Adaptation.agreement`."""
    steps = 2 + DIAGONAL_ROUNDS + HMM_ROUNDS
    with tqdm(total=steps, desc="Counting", unit=" steps", disable=hidden) as bar:
        stem_ends = _choose_stem_ends(pairs[:_STEM_TRIAL_PAIRS])
        bar.update()
        counter = LinkCounter(pairs, probabilities, stem_ends)
        bar.update()
        for _ in counter.rounds():
            bar.update()
    sure = counter.sure_link_probabilities()
    # A small corpus is sure of few links, and that is no reason to distrust the model.
    agreement = float(sure.sum() + _BENEFIT_OF_DOUBT) / (len(sure) + _BENEFIT_OF_DOUBT)
    weight = round(min(max(_RELIABLE - agreement, 0.0) ** 0.5, _MAX_WEIGHT), 2)
    if weight > 0.5 and len(pairs) < _FEW_PAIRS:
        _warn(f"{len(pairs)} pairs are few to learn a language from. Try for 2,000 or more.")
    elif len(pairs) >= _FEW_PAIRS and counter.linked_share() < _UNRELATED:
        _warn(
            "Few words of this corpus have a steady translation, so little was learned. Check "
            "that the two sides match line by line, and that both are split into words."
        )
    table = counter.table()
    adapted = LexicalAligner(
        model,
        version=VERSION,
        sizes=table.sizes,
        totals=table.totals,
        stem_ends=stem_ends,
        weight=weight,
    )
    adapted.lexicon = table
    return adapted.eval(), agreement


def _choose_stem_ends(pairs: Sequence[Pair]) -> tuple[str, ...]:
    """The end of each side's words whose stems link the most words in a short trial."""

    def trial(stem_ends: tuple[str, ...]) -> float:
        counter = LinkCounter(pairs, [], stem_ends)
        for _ in islice(counter.rounds(), DIAGONAL_ROUNDS):
            pass
        return counter.linked_share() * _END_HANDICAP ** stem_ends.count("end")

    return max(product(STEM_ENDS, repeat=2), key=trial)


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
