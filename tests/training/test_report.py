from spacy_wordalign.training.report import compare
from spacy_wordalign.training.scorer import SCORE_KEYS


def test_a_test_score_that_got_worse_is_pointed_out():
    low, high = (dict.fromkeys(SCORE_KEYS, value) for value in (0.1, 0.2))
    assert "AER rose" in compare("test", low, high, [], set())
    assert "AER rose" not in compare("test", high, low, [], set())
