import pytest
import torch

from spacy_wordalign.nn.instant import words
from spacy_wordalign.nn.runner import align

TEXTS = [
    (["a", "crimson", "car"], ["une", "bagnole", "rouge", "."]),
    (["tea"], ["du", "thé"]),
    (["The", "dog", "sleeps", "in", "the", "garden"], ["Le", "chien", "dort"]),
]


def scores(model, texts):
    return [link.score for links in align(model, texts, 0.0) for link in links]


def test_a_full_cache_changes_no_score(build, monkeypatch):
    expected = scores(build("instant"), TEXTS)
    monkeypatch.setattr(words, "_CACHED_WORDS", 12)
    model = build("instant")
    for _ in range(2):
        found = [score for pair in TEXTS for score in scores(model, [pair])]
        assert found == pytest.approx(expected, abs=1e-5)
        assert 0 < len(model.words._slots) <= 12
    assert scores(model, TEXTS) == pytest.approx(expected, abs=1e-5)


def test_cached_vectors_follow_new_weights(build):
    model, fresh = build("instant"), build("instant")
    before = scores(model, TEXTS)
    change = {"words.centre": torch.randn_like(model.words.centre)}
    for each in (model, fresh):
        each.load_state_dict(change, strict=False)
    assert scores(model, TEXTS) == pytest.approx(scores(fresh, TEXTS))
    assert scores(model, TEXTS) != pytest.approx(before)
