"""The registered augmenter, which draws the changes that a pair gets."""

from collections.abc import Callable, Iterator
from random import Random, getrandbits

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ...errors import InputError
from ..examples import from_example, has_soft_links, to_example
from ..grids import GridPair
from ..output import aligners
from . import negatives, reshaping, spelling
from .memory import Memory

# Each change, and how often a side gets it.
_FORMS = (
    (spelling.split_words, 0.2),
    (spelling.merge_words, 0.12),
    (spelling.drop_punctuation, 0.08),
    (spelling.lower_case, 0.2),
)
_NOISE = ((spelling.misspell, 0.12), (spelling.encipher, 0.17))
_MOST_WORDS = 128


@registry.augmenters("spacy-wordalign.Augmenter.v1")
def create_augmenter(
    unrelated: float = 0.08, replaced: float = 0.1, same_kind: float = 0.0, negation: float = 0.0
) -> Callable[[Language, Example], Iterator[Example]]:
    """Change most pairs in ways that keep their links true, and make some negative examples.

    unrelated: the share of pairs that become two short fragments with no links.
    replaced: the share in which some words are replaced at random, and lose their links.
    same_kind: the share in which some are replaced by a word of their kind, such as another day.
    negation: the share that gain or lose a negation. This needs a side marked as English.
    """
    shares = (unrelated, replaced, same_kind, negation)
    if min(shares) < 0 or sum(shares) > 1:
        raise InputError(f"The augmenter's shares, {shares}, must add up to 0 to 1.")
    return Augmenter(*shares)


class Augmenter:
    """Its negative examples use the words of earlier pairs. A changed pair keeps only its links."""

    def __init__(self, unrelated: float, replaced: float, same_kind: float, negation: float):
        self._unrelated = unrelated
        self._negatives = {
            negatives.replace_at_random: replaced,
            negatives.replace_by_kind: same_kind,
            negatives.change_negation: negation,
        }
        self._memory: Memory | None = None

    def __call__(self, nlp: Language, example: Example) -> Iterator[Example]:
        links = example.reference._.alignment
        if links is None or not all(0 < len(side) <= _MOST_WORDS for side in links.words):
            yield example
            return
        self._memory = self._memory or Memory(aligners(nlp)[0].module.encoder)
        # spaCy seeds the global generator.
        pair = self.change(from_example(example), self._memory, Random(getrandbits(64)))
        yield to_example(pair.to_record(), soft=has_soft_links(example.reference))

    def change(self, pair: GridPair, memory: Memory, random: Random) -> GridPair:
        other = memory.other(pair, random)
        memory.see(pair)
        if swap := random.random() < 0.5:
            pair, other = pair.swapped(), other and other.swapped()
        chance, changes = random.random() - self._unrelated, _FORMS
        if other and chance < 0:
            pair = negatives.unrelated_fragments(pair, other, memory, random)
        elif 0 <= chance < sum(self._negatives.values()):
            (change,) = random.choices(list(self._negatives), list(self._negatives.values()))
            pair = change(_perhaps_short(pair, random), memory, random)
        else:
            # Noise teaches that an unknown word may have a link, so no negative example gets it.
            pair, changes = _reshape(pair, other, random), _FORMS + _NOISE  # type: ignore[assignment]
        for respell, share in changes:
            for _ in range(2):
                pair = (respell(pair, random) if random.random() < share else pair).swapped()
        return pair.swapped() if swap else pair


def _perhaps_short(pair: GridPair, random: Random) -> GridPair:
    return reshaping.fragment(pair, random, (2, 3, 3, 4, 6, 8)) if random.random() < 0.15 else pair


def _reshape(pair: GridPair, other: GridPair | None, random: Random) -> GridPair:
    chance = random.random()
    if chance < 0.11:
        return reshaping.fragment(pair, random)
    if chance < 0.15:
        return reshaping.alike_sentences(pair, random)
    if chance < 0.22:
        return reshaping.drop_clause(pair, random)
    if other is None or chance > 0.34:
        return pair
    if chance < 0.255:
        return GridPair.unlinked(pair.source, other.target, pair.languages)
    if chance < 0.305:
        clause = GridPair.unlinked((), other.target[-random.randint(3, 12) :])
        return reshaping.join(pair, clause, crossed=random.random() < 0.4)
    return reshaping.join(pair, other, crossed=random.random() < 0.25)
