import warnings
from types import SimpleNamespace

import pytest

from spacy_wordalign.errors import InputWarning
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.metrics.coverage import CoverageWatch

WORDS = ["word"] * 10 + ["a", ".", "2019"]


def pair(linked, target=WORDS, doubt=0.0):
    scores = [[1 if k < linked else doubt for k in range(len(side))] for side in (WORDS, target)]
    return WordAlignment([(k, k) for k in range(linked)], words=(WORDS, target), word_scores=scores)


def warnings_for(alignments, unknown=0.0, threshold=None, pieces=2, is_adapted=False):
    watch = CoverageWatch(threshold)
    reader = SimpleNamespace(
        is_adapted=is_adapted,
        unknown_share=lambda words: unknown,
        piece_count=lambda words: pieces * len(words),
    )
    with warnings.catch_warnings(record=True, action="always") as caught:
        for alignment in alignments:
            watch.see([alignment], reader)
    assert all(warning.category is InputWarning for warning in caught)
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize("target", [WORDS, ["词语"] * 10])
def test_sparse_links_are_warned_of_once(target):
    [message] = warnings_for([pair(7, target)] * 40)
    assert "only 70%" in message and "wordalign adapt" in message


def test_a_translation_with_a_few_bad_or_empty_pairs_is_not():
    empty = WordAlignment(words=(WORDS, []))
    assert not warnings_for([pair(0), *[pair(9)] * 20, *[empty] * 50, pair(0), *[pair(9)] * 20])


def test_a_change_of_language_late_in_a_corpus_is_noticed():
    assert len(warnings_for([pair(10)] * 8200 + [pair(2)] * 1000)) == 1


def test_a_high_threshold_excuses_sparse_links_but_not_unknown_words():
    assert not warnings_for([pair(3)] * 40, threshold=0.9)
    [message] = warnings_for([pair(10)] * 40, unknown=0.65, threshold=0.9)
    assert "does not know 65%" in message and "wordalign adapt" in message


@pytest.mark.parametrize(
    ("doubt", "pieces", "language", "mismatch"),
    [(0.35, 2, True, False), (0.02, 1, False, True), (0.02, 2, True, True), (0.35, 1, True, True)],
)
def test_a_lacking_language_is_told_from_unrelated_pairs(doubt, pieces, language, mismatch):
    [message] = warnings_for([pair(2, doubt=doubt)] * 40, pieces=pieces)
    assert ("barely knows" in message) == ("wordalign adapt" in message) == language
    assert ("translations" in message) == mismatch


@pytest.mark.parametrize("unknown", [0, 1])
def test_an_adapted_model_is_not_told_to_adapt(unknown):
    [message] = warnings_for([pair(2, doubt=0.35)] * 40, unknown, is_adapted=True)
    assert "was adapted" in message and "wordalign adapt" not in message
