from pytest import approx

from spacy_wordalign import WordAlignment
from spacy_wordalign.metrics import AlignmentScores, Breakdown, Calibration, MacroScores

GOLD = WordAlignment([(0, 0), (1, 1)], possible=[(1, 2)])
PREDICTED = WordAlignment([(0, 0, 0.95), (1, 2, 0.55), (2, 2, 0.51), (2, 0, 1.0)])
ONE = WordAlignment([(0, 0)])


def test_micro_scores_pool_the_links():
    scores = AlignmentScores()
    scores.add(PREDICTED, GOLD)
    scores.add(ONE, ONE)
    expected = {"aer": 1 - 5 / 8, "precision": 3 / 5, "recall": 2 / 3, "f1": 12 / 19}
    assert scores.to_dict() == approx(expected)


def test_predicting_nothing_is_right_only_when_there_is_nothing():
    scores = AlignmentScores()
    scores.add(WordAlignment(), WordAlignment())
    assert (scores.aer, scores.f1) == (0, 1)
    scores.add(WordAlignment(), GOLD)
    assert (scores.aer, scores.precision, scores.f1) == (1, 0, 0)


def macro(possible):
    scores = MacroScores(possible)
    scores.add(PREDICTED, GOLD, ["a", "b", "c"], ["a", "B", "x"])
    scores.add(ONE, ONE, ["a"], ["a"])
    return scores.to_dict()


def test_macro_f1_comes_from_the_two_averages():
    pooled, sure = macro(possible=True), macro(possible=False)
    assert (pooled["precision"], pooled["recall"]) == approx((3 / 4, 5 / 6))
    assert (pooled["f1"], pooled["exact_match"]) == approx((15 / 19, 1 / 2))
    assert (sure["precision"], sure["recall"]) == approx((5 / 8, 3 / 4))


def test_identical_links_compare_case():
    scores = macro(possible=True)
    assert scores["identical"]["f1"] == 1
    other = scores["non_identical"]
    assert (other["precision"], other["recall"]) == approx((2 / 3, 3 / 4))


def test_breakdown_asks_for_exactly_the_gold_words():
    gold = WordAlignment([(0, 0), (0, 2), (1, 3)], possible=[(1, 4)])
    breakdown = Breakdown()
    assert breakdown.to_dict()["untranslated"]["accuracy"] is None
    breakdown.add(WordAlignment([(0, 0), (0, 2), (1, 1), (1, 3), (1, 4)]), gold, "abc", "vwxyz")
    assert breakdown.to_dict() == {
        "untranslated": {"words": 2, "correct": 1, "accuracy": 0.5},
        "one_to_many": {"words": 2, "correct": 1, "accuracy": 0.5},
        "non_contiguous": {"words": 1, "correct": 1, "accuracy": 1.0},
    }


def test_calibration_weighs_each_bin_by_its_links():
    calibration = Calibration()
    calibration.add(PREDICTED, GOLD)
    assert calibration.ece == approx((0.06 + 0.95) / 4)
    assert [(x["low"], x["links"]) for x in calibration.to_dict()["bins"]] == [(0.5, 2), (0.9, 2)]
