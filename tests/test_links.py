import pickle

import numpy
import pytest

from spacy_wordalign import Link, WordAlignment


def test_links_are_sorted_and_unique():
    links = WordAlignment([(2, 0), (0, 1, 0.25), [0, 1, 0.5], numpy.array([0, 0])])
    assert list(links) == [Link(0, 0, 1.0), Link(0, 1, 0.5), Link(2, 0, 1.0)]
    assert type(links[0].source) is int
    assert (0, 1) in links and Link(0, 1, 0.5) in links and (1, 1) not in links


def test_sure_and_possible_links_stay_apart():
    links = WordAlignment([(0, 0)], possible=[(0, 0), (1, 1)])
    assert (links.sure, links.possible) == ({(0, 0)}, {(1, 1)})
    assert links.pairs == {(0, 0), (1, 1)}
    assert links.to_pharaoh() == "0-0 1p1"
    assert WordAlignment(links) == links != WordAlignment([(0, 0), (1, 1)])


def test_it_is_an_immutable_value():
    links = WordAlignment([(0, 0)], source_length=2)
    assert {pickle.loads(pickle.dumps(links)), links} == {links}
    with pytest.raises(AttributeError):
        links.pairs = frozenset()


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ((0, -1), "negative"),
        ((0, 1.5), "whole numbers"),
        ("0-1", "whole numbers"),
        (3, "whole numbers"),
        ((0, 0, 0, 0), "whole numbers"),
        ((0, 0, 2.0), "from 0 to 1"),
        ((0, 0, float("nan")), "from 0 to 1"),
        ((2, 0), "the source has 2 tokens"),
    ],
)
def test_bad_links_are_named(link, message):
    with pytest.raises(ValueError, match=message):
        WordAlignment([link], source_length=2)


def test_unaligned_words_and_the_pair_score():
    links = WordAlignment([(0, 0, 0.5), (0, 1, 1.0)], source_length=2, target_length=3)
    assert (links.unaligned_source, links.unaligned_target) == ((1,), (2,))
    assert links.score == pytest.approx((1.0 + 0.5 + 1.0) / 5)
    assert WordAlignment([(0, 0)], words=(["a", "\n"], ["b"])).score == 1.0
    assert WordAlignment([(0, 0)], score=0.25).with_words("ab", "c").score == 0.25
    assert WordAlignment().score == 0.0


def test_phrases_are_the_connected_groups():
    links = WordAlignment([(0, 0), (1, 1), (1, 3), (2, 2), (3, 3)])
    assert links.phrases() == [((0,), (0,)), ((1, 3), (1, 3)), ((2,), (2,))]


def test_a_notebook_draws_it_when_the_words_are_known():
    links = WordAlignment([(0, 0)])
    assert links._repr_html_() is None
    assert "voiture" in links.with_words(["car"], ["voiture"])._repr_html_()


def test_the_trusted_constructor_gives_the_same_value():
    links, words = [(0, 1, 0.5), (0, 2, 0.75), (2, 0, 1.0)], (["a", " ", "b"], ["x", "y", "z"])
    fast, checked = WordAlignment.from_sorted(links, words), WordAlignment(links, words=words)
    assert fast == checked and hash(fast) == hash(checked) and fast.words == checked.words
    assert (fast.score, fast.to_pharaoh(), fast.unaligned_source) == (0.8, "0-1 0-2 2-0", (1,))
    assert fast[1].target == 2 and (2, 0) in fast and fast.sure == {(0, 1), (0, 2), (2, 0)}


def test_a_word_scores_its_best_link_where_no_model_scored_it():
    links = WordAlignment([(0, 0, 0.5), (0, 1, 0.75)], source_length=2, target_length=3)
    assert (links.source_scores, links.target_scores) == ((0.75, 0), (0.5, 0.75, 0))
    assert (links.source_coverage, links.word_scores) == (0.375, None)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["a", "car", "."], (1 + 3 * 0.25) / 4),
        (["l'", "\n", "42"], (2 + 2 * 0.5) / 4),
        (["?", " ", "!"], 0.75),
    ],
)
def test_coverage_weighs_words_by_length_and_leaves_out_punctuation(words, expected):
    links = WordAlignment(words=(words, []), word_scores=([1, 0.25, 0.5], []))
    for same in (links, WordAlignment(links, words=(words, []))):
        assert (same.source_coverage, same.target_coverage) == (expected, 0)


def test_word_scores_must_fit_the_words():
    with pytest.raises(ValueError, match="target has 1 tokens, but 2 scores"):
        WordAlignment(words=(["a"], ["b"]), word_scores=([1], [1, 1]))
    with pytest.raises(ValueError, match="out of range"):
        WordAlignment([(1, 0)], word_scores=([1], [1]))
