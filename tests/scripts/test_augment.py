from random import Random

import numpy
import pytest

from scripts.presets import augment
from scripts.presets.examples import Example
from scripts.presets.pivot import pivot, split_clitics
from spacy_wordalign.nn.pairs import POSSIBLE


def copy_pair(number):
    """Each word is its own translation, in reverse order, and no two pairs share a character."""
    words = tuple(chr(0x4E00 + 100 * number + k) + chr(0x7000 + 100 * number + k) for k in range(8))
    return Example((*words, "!"), words[::-1], numpy.eye(9, 8, dtype=numpy.float16)[:, ::-1])


def example(source, target, links, language="xx"):
    grid = numpy.zeros((len(source.split()), len(target.split())), numpy.float16)
    grid[tuple(zip(*links, strict=True))] = 1
    return Example(tuple(source.split()), tuple(target.split()), grid, ("eng", language))


def test_augmented_links_stay_true(monkeypatch):
    monkeypatch.setattr(augment, "_CHANGES", [(augment.drop_punctuation, 0.2)])
    monkeypatch.setattr(augment, "alike_sentences", lambda pair, random: pair)
    random = Random(0)
    changed = [augment.augment(copy_pair(k % 9), copy_pair(9), random) for k in range(400)]
    assert len({pair.grid.shape for pair in changed}) > 20
    for source, target, grid, _ in changed:
        assert grid.tolist() == [[bool(set(a) & set(b)) for b in target] for a in source]


@pytest.mark.parametrize("change", [augment.split_words, augment.merge_words])
def test_split_and_merged_words_keep_their_links(change):
    source, target, grid, _ = change(copy_pair(0), Random(1))
    assert len(target) != 8
    assert grid.tolist() == [[a in b or b in a for b in target] for a in source]


def test_noise_changes_words_and_no_link():
    pair = example("a b c", "voiture rouge rapide", [(0, 2), (1, 1), (2, 0)])
    for change in (augment.encipher, augment.misspell):
        changed = [change(pair, Random(seed)) for seed in range(9)]
        assert len({x.target for x in changed}) > 3
        assert all(x.grid is pair.grid and len(x.target) == 3 for x in changed)


def test_alike_sentences_are_linked_in_order():
    pair = augment.alike_sentences(copy_pair(0), Random(1))
    sentences = [numpy.cumsum([0] + [w == "." for w in side[:-1]]) for side in pair[:2]]
    rows, columns = pair.grid.nonzero()
    assert sentences[0].max() > 0
    assert sentences[0][rows].tolist() == sentences[1][columns].tolist()


def test_a_pivot_leaves_out_what_english_cannot_decide():
    first = example("bought cars", "a acheté voitures", [(0, 0), (0, 1), (1, 2)])
    second = example("bought cars", "hat Autos gekauft", [(0, 0), (0, 2), (1, 1)])
    assert pivot(first, second).grid.tolist() == [[POSSIBLE, 0, POSSIBLE]] * 2 + [[0, 1, 0]]


def test_clitics_split_only_where_english_has_them():
    pair = example("and the dog house", "והכלב בית", [(0, 0), (1, 0), (2, 0), (3, 1)], "heb")
    split = split_clitics(pair)
    assert split.target == ("ו", "ה", "כלב", "בית")
    assert split.grid.tolist() == numpy.eye(4).tolist()
