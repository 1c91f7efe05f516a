"""Giving a translation the dependency tree that its source's tree and the links support best.

Every possible edge gets a score from a linear model, and Edmonds' algorithm finds the best tree.
No feature knows left from right, so the mirror image of a sentence gets the mirror image of its
tree. Word order is taken from where the sentence's own linked words lie.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from ...formats.labelled.text import ROOT
from ...links import Link
from ...tokenization.sentences import starts_in_text
from ...tokenization.text import TokenizedText
from .placement import LinkIndex

WEAKEST_LINK = 0.02
"""The threshold at which an aligner's links give the best trees."""
UNKNOWN = "dep"
MAX_WORDS = 1000

_MARKERS = frozenset({"case", "mark", "aux", "cop"})
_FUNCTION_WORDS = _MARKERS | {"det", "cc", "punct"}
_LEAVES = frozenset({"amod", "advmod", "nummod", "det", "compound", "flat"})
_LONGER_WORD_BONUS = 0.06  # of "les chats", the second word stands for "cats"
_FUNCTION_WORD_COST = 0.1  # "dit" stands for "saying", and not for "is"
_LEAST_FOR_RELATION = 0.3
_HEADS_TRIED = 6


class Tree(NamedTuple):
    """The heads and relations of a Doc's tokens, as `Doc(vocab, words, heads=, deps=)` takes them.

    heads: The index of each token's head. A root is its own head.
    deps: Each token's relation: `"ROOT"` for a root, and `"dep"` where the source gives none.
    """

    heads: list[int]
    deps: list[str]


class Features(NamedTuple):
    """Each is a weight, or a [dependent, head] matrix. A root is on the diagonal.

    A loose word, such as an added article, is short and is not the main link of a source word.
    """

    edge: Any  # the two words are linked to the ends of a source edge
    main_edge: Any  # the same, by their main links
    grandparent: Any  # in the source, the head is two edges above
    sibling: Any  # or has the same head
    shared: Any  # both are linked to one source word
    longer_head: Any  # and the head is the longer one
    compound: Any  # or they are equally long, with the head on the side of most content heads
    distance: Any
    crossings: Any  # with the main edges
    over_punctuation: Any
    head_length: Any
    punctuation_head: Any
    loose_head: Any
    added_head: Any  # the head is not the main link of a source word
    leaf_head: Any  # or is that of a modifier, which seldom has dependents
    marker_side: Any  # a loose word or function word has its head on the adpositions' side
    between: Any  # a loose word lies between its head and that word's head, as "de" does
    root: Any  # the word is linked to the source's root
    any_root: Any


WEIGHTS = Features(
    edge=2.4,
    main_edge=0.6,
    grandparent=1.1,
    sibling=0.9,
    shared=2.4,
    longer_head=0.5,
    compound=1.4,
    distance=-0.5,
    crossings=-1.3,
    over_punctuation=-0.6,
    head_length=0.6,
    punctuation_head=-2.4,
    loose_head=-1.2,
    added_head=0.9,
    leaf_head=-0.6,
    marker_side=0.8,
    between=0.9,
    root=3.4,
    any_root=-1.2,
)


def sentence_starts(source: Tree, target: TokenizedText) -> list[int]:
    """For a target with no boundaries of its own. One sentence is translated by one."""
    if sum(head == i for i, head in enumerate(source.heads)) <= 1:
        return [0]
    return starts_in_text(target.text, target.offsets, target.lang or "und")


def best_tree(
    source: Tree, words: Sequence[str], starts: Sequence[int], links: Iterable[Link]
) -> Tree:
    """A tree for each sentence of `words`. Whitespace hangs on the word before it."""
    index = LinkIndex(links)
    heads, deps = list(range(len(words))), [UNKNOWN] * len(words)
    for start, stop in pairwise([*starts, len(words)]) if words else ():
        visible = [j for j in range(start, stop) if words[j].strip()] or [start]
        if len(visible) > MAX_WORDS:
            raise ValueError(
                f"a sentence of the translation has {len(visible):,} words, and a tree can have "
                f"{MAX_WORDS:,}; split it into sentences"
            )
        sentence = Sentence(
            source, [words[j] for j in visible], map(index.by_target.__getitem__, visible)
        )
        scores = sum(x * weight for x, weight in zip(sentence.features(), WEIGHTS, strict=True))
        for j, head, dep in zip(visible, _decode(scores), sentence.relations(), strict=True):
            heads[j], deps[j] = visible[head], ROOT if visible[head] == j else dep
        last = visible[0]
        for j in range(start, stop):
            if words[j].strip():
                last = j
            else:
                heads[j] = last
    return Tree(heads, deps)


