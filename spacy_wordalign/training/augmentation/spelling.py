"""Other ways to write and tokenise a pair's target, which keep its links true."""

from collections.abc import Callable
from random import Random

import numpy
import regex

from ...tokenization.scripts import UNSPACED
from ..grids import GridPair

_PUNCTUATION = regex.compile(r"\p{P}+")


def split_words(pair: GridPair, random: Random) -> GridPair:
    """Cut some words of an unspaced script in two, as a finer tokenizer would."""
    words: list[str] = []
    columns: list[int] = []
    for j, word in enumerate(pair.target):
        parts = [word]
        if len(word) > 1 and random.random() < 0.25 and _is_unspaced(word):
            cut = random.randrange(1, len(word))
            parts = [word[:cut], word[cut:]]
        words += parts
        columns += [j] * len(parts)
    return pair.with_target(columns, words)


def merge_words(pair: GridPair, random: Random) -> GridPair:
    """Join some neighbouring words of an unspaced script, as a coarser tokenizer would."""
    words: list[str] = []
    starts = []
    for j, word in enumerate(pair.target):
        if words and random.random() < 0.2 and _is_unspaced(words[-1] + word):
            words[-1] += word
        else:
            words.append(word)
            starts.append(j)
    return pair._replace(target=tuple(words), grid=numpy.maximum.reduceat(pair.grid, starts, 1))


def drop_punctuation(pair: GridPair, random: Random) -> GridPair:
    """Leave punctuation out, or attach it to the word before, as splitting on blanks does."""
    attach = random.random() < 0.35
    words: list[str] = []
    columns = []
    for j, word in enumerate(pair.target):
        if not _PUNCTUATION.fullmatch(word):
            words.append(word)
            columns.append(j)
        elif attach and words:
            words[-1] += word
    return pair.with_target(columns, words) if words else pair


def lower_case(pair: GridPair, random: Random) -> GridPair:
    return pair._replace(target=tuple(word.lower() for word in pair.target))


def encipher(pair: GridPair, random: Random) -> GridPair:
    """Make 20 to 80% of the words unknown ones, by a permutation of the sentence's letters."""
    letters = _letters(pair)
    cipher = str.maketrans(dict(zip(letters, random.sample(letters, len(letters)), strict=True)))
    return _change_some(pair, lambda word: word.translate(cipher), random)


def misspell(pair: GridPair, random: Random) -> GridPair:
    """Give words other endings or fewer letters, as an older or a related language would."""
    letters = [letter for letter in _letters(pair) if not letter.isupper()] or [""]

    def change(word: str) -> str:
        if len(word) < 4 or not word.isalpha():
            return word
        at, new = random.randrange(1, len(word)), "".join(random.choices(letters, k=2))
        ending = word[: -random.randint(1, 2)] + new[: random.randint(1, 2)]
        return random.choice([ending, word[:at] + new[: random.randint(0, 1)] + word[at + 1 :]])

    return _change_some(pair, change, random)


def _change_some(pair: GridPair, change: Callable[[str], str], random: Random) -> GridPair:
    share = random.uniform(0.2, 0.8)
    new = {x: change(x) for x in dict.fromkeys(pair.target) if random.random() < share}
    return pair._replace(target=tuple(new.get(word, word) for word in pair.target))


def _is_unspaced(word: str) -> bool:
    return all(map(UNSPACED.match, word))


def _letters(pair: GridPair) -> list[str]:
    return sorted(filter(str.isalpha, set("".join(pair.target))))
