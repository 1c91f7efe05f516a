import itertools
import random

import numpy
import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_wordalign import Link, pair, project_tree
from spacy_wordalign.tasks.projection import trees
from spacy_wordalign.tasks.projection.trees import Tree, best_tree

TEAM = (
    "Cats sleep in the transition team",
    Tree([1, 1, 5, 5, 5, 1], ["nsubj", "ROOT", "case", "det", "compound", "obl"]),
)
FRENCH = "Les chats dorment dans une équipe de transition"
LINKS = [(0, 0, 0.8), (0, 1, 0.99), (1, 2, 1), (2, 3, 1), (3, 4, 1), (5, 5, 1), (4, 7, 1)]


def parsed(text, tree, target, links, **given):
    source = Doc(Vocab(), words=text.split(), heads=tree.heads, deps=tree.deps)
    words = target.split() if isinstance(target, str) else target
    doc = pair(source, Doc(Vocab(), words=words, **given))
    doc._.alignment = links
    return doc


def tops(heads):
    found = heads
    for _ in heads:
        found = [heads[k] for k in found]
    return found


def test_added_words_hang_on_their_nouns():
    doc = parsed(*TEAM, FRENCH, LINKS)
    heads, deps = project_tree(doc)
    assert heads == [1, 2, 2, 5, 5, 2, 7, 5]
    assert deps == ["dep", "nsubj", "ROOT", "case", "det", "obl", "dep", "compound"]
    assert not doc._.target.has_annotation("DEP")


def test_a_language_with_postpositions_gets_the_mirror_image():
    mirrored = [(i, 7 - j, score) for i, j, score in LINKS]
    heads, _ = project_tree(parsed(*TEAM, FRENCH.split()[::-1], mirrored))
    assert [7 - head for head in heads[::-1]] == [1, 2, 2, 5, 5, 2, 7, 5]


@pytest.mark.parametrize(
    ("given", "heads"),
    [({}, [1, 1, 1, 2, 5, 5]), ({"sent_starts": [True, *[False] * 5]}, None)],
)
def test_each_sentence_is_a_tree(given, heads):
    tree = Tree([1, 1, 1, 4, 4], ["nsubj", "ROOT", "punct", "nsubj", "ROOT"])
    words = ["Ada", "singt", ".", "\n", "Bob", "tanzt"]
    links = [(0, 0), (1, 1), (2, 2), (3, 4), (4, 5)]
    found = project_tree(parsed("Ada sings . Bob dances", tree, words, links, **given))
    assert found.heads == heads if heads else len(set(tops(found.heads))) == 1


def test_any_links_give_a_tree():
    rng = random.Random(0)
    for size in [0, 1, 1, 2, 2, 3, *range(4, 30)]:
        words = rng.choices(["a", "word", ",", " ", "longer"], k=size)
        pairs = itertools.product(range(6), range(size))
        share = rng.choice([0, 0.1, 0.9])
        links = [Link(i, j, rng.random()) for i, j in pairs if rng.random() < share]
        heads, deps = best_tree(TEAM[1], words, [0], links)
        assert len(set(tops(heads))) == deps.count("ROOT") == min(size, 1)
        assert all(deps[top] == "ROOT" for top in tops(heads))


def test_crossings_are_counted_as_by_hand():
    rng = numpy.random.default_rng(0)
    edges, roots = rng.random((7, 7)), rng.random(7)
    found = trees._crossings(edges, roots)
    for a, b in itertools.combinations(range(7), 2):
        inside, outside = range(a + 1, b), [*range(a), *range(b + 1, 7)]
        crossed = sum(edges[x, y] + edges[y, x] for x in inside for y in outside)
        assert found[a, b] == found[b, a] == pytest.approx(crossed + roots[a + 1 : b].sum())


def test_what_cannot_be_a_tree_is_named(aligned):
    with pytest.raises(ValueError, match="no dependency tree"):
        project_tree(aligned("a b", "c d", "0-0"))
    with pytest.raises(ValueError, match="1,001 words"):
        project_tree(parsed(*TEAM, ["word"] * 1001, []))