class Sentence:
    """A target sentence, and the source words that it is linked to.

    `rows` has the score of each target word's links, by source word.
    """

    def __init__(
        self, source: Tree, words: Sequence[str], rows: Iterable[dict[int, float]]
    ) -> None:
        rows = list(rows)
        linked = sorted({i for row in rows for i in row})
        shape = (len(words), len(linked))
        self.scores = numpy.array([[row.get(i, 0.0) for i in linked] for row in rows]).reshape(
            shape
        )
        heads = numpy.array([source.heads[i] for i in linked])
        self.is_root = heads == linked
        self.edges = (heads[:, None] == linked) & ~self.is_root[:, None]
        self.deps = [source.deps[i] for i in linked]
        self.lengths = numpy.log([len(word) for word in words])
        self.is_punctuation = numpy.array([not any(map(str.isalnum, word)) for word in words])
        self.main = self._main_links()

    def relations(self) -> list[str]:
        found = ["punct" if mark else UNKNOWN for mark in self.is_punctuation]
        for j, i in numpy.argwhere(self.main & (self.scores > _LEAST_FOR_RELATION) & ~self.is_root):
            found[j] = self.deps[i] or found[j]
        return found

    def features(self) -> Features:
        links = numpy.sqrt(self.scores)
        main = links * self.main
        edges = main @ self.edges @ main.T
        dependent, head = numpy.indices(edges.shape)
        low, high = numpy.minimum(head, dependent), numpy.maximum(head, dependent)
        side = numpy.sign(head - dependent)

        def usual_side(of: NDArray) -> float:
            chosen = edges * (main @ of)[:, None]
            return (chosen * side).sum() / (chosen.sum() + 0.5)

        added = 1 - main.sum(1)
        loose = (added * (self.lengths < self.lengths.mean()))[:, None]
        is_function = main @ self._have(_FUNCTION_WORDS)
        above = numpy.where(edges.any(1), edges.argmax(1), head[0])
        marks = numpy.cumsum(self.is_punctuation)
        is_root = dependent == head
        shared = numpy.minimum(links @ links.T, 1) * ~is_root
        firm = edges * ~self.is_punctuation[:, None]
        content_side = usual_side(~self._have(_FUNCTION_WORDS))
        return Features(
            edge=numpy.minimum(links @ self.edges @ links.T, 1) * ~is_root,
            main_edge=edges,
            grandparent=numpy.minimum(links @ self.edges @ self.edges @ links.T, 1) * ~is_root,
            sibling=numpy.minimum(main @ self.edges @ self.edges.T @ main.T, 1) * ~is_root,
            shared=shared,
            longer_head=shared * numpy.sign(self.lengths - self.lengths[:, None]),
            compound=shared * side * content_side * (self.lengths[:, None] == self.lengths),
            distance=numpy.log(numpy.maximum(abs(head - dependent), 1)),
            crossings=numpy.log1p(_crossings(firm, main @ self.is_root)),
            over_punctuation=(marks[high - 1] > marks[low]) & ~is_root,
            head_length=self.lengths[head],
            punctuation_head=self.is_punctuation[head],
            loose_head=loose.T * ~is_root,
            added_head=added[head] * ~is_root,
            leaf_head=(main @ self._have(_LEAVES))[head] * ~is_root,
            marker_side=(loose + is_function[:, None] / 2)
            * side
            * usual_side(self._have(_MARKERS)),
            between=loose * ((dependent - head) * (dependent - above) < 0),
            root=numpy.diag(numpy.minimum(links @ self.is_root, 1)),
            any_root=is_root,
        )

    def _have(self, relations: frozenset[str]) -> NDArray:
        return numpy.array([dep.partition(":")[0] in relations for dep in self.deps], bool)

    def _main_links(self) -> NDArray:
        """At most one link for each word of either side, taken from the best down."""
        bonus = numpy.where(
            self._have(_FUNCTION_WORDS),
            -_FUNCTION_WORD_COST,
            _LONGER_WORD_BONUS * self.lengths[:, None],
        )
        ranks, main = self.scores + bonus, numpy.zeros(self.scores.shape, bool)
        for j, i in sorted(numpy.argwhere(self.scores).tolist(), key=lambda at: -ranks[*at]):
            main[j, i] = not (main[j].any() or main[:, i].any())
        return main


def _crossings(edges: NDArray, roots: NDArray) -> NDArray:
    """For each pair of words, the weight of the roots between them and of the edges that leave."""
    size = len(edges)
    sums = numpy.pad((edges + edges.T).cumsum(0).cumsum(1), (1, 0))
    low, high = numpy.triu_indices(size, 1)

    def reaching(stop: NDArray | int) -> NDArray:
        """The edges from the words between `low` and `high` to the words before `stop`."""
        return sums[high, stop] - sums[low + 1, stop]

    found = numpy.zeros(edges.shape)
    found[low, high] = reaching(low) + reaching(size) - reaching(high + 1)
    found[low, high] += roots.cumsum()[high - 1] - roots.cumsum()[low]
    return found + found.T


def _decode(scores: Any) -> list[int]:
    """The heads of the best tree under the word that gains most by being the root."""
    import networkx

    others = numpy.where(numpy.eye(len(scores)), scores.min() - 1, scores)
    root = int((scores.diagonal() - others.max(1)).argmax())
    graph = networkx.DiGraph()
    graph.add_node(root)
    for j, best in enumerate(numpy.argsort(-others, kind="stable")[:, :_HEADS_TRIED].tolist()):
        if j != root:
            graph.add_weighted_edges_from((h, j, others[j, h]) for h in {*best, root} - {j})
    heads = {j: head for head, j in networkx.maximum_spanning_arborescence(graph).edges}
    return [heads.get(j, root) for j in range(len(scores))]
