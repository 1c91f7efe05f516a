"""A stream of training pairs from several corpora, and its batches."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch, registry

from ..errors import InputError
from ..formats import Record
from .corpus import corpus_records, given
from .examples import to_example

_SHORTEST_EPOCH = 960
_BATCHES_SORTED = 12


@registry.readers("spacy-wordalign.Mixture.v1")
def create_mixture(
    path: Path | None,
    shares: dict[str, float] | None = None,
    soft: list[str] | None = None,
    augmenter: Callable | None = None,
) -> Callable[[Language], Iterator[Example]]:
    """Draw pairs at random, anew in each epoch. Use it with `max_epochs = -1`.

    path: one corpus, or a folder with a file NAME.jsonl for each name in `shares`.
    shares: how often each of the folder's corpora is drawn from.
    soft: the names of the corpora whose link scores are a teacher's probabilities.
    augmenter: changes each pair that is drawn.
    """
    shares, soft = shares or {}, soft or []
    if shares and (min(shares.values()) < 0 or not sum(shares.values())):
        raise InputError(f"The mixture's shares must be 0 or more, and not all 0: {shares}.")
    if unknown := set(soft) - set(shares):
        raise InputError(f"The mixture's `soft` names {min(unknown)!r}, which has no share.")
    return Mixture(path, shares, soft, augmenter)


class Mixture:
    """No pair of a corpus is drawn again before all its others have been."""

    def __init__(
        self,
        path: Path | None,
        shares: dict[str, float],
        soft: Sequence[str],
        augmenter: Callable | None,
    ) -> None:
        self._path, self._shares, self._soft, self._augmenter = path, shares, soft, augmenter
        self._waiting: dict[str, list[Record]] = {}

    @cached_property
    def corpora(self) -> dict[str, list[Record]]:
        path = given(self._path)
        files = {
            name: path / f"{name}.jsonl" for name in sorted(self._shares) if self._shares[name]
        }
        if not any(file.exists() for file in files.values()):
            files = {"": path}
        return {name: list(corpus_records(file)) for name, file in files.items()}

    def __call__(self, nlp: Language) -> Iterator[Example]:
        names = list(self.corpora)
        shares = [self._shares.get(name, 1) for name in names]
        for _ in range(max(sum(map(len, self.corpora.values())), _SHORTEST_EPOCH)):
            (name,) = random.choices(names, shares)
            if not self._waiting.get(name):
                self._waiting[name] = random.sample(self.corpora[name], len(self.corpora[name]))
            example = to_example(self._waiting[name].pop(), soft=name in self._soft)
            yield from self._augmenter(nlp, example) if self._augmenter else [example]


@registry.batchers("spacy-wordalign.BatchByLength.v1")
def create_batcher(size: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of pairs of similar length, which need little padding, in a random order.

    size: the number of pairs in a batch.
    """

    def length(example: Example) -> float:
        sides = example.reference, example.reference._.target or ()
        return max(map(len, sides)) * random.uniform(1, 1.2)

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for drawn in minibatch(examples, _BATCHES_SORTED * size):
            batches = list(minibatch(sorted(drawn, key=length), size))
            yield from random.sample(batches, len(batches))

    return batch
