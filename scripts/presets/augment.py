"""Changes to a gold pair that keep its links true."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import regex

from spacy_wordalign.formats import Record
from spacy_wordalign.links import WordAlignment

_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー]+")


class Gold(NamedTuple):
    """`links` maps each linked (i, j) to whether it is sure."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    links: dict[tuple[int, int], bool]

    @classmethod
    def from_record(cls, record: Record) -> "Gold":
        gold = record.alignment or WordAlignment()
        return cls(record.source, record.target, {x[:2]: x[:2] not in gold.possible for x in gold})

    def to_record(self) -> Record:
        sure = [link for link, is_sure in self.links.items() if is_sure]
        return Record(self.source, self.target, WordAlignment(sure, possible=self.links))

    def swapped(self) -> "Gold":
        return Gold(self.target, self.source, {(j, i): x for (i, j), x in self.links.items()})


def augment(pairs: Sequence[Gold], random: Random) -> list[Gold]:
    """Each pair once, perhaps changed, and some fragments and mismatches.

    The other pair in a change is a near one in `pairs`, and so most often of the same languages.
    """
    result = []
    for index, pair in enumerate(pairs):
        other = pairs[(index + random.randint(1, 5)) % len(pairs)]
        unrelated = not set(map(str.lower, pair.source)) >= _long_words(other.source)
        if random.random() < 0.06:
            result.append(fragment(pair, random))
        if unrelated and random.random() < 0.025:
            result.append(Gold(pair.source, other.target, {}))
        chance = random.random()
        if unrelated and chance < 0.04:
            clause = other.target[-random.randint(3, 12) :]
            pair = join(pair, Gold((), clause, {}), crossed=random.random() < 0.4)
        elif unrelated and chance < 0.06:
            pair = join(pair, other, crossed=random.random() < 0.3)
        if random.random() < 0.35:
            pair = split_words(pair, random) if random.random() < 0.6 else merge_words(pair, random)
        if random.random() < 0.25:
            pair = _on_a_side(lower_target, pair, random)
            pair = _on_a_side(lower_target, pair, random)
        result.append(pair)
    return result


def join(first: Gold, second: Gold, *, crossed: bool) -> Gold:
    """Two pairs as one. `crossed` puts the targets in the other order."""
    shifts = (len(second.target), 0) if crossed else (0, len(first.target))
    links = {(i, j + shifts[0]): x for (i, j), x in first.links.items()}
    links |= {(i + len(first.source), j + shifts[1]): x for (i, j), x in second.links.items()}
    target = second.target + first.target if crossed else first.target + second.target
    return Gold(first.source + second.source, target, links)


def fragment(pair: Gold, random: Random) -> Gold:
    """A few source words and the stretch of the target that they cover, like a title or a term."""
    for _ in range(10):
        start = random.randrange(len(pair.source))
        stop = start + random.choice((1, 1, 2, 3, 4, 6))
        links = {(i, j): x for (i, j), x in pair.links.items() if start <= i < stop}
        covered = [j for (_, j), is_sure in links.items() if is_sure]
        if covered and max(covered) - min(covered) < 2 * (stop - start):
            low, high = min(covered), max(covered) + 1
            kept = {(i - start, j - low): x for (i, j), x in links.items() if low <= j < high}
            return Gold(pair.source[start:stop], pair.target[low:high], kept)
    return pair


def split_words(pair: Gold, random: Random) -> Gold:
    """Cut some target words of an unspaced script in two, as a finer tokenizer would."""
    words: list[str] = []
    places = []
    for word in pair.target:
        parts = [word]
        if len(word) > 1 and _UNSPACED.fullmatch(word) and random.random() < 0.25:
            cut = random.randrange(1, len(word))
            parts = [word[:cut], word[cut:]]
        places.append(range(len(words), len(words) + len(parts)))
        words += parts
    links = {(i, k): x for (i, j), x in pair.links.items() for k in places[j]}
    return Gold(pair.source, tuple(words), links)


def merge_words(pair: Gold, random: Random) -> Gold:
    """Join some neighbouring target words of an unspaced script, as a coarser tokenizer would."""
    words: list[str] = []
    places = []
    for word in pair.target:
        if words and _UNSPACED.fullmatch(words[-1] + word) and random.random() < 0.2:
            words[-1] += word
        else:
            words.append(word)
        places.append(len(words) - 1)
    links: dict[tuple[int, int], bool] = {}
    for (i, j), is_sure in pair.links.items():
        links[i, places[j]] = is_sure or links.get((i, places[j]), False)
    return Gold(pair.source, tuple(words), links)


def lower_target(pair: Gold) -> Gold:
    return pair._replace(target=tuple(word.lower() for word in pair.target))


def _on_a_side(change: Callable[[Gold], Gold], pair: Gold, random: Random) -> Gold:
    return change(pair) if random.random() < 0.5 else change(pair.swapped()).swapped()


def _long_words(words: Sequence[str]) -> set[str]:
    return {word.lower() for word in words if len(word) > 4}
