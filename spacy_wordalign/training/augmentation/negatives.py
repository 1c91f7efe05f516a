"""Changes to a pair's target after which some words, or all, have no counterpart."""

from collections.abc import Callable
from os.path import commonprefix
from random import Random

import numpy
import regex

from ...nn.pairs import POSSIBLE
from ..grids import GridPair
from .memory import Memory
from .reshaping import fragment

# The figures are cosines of word vectors. A word that is less like its translation than _KNOWN is
# never replaced: nothing would tell the right word from the wrong one, and the model would learn
# to give up on unfamiliar languages. A replacement that keeps _SYNONYM of it may mean the same.
_KNOWN, _SYNONYM = 0.25, 0.7
_NEIGHBOURS = 12
_HAN = regex.compile(r"\p{Han}")


def unrelated_fragments(
    pair: GridPair, other: GridPair, memory: Memory, random: Random
) -> GridPair:
    """A few words of each pair. Words that do translate each other are left out of the loss."""
    source, target = (x if len(x.source) <= 6 else fragment(x, random) for x in (pair, other))
    mixed = GridPair.unlinked(source.source, target.target, pair.languages)
    translations = memory.vocabularies[pair.languages[0]].translations
    for i, word in enumerate(map(str.lower, mixed.source)):
        known = translations.get(word, ())
        mixed.grid[i] = [POSSIBLE * (x == word or x in known) for x in map(str.lower, mixed.target)]
    return mixed


def replace_at_random(pair: GridPair, memory: Memory, random: Random) -> GridPair:
    """Up to half of the content words become any others of the same case."""
    words = memory.vocabularies[pair.languages[1]].words
    share = random.uniform(0.025, 0.25)
    return _replace(pair, share, lambda _: random.choices(words, k=_NEIGHBOURS), memory, random)


def replace_by_kind(pair: GridPair, memory: Memory, random: Random) -> GridPair:
    """A few words become near neighbours: another day, city or profession, or the opposite."""
    if 3 * len(set(pair.source) & set(pair.target)) > len(pair.target):
        return replace_at_random(pair, memory, random)  # In a paraphrase, a neighbour may be right.
    nearest = memory.vocabularies[pair.languages[1]].nearest
    return _replace(pair, 0.1, lambda x: nearest(x, _NEIGHBOURS), memory, random)


def change_negation(pair: GridPair, memory: Memory, random: Random) -> GridPair:
    """Drop the target's negation, or else put one before a linked word."""
    negations = memory.vocabularies[pair.languages[1]].negations
    columns, linked = list(range(len(pair.target))), numpy.flatnonzero(pair.strong.any(0)).tolist()
    if present := [j for j in linked if pair.target[j].lower() in negations]:
        return pair.with_target([j for j in columns if j not in present]) if columns[1:] else pair
    own = memory.vocabularies[pair.languages[0]].negations
    if not negations or not linked or any(word.lower() in own for word in pair.source):
        return pair
    at = random.choice(linked)
    target = (*pair.target[:at], random.choice(negations), *pair.target[at:])
    return pair._replace(target=target, grid=numpy.insert(pair.grid, at, 0, axis=1))


def _replace(
    pair: GridPair,
    share: float,
    propose: Callable[[str], list[str]],
    memory: Memory,
    random: Random,
) -> GridPair:
    """Replace words that alone translate their source words, and take their links away.

    They are `share` of the target on average, however short it is. If a short pair always lost a
    word, the model would learn to distrust the true words of titles and phrases.
    """
    if not (count := int(share * len(pair.target) + random.random())):
        return pair
    strong, words, grid = pair.strong, list(pair.target), pair.grid.copy()
    alone = strong.any(0) & ~strong[strong.sum(1) > 1].any(0)
    columns = numpy.flatnonzero(alone).tolist()
    for j in random.sample(columns, len(columns)):
        rows = strong[:, j]
        sources = [pair.source[i] for i in rows.nonzero()[0]]
        if options := _wrong_words(pair, words[j], sources, propose, memory, random):
            words[j] = random.choice(options[:4])
            # An article that hung on the old word may or may not hang on the new one.
            grid[rows] = POSSIBLE * (grid[rows] > 0.3)
            grid[:, j] = 0
            if not (count := count - 1):
                break
    return pair._replace(target=tuple(words), grid=grid)


def _wrong_words(
    pair: GridPair,
    word: str,
    sources: list[str],
    propose: Callable[[str], list[str]],
    memory: Memory,
    random: Random,
) -> list[str]:
    """The proposed words that can stand in the place of `word`, and mean something else."""
    if word.isdecimal():
        at, digit = random.randrange(len(word)), str(random.randint(1, 9))
        number = word[:at] + digit + word[at + 1 :]
        return [number] if word.isascii() and number not in pair.source + pair.target else []
    theirs, ours = (memory.vocabularies[language] for language in pair.languages)
    vectors = [vector for x in sources if (vector := theirs.vector(x)) is not None]
    if not vectors or not ours.has_content(word):
        return []

    def likeness(word: str) -> float:
        return max(float(ours.vectors[ours.rows[word]] @ vector) for vector in vectors)

    if (right := likeness(word)) < _KNOWN:
        return []
    taken, meanings = {x.lower() for x in pair.source + pair.target}, ours.translations
    return [
        other
        for other in propose(word)
        if other.lower() not in taken
        and other[0].isupper() == word[0].isupper()
        and ours.has_content(other)
        and not _same_stem(word.lower(), other.lower())
        and meanings[word.lower()].isdisjoint(meanings[other.lower()])
        and likeness(other) < _SYNONYM * right
    ]


def _same_stem(word: str, other: str) -> bool:
    if _HAN.search(word):  # Most synonyms have a character in common.
        return not set(word).isdisjoint(other)
    shared = len(commonprefix([word, other]))
    return word in other or other in word or shared >= min(4, len(word), len(other))
