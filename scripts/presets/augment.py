"""Changes to a training pair that keep its links true. Each changes the target, unless it says."""

from collections.abc import Callable
from random import Random

import numpy
import regex

from .examples import Example

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Khmer}\p{Lao}ー]+")
_PUNCTUATION = regex.compile(r"\p{P}+")


def augment(pair: Example, other: Example, random: Random) -> Example:
    """The pair, most often changed. `other` is another pair of the same two languages."""
    unrelated = _unrelated(pair, other)
    if random.random() < 0.5:
        pair, other = pair.swapped(), other.swapped()
    chance = random.random()
    if chance < 0.05:
        pair = fragment(pair, random)
    elif chance < 0.08:
        pair = alike_sentences(pair, random)
    elif chance < 0.13:
        pair = drop_clause(pair, random)
    elif unrelated and chance < 0.155:
        pair = _unlinked(pair.source, other.target)
    elif unrelated and chance < 0.19:
        clause = _unlinked((), other.target[-random.randint(3, 12) :])
        pair = join(pair, clause, crossed=random.random() < 0.4)
    elif unrelated and chance < 0.215:
        pair = join(pair, other, crossed=random.random() < 0.25)
    for change, share in _CHANGES:
        for _ in range(2):
            if random.random() < share:
                pair = change(pair, random)
            pair = pair.swapped()
    return pair


def join(first: Example, second: Example, *, crossed: bool) -> Example:
    """Two pairs as one. `crossed` puts the targets in the other order."""
    (n, m), (rows, columns) = first.grid.shape, second.grid.shape
    grid = numpy.zeros((n + rows, m + columns), numpy.float16)
    grid[:n, :m], grid[n:, m:] = first.grid, second.grid
    pair = Example(first.source + second.source, first.target + second.target, grid)
    return pair.with_target([*range(m, m + columns), *range(m)]) if crossed else pair


def fragment(
    pair: Example, random: Random, lengths: tuple[int, ...] = (1, 1, 2, 3, 4, 6)
) -> Example:
    """A few source words and the stretch of the target that they cover, like a title or a term."""
    for _ in range(10):
        start = random.randrange(len(pair.source))
        rows = slice(start, start + random.choice(lengths))
        grid = pair.grid[rows]
        covered = numpy.flatnonzero(((grid > 0.8) & (grid <= 1)).any(0))
        if len(covered) and covered[-1] - covered[0] < 2 * len(grid):
            part = Example(pair.source[rows], pair.target, grid)
            return part.with_target(range(covered[0], covered[-1] + 1))
    return pair


def alike_sentences(pair: Example, random: Random) -> Example:
    """A short sentence several times on both sides, each time perhaps with another one in it."""
    stop = Example((".",), (".",), numpy.ones((1, 1), numpy.float16))
    frame, varied = fragment(pair, random, (3, 4, 5, 6)), random.random() < 0.6
    result = _unlinked((), ())
    for _ in range(random.randint(2, 9)):
        for part in [frame, fragment(pair, random, (1,)), stop] if varied else [frame, stop]:
            result = join(result, part, crossed=False)
    return result if max(result.grid.shape) <= 80 else pair


def drop_clause(pair: Example, random: Random) -> Example:
    length = min(random.randint(3, 12), len(pair.target) // 2)
    start = random.randint(0, len(pair.target) - length)
    return pair.with_target([j for j in range(len(pair.target)) if not 0 <= j - start < length])


def split_words(pair: Example, random: Random) -> Example:
    """Cut some words of an unspaced script in two, as a finer tokenizer would."""
    words: list[str] = []
    columns: list[int] = []
    for j, word in enumerate(pair.target):
        parts = [word]
        if len(word) > 1 and random.random() < 0.25 and _UNSPACED.fullmatch(word):
            cut = random.randrange(1, len(word))
            parts = [word[:cut], word[cut:]]
        words += parts
        columns += [j] * len(parts)
    return pair.with_target(columns, words)


def merge_words(pair: Example, random: Random) -> Example:
    """Join some neighbouring words of an unspaced script, as a coarser tokenizer would."""
    words: list[str] = []
    starts = []
    for j, word in enumerate(pair.target):
        if words and random.random() < 0.2 and _UNSPACED.fullmatch(words[-1] + word):
            words[-1] += word
        else:
            words.append(word)
            starts.append(j)
    return pair._replace(target=tuple(words), grid=numpy.maximum.reduceat(pair.grid, starts, 1))


def drop_punctuation(pair: Example, random: Random) -> Example:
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


def lower_case(pair: Example, random: Random) -> Example:
    return pair._replace(target=tuple(word.lower() for word in pair.target))


def encipher(pair: Example, random: Random) -> Example:
    """Make 20 to 80% of the words unknown ones, by a permutation of the sentence's letters."""
    letters = _letters(pair)
    cipher = str.maketrans(dict(zip(letters, random.sample(letters, len(letters)), strict=True)))
    return _change_some(pair, lambda word: word.translate(cipher), random)


def misspell(pair: Example, random: Random) -> Example:
    """Give words other endings or fewer letters, as an older or a related language would."""
    letters = [letter for letter in _letters(pair) if not letter.isupper()] or [""]

    def change(word: str) -> str:
        if len(word) < 4 or not word.isalpha():
            return word
        at, new = random.randrange(1, len(word)), "".join(random.choices(letters, k=2))
        ending = word[: -random.randint(1, 2)] + new[: random.randint(1, 2)]
        return random.choice([ending, word[:at] + new[: random.randint(0, 1)] + word[at + 1 :]])

    return _change_some(pair, change, random)


def _change_some(pair: Example, change: Callable[[str], str], random: Random) -> Example:
    share = random.uniform(0.2, 0.8)
    new = {x: change(x) for x in dict.fromkeys(pair.target) if random.random() < share}
    return pair._replace(target=tuple(new.get(word, word) for word in pair.target))


def _letters(pair: Example) -> list[str]:
    return sorted(filter(str.isalpha, set("".join(pair.target))))


def _unlinked(source: tuple[str, ...], target: tuple[str, ...]) -> Example:
    return Example(source, target, numpy.zeros((len(source), len(target)), numpy.float16))


def _unrelated(pair: Example, other: Example) -> bool:
    words, others = ({w.lower() for w in x.source if w.isalpha()} for x in (pair, other))
    return 3 * len(words & others) < min(len(words), len(others))


# Each change, and how often a side gets it.
_CHANGES = (
    (split_words, 0.2),
    (merge_words, 0.12),
    (drop_punctuation, 0.08),
    (lower_case, 0.2),
    (misspell, 0.08),
    (encipher, 0.11),
)
