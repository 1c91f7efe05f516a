import pytest
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_wordalign import pair
from spacy_wordalign.training.scorer import score_alignments

VOCAB = Vocab()


def linked(source, target, links):
    doc = pair(Doc(VOCAB, words=source.split("|")), Doc(VOCAB, words=target.split("|")))
    doc._.alignment = links
    return doc


GOLD = linked("New|York|wins", "NY|gagne", [(0, 0), (1, 0), (2, 1)])


def test_scores_are_micro_fractions():
    scores = score_alignments([Example(linked("New|York|wins", "NY|gagne", [(0, 0)]), GOLD)])
    assert scores == pytest.approx(
        {"align_aer": 0.5, "align_p": 1, "align_r": 1 / 3, "align_f": 0.5}
    )


def test_other_tokens_are_scored_on_the_gold_ones():
    predicted = linked("New York|\n|wins", "NY|ga|gne", [(0, 0), (2, 1), (2, 2)])
    assert score_alignments([Example(predicted, GOLD)])["align_aer"] == 0
    with pytest.raises(ValueError, match="more than tokenisation"):
        score_alignments([Example(linked("New|York|wins", "other", []), GOLD)])


def test_what_cannot_be_scored_is_none_with_a_reason():
    bare = Doc(VOCAB, words=["New", "York", "wins"])
    for example, reason in ((Example(bare, GOLD), "1 of 1"), (Example(bare, bare), "gold")):
        with pytest.warns(UserWarning, match=reason):
            assert set(score_alignments([example]).values()) == {None}
