"""SARI (Xu et al. 2016), with F1 for adding and keeping and precision for deleting."""

from collections import Counter
from collections.abc import Sequence

import numpy

Words = Sequence[str]
_ORDERS = 4


def sari(
    sources: Sequence[Words], outputs: Sequence[Words], references: Sequence[Sequence[Words]]
) -> list[float]:
    """SARI, add, keep and delete in percent. Each order's n-grams are pooled over the corpus.

    Keeping or deleting an n-gram is right to the extent that the references do the same.
    """
    counts = numpy.zeros((3, _ORDERS, 3))
    for source, output, others in zip(sources, outputs, references, strict=True):
        for n in range(1, _ORDERS + 1):
            before, wanted = _ngrams([source] * len(others), n), _ngrams(others, n)
            made = _operations(before, _ngrams([output] * len(others), n))
            for k, (ours, theirs) in enumerate(zip(made, _operations(before, wanted), strict=True)):
                counts[k, n - 1] += (ours & theirs).total(), ours.total(), theirs.total()
    right, found, gold = counts.transpose(2, 0, 1)
    add, keep, _ = (200 * right / (found + gold).clip(min=1)).mean(1).tolist()
    _, _, delete = (100 * right / found.clip(min=1)).mean(1).tolist()
    return [(add + keep + delete) / 3, add, keep, delete]


def _ngrams(texts: Sequence[Words], n: int) -> Counter:
    return Counter(tuple(x[k : k + n]) for x in texts for k in range(len(x) - n + 1))


def _operations(before: Counter, after: Counter) -> tuple[Counter, Counter, Counter]:
    """The n-grams that are added, each once, and those that are kept and deleted."""
    return Counter(after.keys() - before.keys()), before & after, before - after
