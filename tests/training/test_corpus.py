from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Corpus

from spacy_wordalign import pair
from spacy_wordalign.training.corpus import create_corpus

STORED = Path(__file__).parents[1] / "stored"
NLP = spacy.blank("en")


def test_version_1_jsonl_gives_gold_to_the_reference_only():
    first, empty = create_corpus(STORED / "pairs-v1.jsonl")(NLP)
    assert first.reference._.alignment.to_pharaoh() == "0-0 1p1 1-2 2-3 3-4"
    assert first.predicted._.alignment is None
    assert [t.text for t in first.predicted._.target] == ["Elle", "a", "visité", "New", "York"]
    assert (len(empty.predicted._.target), len(empty.reference._.alignment)) == (0, 0)


def test_a_docbin_keeps_its_other_annotations():
    (example,) = create_corpus(STORED / "pairs-v1.spacy", limit=1)(NLP)
    assert example.reference._.target.ents and not example.predicted._.target.ents


def test_spacys_own_reader_keeps_the_target_unless_it_splits_sentences(tmp_path):
    doc = pair(Doc(NLP.vocab, words=["Hi", "Bye"], sent_starts=[True, True]), NLP("Salut"))
    doc._.alignment = [(0, 0)]
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "gold.spacy")
    (whole,) = Corpus(tmp_path)(NLP)
    assert whole.reference._.target.text == "Salut" and whole.predicted._.target is None
    for options in ({"gold_preproc": True}, {"max_length": 2}):
        assert [eg.reference._.target for eg in Corpus(tmp_path, **options)(NLP)] == [None, None]


def test_gold_tokens_are_not_tokenised_again(tmp_path):
    (tmp_path / "gold.tsv").write_text("I don't\tje ne\t0-0 1-1\n\n")
    (example,) = create_corpus(tmp_path / "gold.tsv")(NLP)
    assert [token.text for token in example.predicted] == ["I", "don't"]


def test_missing_gold_is_named(tmp_path):
    (tmp_path / "pairs.txt").write_text("a ||| b\n")
    with pytest.raises(ValueError, match=r"pairs.txt.*1: no gold links"):
        list(create_corpus(tmp_path / "pairs.txt")(NLP))
    DocBin(docs=[NLP("a")]).to_disk(tmp_path / "plain.spacy")
    with pytest.raises(ValueError, match="Doc 1.*store_user_data"):
        list(create_corpus(tmp_path)(NLP))
    with pytest.raises(ValueError, match="paths.train"):
        list(create_corpus(None)(NLP))
