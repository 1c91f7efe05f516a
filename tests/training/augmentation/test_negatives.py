"""Negative examples, with the real encoder's piece vectors."""

from random import Random

import numpy
import pytest

from spacy_wordalign.nn.pairs import POSSIBLE
from spacy_wordalign.training.augmentation import negatives
from spacy_wordalign.training.augmentation.memory import Memory
from spacy_wordalign.training.grids import GridPair

SEEN = {
    "Freitag Pferd trinken Wasser Stein Fenster": "Friday horse drink water stone window",
    "Montag Auto 25 qzxv": "Monday car 25 garden",
    "Auto Himmel Brot Gesetz Lampe": "vehicle sky bread law lamp",
    "nicht heute": "not today",
}


def word_for_word(source, target):
    words = tuple(source.split()), tuple(target.split())
    return GridPair(*words, numpy.eye(len(words[0]), dtype=numpy.float32), ("deu", "eng"))


@pytest.fixture(scope="module")
def memory(default_nlp):
    memory = Memory(default_nlp.get_pipe("word_aligner").module.encoder)
    for texts in SEEN.items():
        memory.see(word_for_word(*texts))
    return memory


@pytest.mark.parametrize("replace", [negatives.replace_by_kind, negatives.replace_at_random])
def test_a_replaced_word_and_no_other_loses_its_link(memory, replace):
    pair = word_for_word("Montag Auto 25 qzxv", "Monday car 25 garden")
    changed = [replace(pair, memory, Random(seed)) for seed in range(60)]
    for x in changed:
        kept = [old == new for old, new in zip(pair.target, x.target, strict=True)]
        assert x.grid.tolist() == numpy.diag(kept).tolist()
    days, things, numbers, unknown = ({x.target[j] for x in changed} for j in range(4))
    assert days == {"Monday", "Friday"}
    assert len(things) > 2 and "vehicle" not in things  # a synonym
    assert len(numbers) > 2 and all(map(str.isdecimal, numbers))
    assert unknown == {"garden"}  # The model could not tell a wrong translation of "qzxv".


def test_a_negation_is_dropped_or_added(memory):
    dropped = negatives.change_negation(
        word_for_word("nicht heute", "not today"), memory, Random(0)
    )
    assert (dropped.target, dropped.grid.tolist()) == (("today",), [[0], [1]])
    added = negatives.change_negation(word_for_word("heute", "today").swapped(), memory, Random(0))
    assert (added.target, added.grid.tolist()) == (("nicht", "heute"), [[0, 1]])


def test_unrelated_fragments_do_not_teach_against_a_true_translation(memory):
    pairs = word_for_word("Auto heute", "car today"), word_for_word("Brot Auto", "bread vehicle")
    mixed = negatives.unrelated_fragments(*pairs, memory, Random(0))
    assert (mixed.source, mixed.target) == (("Auto", "heute"), ("bread", "vehicle"))
    assert mixed.grid.tolist() == [[0, POSSIBLE], [0, 0]]


@pytest.mark.parametrize("copies", [1, 10])
def test_a_short_pair_loses_no_larger_share_of_its_words(memory, copies):
    pair = word_for_word("25 31 " * copies, "25 31 " * copies)._replace(source=("x",) * 2 * copies)
    changed = [negatives.replace_by_kind(pair, memory, Random(seed)) for seed in range(400)]
    assert numpy.mean([1 - x.grid.diagonal().mean() for x in changed]) == pytest.approx(
        0.1, abs=0.03
    )


def test_chinese_words_with_a_character_in_common_may_be_synonyms():
    assert negatives._same_stem("表示", "显示") and not negatives._same_stem("北京", "上海")
