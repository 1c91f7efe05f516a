"""New pairs from those with English: between two other languages, and with clitics split off."""

import numpy
from numpy.typing import NDArray

from spacy_wordalign.nn.pairs import POSSIBLE
from spacy_wordalign.training.grids import GridPair

_IN, _TO = "in at on with by", "to for"
# Treebanks and gold standards often make these prefixes words of their own. Each is listed, in
# the order in which they stack, with the English words that it can stand for.
CLITICS = {
    "heb": {
        "ו": "and but",
        "ש": "that which who",
        "ב": _IN,
        "ל": _TO,
        "מ": "from than",
        "כ": "as like",
        "ה": "the",
    },
    "arb": {"و": "and", "ب": _IN, "ل": _TO, "ك": "as like", "ال": "the"},
}


def through_english(first: GridPair, second: GridPair) -> NDArray:
    """[n, m]: how strongly the targets' words are linked to one word of their common source."""

    return numpy.minimum(first.grid[:, :, None], second.grid[:, None]).max(0)


def pivot(first: GridPair, second: GridPair) -> GridPair:
    """The pair of the two targets. Cells that English cannot decide are left out of the loss."""
    grid = through_english(first, second)
    left, right = first.grid > 0.5, second.grid > 0.5
    single = (left.sum(1) == 1) | (right.sum(1) == 1)
    decided = (left[single].T @ right[single]) | (grid <= 0.5)
    grid[~decided | (numpy.outer(~left.any(0), ~right.any(0)))] = POSSIBLE
    return GridPair(first.target, second.target, grid, (first.languages[1], second.languages[1]))


def split_clitics(pair: GridPair) -> GridPair:
    """Cut a prefix off a target word that is linked to its English meaning and to more."""
    english = numpy.array([word.lower() for word in pair.source])
    words, columns = [], []
    for word, links in zip(pair.target, pair.grid.T, strict=True):
        for prefix, meanings in CLITICS[pair.languages[1]].items():
            own = numpy.isin(english, meanings.split()) & (links > 0.3)
            if not word.startswith(prefix) or len(word) < len(prefix) + 2:
                continue
            if own.any() and (links[~own] > 0.5).any():
                words.append(prefix)
                columns.append(own.astype(links.dtype))
                word, links = word[len(prefix) :], links * ~own
        words.append(word)
        columns.append(links)
    return pair._replace(target=tuple(words), grid=numpy.stack(columns, 1))
