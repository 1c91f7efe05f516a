import random
from types import SimpleNamespace

import pytest

from spacy_wordalign import WordAlignment
from spacy_wordalign.metrics import AlignmentScores


def invent(seed, inflect=lambda stem, affix: stem + affix):
    """Makes pairs of two made-up languages, the second in a script that no test encoder has."""
    rng = random.Random(seed)

    def words(letters, count, size):
        return ["".join(rng.choices(letters, k=size)) for _ in range(count)]

    runes = [chr(code) for code in range(0x16A0, 0x16C0)]
    sources, stems = words("abcdefghijklmnopqrstuvwxyz", 60, 5), words(runes, 60, 5)

    def pair():
        chosen = rng.sample(range(60), rng.randint(4, 8))
        order = rng.sample(range(len(chosen)), len(chosen))
        target = [inflect(stems[chosen[i]], words(runes, 1, 2)[0]) for i in order]
        links = {(i, j) for j, i in enumerate(order)}
        return ([sources[k] for k in chosen], target), links

    def make(count):
        texts, links = zip(*(pair() for _ in range(count)), strict=True)
        return list(texts), list(links)

    return make


@pytest.fixture(scope="session")
def language():
    """Word order is random and nearly every form is new, so only stems can tell the links."""
    make = invent(0)
    (corpus, _), (texts, links) = make(500), make(20)
    return SimpleNamespace(corpus=corpus, texts=texts, links=links, invent=invent)


@pytest.fixture(scope="session")
def error_rate():
    def score(predicted, gold):
        scores = AlignmentScores()
        for found, links in zip(predicted, gold, strict=True):
            scores.add(found, WordAlignment(links))
        return scores.aer

    return score
