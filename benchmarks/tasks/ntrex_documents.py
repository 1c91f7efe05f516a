"""Documents with known sentence pairs, built from NTREX by editing its lines."""

import random
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from scripts.presets import ntrex
from spacy_wordalign.tokenization import Tokenizer

LANGUAGE_PAIRS = [
    ("deu", "fra"),
    ("eng", "spa"),
    ("eng", "zho-CN"),
    ("rus", "tur"),
    ("fin", "ell"),
    ("eng", "jpn"),
    ("arb", "fra"),
    ("hin", "kor"),
    ("eng", "swa"),
    ("nld", "ita"),
    ("eng", "amh"),
    ("eng", "wol"),
]
EDITS = {
    "none": 66,
    "merge": 8,
    "merge three": 1,
    "split": 10,
    "shift": 3,
    "missing": 4,
    "added": 4,
    "replaced": 1,
    "short": 6,
}
_PAUSES = set(",，、،:;፣")


class Document(NamedTuple):
    """Each side's sentences as lists of tokens, and the (source, target) numbers of true pairs."""

    source: list[list[str]]
    target: list[list[str]]
    gold: set[tuple[tuple[int, ...], tuple[int, ...]]]

    @property
    def tokens(self):
        return tuple([word for words in side for word in words] for side in self[:2])

    @property
    def bounds(self):
        return tuple([0, *accumulate(map(len, side))] for side in self[:2])

    @property
    def starts(self):
        return tuple(side[:-1] for side in self.bounds)


@cache
def words(language, line):
    return list(_tokenizer()(ntrex.sentences(language)[line]))


@cache
def _tokenizer():
    return Tokenizer("und")


def build(languages, seed, lines=60):
    """A document in which a third of the lines are edited, and a block and a sentence moved."""
    rng = random.Random(f"{languages}{seed}")
    total = len(ntrex.sentences("eng"))
    short = [k for k in range(total) if len(words("eng", k)) <= 6]
    line = rng.randrange(total - lines - 3)
    last, groups = line + lines, []
    while line < last:
        edit = rng.choices(list(EDITS), EDITS.values())[0]
        count = {"merge": 2, "merge three": 3, "shift": 2}.get(edit, 1)
        numbers = [short.pop(rng.randrange(len(short)))] if edit == "short" else None
        numbers = numbers or range(line, line + count)
        line += count
        sides = [[words(language, k) for k in numbers] for language in languages]
        side = rng.randrange(2)
        far = (last + 100 + rng.randrange(total - 300)) % total
        unrelated = words(languages[side], far)[: rng.choice([3, 6, 100])]
        if edit.startswith("merge"):
            sides[side] = [[word for words in sides[side] for word in words]]
        elif edit in ("split", "shift"):
            first, *rest = sides[side]
            pauses = [k + 1 for k, word in enumerate(first[:-3]) if word in _PAUSES]
            cut = rng.choice(pauses) if pauses else len(first) // 2
            if cut:
                sides[side] = [first[:cut], first[cut:] + (rest[0] if rest else [])]
        elif edit == "missing":
            sides[side] = []
        elif edit in ("added", "replaced"):
            groups.append([[unrelated] * (side == k) for k in range(2)])
            if edit == "replaced":
                sides[side] = []
        groups.append(sides)
    order = list(range(len(groups)))
    for size in (rng.randint(3, 8), 1):
        start = rng.randrange(len(order) - size)
        block, order[start : start + size] = order[start : start + size], []
        place = rng.randrange(len(order))
        order[place:place] = block
    source, target, rows, gold = [], [], [], set()
    for left, _ in groups:
        rows.append(tuple(range(len(source), len(source) + len(left))))
        source += left
    for k in order:
        if all(groups[k]):
            gold.add((rows[k], tuple(range(len(target), len(target) + len(groups[k][1])))))
        target += groups[k][1]
    return Document(source, target, gold)
