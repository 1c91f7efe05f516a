"""Alignment scores for spaCy's examples."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc
from spacy.training import Alignment, Example
from spacy.util import logger, registry

from ..extensions.offsets import remap
from ..metrics import AlignmentScores
from .corpus import unlinked_pair
from .examples import set_name

SCORE_KEYS = ("align_aer", "align_p", "align_r", "align_f")
Scores = dict[str, float | None]


@registry.scorers("spacy-wordalign.Scorer.v1")
def make_scorer() -> Callable[..., Scores]:
    """Gives `align_aer`, `align_p`, `align_r` and `align_f`, on the gold's tokens.

    If it cannot score, it gives `None` and a warning with the reason.
    """
    return score_alignments


def score_alignments(
    examples: Iterable[Example],
    *,
    align: Callable[[Iterable[Doc]], Iterable[Doc]] | None = None,
    **kwargs: Any,
) -> Scores:
    """Micro AER, precision, recall and F1 over the examples that have gold links.

    For several dev sets these are the means of the suites, and `align_aer_SUITE` is each one's.
    Predicted links are carried over to the gold's tokens where the two differ. spaCy's own reader,
    which `spacy evaluate` always uses, leaves the predicted Doc with no target. Such pairs are
    aligned here by `align`, the component's `pipe`. What cannot be scored is None, never 0.
    """
    pairs = [(eg.predicted, eg.reference) for eg in examples]
    pairs = [(predicted, gold) for predicted, gold in pairs if gold._.alignment is not None]
    if not pairs:
        return _unscored("no example has gold links in reference._.alignment")
    dropped = [gold for predicted, gold in pairs if predicted._.target is None]
    if dropped and align is not None:
        pairs = [(predicted, gold) for predicted, gold in pairs if predicted._.target is not None]
        pairs += zip(align(map(unlinked_pair, dropped)), dropped, strict=True)
    if missing := sum(predicted._.alignment is None for predicted, _ in pairs):
        return _unscored(
            f"{missing} of {len(pairs)} predicted Docs were not aligned. Give each its target, "
            "as spacy-wordalign.Corpus.v1 does, or use `wordalign evaluate`"
        )

    sets: defaultdict[str, AlignmentScores] = defaultdict(AlignmentScores)
    for predicted, gold in pairs:
        links, wanted = predicted._.alignment, gold._.alignment
        if links.words != wanted.words:
            links = remap(links, *map(_gold_indices, links.words, wanted.words))
        sets[set_name(gold)].add(links, wanted)
    suites = defaultdict(list)
    for name, total in sets.items():
        suites[name.split("/")[0]].append((total.aer, total.precision, total.recall, total.f1))
    means = {suite: numpy.mean(rows, 0).tolist() for suite, rows in suites.items()}
    values = numpy.mean(list(means.values()), 0).tolist()
    if dropped:
        # The table of `spacy evaluate` has rows for spaCy's own scores only.
        logger.warning(
            "Word alignment: AER %.2f, P %.2f, R %.2f, F1 %.2f", *(100 * x for x in values)
        )
    by_suite = {f"align_aer_{suite}": scores[0] for suite, scores in means.items() if suite}
    return dict(zip(SCORE_KEYS, values, strict=True)) | by_suite


def _unscored(reason: str) -> Scores:
    warnings.warn(f"Word alignment was not scored: {reason}.", stacklevel=3)
    return dict.fromkeys(SCORE_KEYS)


def _gold_indices(words: Sequence[str], gold_words: Sequence[str]) -> list[list[int]]:
    """For each predicted token, the gold tokens that it overlaps."""
    try:
        overlaps = Alignment.from_strings(list(words), list(gold_words)).x2y
    except ValueError:
        raise ValueError(
            "A predicted Doc and its reference differ in more than tokenisation: "
            f"{' '.join(words)[:80]!r} and {' '.join(gold_words)[:80]!r}."
        ) from None
    return [overlaps[k].tolist() for k in range(len(words))]
