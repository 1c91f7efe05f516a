import pytest

from spacy_wordalign import WordAlignment
from spacy_wordalign.tasks.lexicon import counts as lexicon
from spacy_wordalign.tasks.lexicon.counts import Lexicon

CORPUS = [
    ("the red car", "la voiture rouge", [(0, 0), (1, 2), (2, 1)]),
    ("the car", "la voiture", [(0, 0), (1, 1)]),
    ("The car", "l' auto", [(0, 0), (1, 1)]),
]


def table(kind, min_count=1, **options):
    with Lexicon(**options) as counts:
        for source, target, links in CORPUS:
            counts.add(source.split(), target.split(), WordAlignment(links))
        return {e[:2]: e[2:5] for e in counts.entries(min_count=min_count) if e.kind == kind}


def test_counts_and_both_probabilities():
    words = table("word")
    assert words["car", "voiture"] == pytest.approx((2, 2 / 3, 1))
    assert words["car", "auto"] == pytest.approx((1, 1 / 3, 1))
    assert ("the", "l'") in table("word", lowercase=True).keys() - words.keys()


def test_rare_pairs_are_left_out_but_still_count():
    assert table("word", min_count=2) == {
        ("car", "voiture"): (2, 2 / 3, 1),
        ("the", "la"): (2, 1, 1),
    }


def test_no_link_leaves_a_phrase():
    assert {pair for pair in table("phrase") if " " in pair[0]} == {
        ("red car", "voiture rouge"),
        ("the red car", "la voiture rouge"),
        ("the car", "la voiture"),
        ("The car", "l' auto"),
    }
    assert ("the red car", "la voiture rouge") not in table("phrase", max_length=2)
    assert not table("phrase", max_length=1)


def test_spilling_to_disk_changes_nothing(monkeypatch):
    expected = table("word"), table("phrase")
    monkeypatch.setattr(lexicon, "_PAIRS_IN_MEMORY", 1)
    assert (table("word"), table("phrase")) == expected


def test_links_must_fit():
    with Lexicon() as counts, pytest.raises(ValueError, match="0-1 is outside"):
        counts.add(["a"], ["b"], WordAlignment([(0, 1)]))
