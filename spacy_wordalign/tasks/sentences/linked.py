"""How well runs of sentences cover each other's words, by their links."""

from collections.abc import Sequence

import numpy

from ...links import WordAlignment
from ...nn.long_input.matching import Weights, runs
from ...nn.long_input.path import Indices, Scores


class LinkCoverage:
    """A word is covered by its best link, and counts by its length, as in `source_coverage`.

    `bounds` has, for each side, the token at which each sentence starts and the last one ends.
    """

    weights = Weights(coverage=2.7, word=0.9, length=0.5, ending=1.1, join=2.7, group=1.5)
    jump = 5.0

    def __init__(self, alignment: WordAlignment, bounds: Sequence[Indices]) -> None:
        assert alignment.words is not None
        table = numpy.array(alignment.triples).reshape(-1, 3)
        self._words, self._scores = table[:, :2].T.astype(int), table[:, 2]
        self._sentences = [
            own.searchsorted(words, "right") - 1
            for own, words in zip(bounds, self._words, strict=True)
        ]
        self._worth = list(map(_worth, alignment.words))
        self.sizes: Sequence[Scores] = list(map(self._expected, (0, 1), bounds))
        self.anchors = self.partners(0)

    def partners(self, side: int) -> Indices:
        """[count, 2]: each sentence that has links, and the one to which most of them go."""
        edges, which = numpy.unique(
            [self._sentences[side], self._sentences[1 - side]], axis=1, return_inverse=True
        )
        mass = numpy.bincount(which.ravel(), self._scores * self._worth[side][self._words[side]])
        edges = edges.T[numpy.lexsort((-mass, edges[0]))]
        return edges[numpy.diff(edges[:, 0], prepend=-1) > 0]

    def coverage(self, rows: Indices, columns: Indices) -> Sequence[Scores]:
        found = numpy.arange(*self._sentences[0].searchsorted([rows[0], rows[-1] + 1]))
        found = found[numpy.isin(self._sentences[1][found], columns)]
        sides = rows, columns
        # The first column may stand twice, and only the second counts.
        places = [sides[k].searchsorted(self._sentences[k][found], "right") - 1 for k in (0, 1)]
        result = []
        for k in 0, 1:
            words, first, which = numpy.unique(self._words[k][found], True, True)
            best = numpy.zeros((len(words), len(sides[1 - k])))
            numpy.maximum.at(best, (which, places[1 - k]), self._scores[found])
            members = numpy.arange(len(sides[k]))[:, None] == places[k][first]
            result.append(members * self._worth[k][words] @ runs(best, 1, numpy.maximum))
        return result

    def _expected(self, side: int, bounds: Indices) -> Scores:
        """Less is linked in a free translation, and in a language that the model barely knows.

        The text's usual coverage is squared, since coverage varies more where it is low.
        """
        best = numpy.zeros(bounds[-1])
        numpy.maximum.at(best, self._words[side], self._scores)
        worth = self._worth[side]
        sizes, linked = (numpy.add.reduceat(x, bounds[:-1]) for x in (worth, worth * best))
        return sizes * (linked.sum() / sizes[linked > 0].sum() if linked.any() else 1) ** 2


def _worth(words: Sequence[str]) -> Scores:
    """1 for a word of average length, and 0 for punctuation."""
    lengths = numpy.array([sum(map(str.isalnum, word)) for word in words], float)
    return lengths / (lengths[lengths > 0].mean() if lengths.any() else 1)
