from random import Random

import numpy
import pytest
import spacy

from spacy_wordalign.nn.pairs import POSSIBLE
from spacy_wordalign.training.augmentation import augmenter, reshaping, spelling
from spacy_wordalign.training.augmentation.memory import Memory
from spacy_wordalign.training.grids import GridPair


def copy_pair(number):
    """Each word is its own translation, in reverse order, and no two pairs share a character."""
    words = tuple(chr(0x4E00 + 100 * number + k) + chr(0x7000 + 100 * number + k) for k in range(8))
    return GridPair((*words, "!"), words[::-1], numpy.eye(9, 8, dtype=numpy.float32)[:, ::-1])


def example(source, target, links, language="xx"):
    grid = numpy.zeros((len(source.split()), len(target.split())), numpy.float32)
    grid[tuple(zip(*links, strict=True))] = 1
    return GridPair(tuple(source.split()), tuple(target.split()), grid, ("eng", language))


def test_augmented_links_stay_true(tiny_pipeline, monkeypatch):
    monkeypatch.setattr(augmenter, "_FORMS", ((spelling.drop_punctuation, 0.2),))
    monkeypatch.setattr(augmenter, "_NOISE", ())
    monkeypatch.setattr(reshaping, "alike_sentences", lambda pair, random: pair)
    memory = Memory(spacy.load(tiny_pipeline).get_pipe("word_aligner").module.encoder)
    change, random = augmenter.create_augmenter(unrelated=0.1, replaced=0).change, Random(0)
    changed = [change(copy_pair(k % 9), memory, random) for k in range(400)]
    assert len({pair.grid.shape for pair in changed}) > 20
    assert 20 < sum(not pair.grid.any() and len(pair.source) <= 6 for pair in changed) < 60
    for source, target, grid, _ in changed:
        assert POSSIBLE not in grid
        assert grid.tolist() == [[bool(set(a) & set(b)) for b in target] for a in source]


def test_shares_that_cannot_be_drawn_are_refused():
    with pytest.raises(ValueError, match="add up"):
        augmenter.create_augmenter(unrelated=0.6, replaced=0.6)


@pytest.mark.parametrize("change", [spelling.split_words, spelling.merge_words])
def test_split_and_merged_words_keep_their_links(change):
    source, target, grid, _ = change(copy_pair(0), Random(1))
    assert len(target) != 8
    assert grid.tolist() == [[a in b or b in a for b in target] for a in source]


def test_noise_changes_words_and_no_link():
    pair = example("a b c", "voiture rouge rapide", [(0, 2), (1, 1), (2, 0)])
    for change in (spelling.encipher, spelling.misspell):
        changed = [change(pair, Random(seed)) for seed in range(9)]
        assert len({x.target for x in changed}) > 3
        assert all(x.grid is pair.grid and len(x.target) == 3 for x in changed)


def test_alike_sentences_are_linked_in_order():
    pair = reshaping.alike_sentences(copy_pair(0), Random(1))
    sentences = [numpy.cumsum([0] + [w == "." for w in side[:-1]]) for side in pair[:2]]
    rows, columns = pair.grid.nonzero()
    assert sentences[0].max() > 0
    assert sentences[0][rows].tolist() == sentences[1][columns].tolist()
