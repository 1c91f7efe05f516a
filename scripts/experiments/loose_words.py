"""Czech as if it wrote its grammar in words of their own, as many languages do.

Czech has endings where English has articles, pronouns and prepositions. A model that sees no other
language learns to leave those words unlinked, and seldom links one word to several.
"""

from random import Random

import numpy

from spacy_wordalign.formats import Record
from spacy_wordalign.nn.pairs import POSSIBLE
from spacy_wordalign.training.grids import GridPair


def with_loose_words(records: list[Record]) -> list[Record]:
    """The pairs, and a copy of each whose target borrows function words or has loose endings."""
    random = Random(0)
    changes = random.choices([borrow_function_words, loosen_endings], [2, 1], k=len(records))
    pairs = zip(changes, map(GridPair.from_record, records), strict=True)
    return records + [change(pair, random).to_record() for change, pair in pairs]


def borrow_function_words(pair: GridPair, random: Random) -> GridPair:
    """Copy most short source words that have only possible links, to before the first of those."""
    grid, places = pair.grid.copy(), [(j, len(pair.source)) for j in range(len(pair.target))]
    for i in numpy.flatnonzero(~pair.strong.any(1) & (grid == POSSIBLE).any(1)).tolist():
        if len(pair.source[i]) < 5 and pair.source[i].islower() and random.random() < 0.7:
            places.append((int((grid[i] == POSSIBLE).argmax()), i))
            grid[i] = 0
    copied = numpy.eye(len(pair.source), dtype=grid.dtype)
    words, columns = zip(
        *(
            (pair.source[i], copied[i]) if i < len(pair.source) else (pair.target[j], grid[:, j])
            for j, i in sorted(places)
        ),
        strict=True,
    )
    return pair._replace(target=words, grid=numpy.stack(columns, 1))


def loosen_endings(pair: GridPair, random: Random) -> GridPair:
    """Cut the last letters off some long target words. Both parts keep the word's links."""
    words: list[str] = []
    columns: list[int] = []
    for j, word in enumerate(pair.target):
        cut = -random.randint(1, 3)
        loose = len(word) > 5 and word.isalpha() and random.random() < 0.3
        words += [word[:cut], word[cut:]] if loose else [word]
        columns += [j] * (1 + loose)
    return pair.with_target(columns, words)
