import sys
import unicodedata
import warnings

import pytest

from spacy_wordalign.errors import InputError, InputWarning
from spacy_wordalign.formats import Record, rawtext
from spacy_wordalign.formats.rawtext import PairTokenizer, Tokenizer
from spacy_wordalign.formats.unspaced import warn_if_unspaced


def test_decomposed_accents_are_cut_like_composed_ones():
    tokenize, text = Tokenizer("en-GB"), "A  café.Then the café-bar, déjà vu."
    decomposed = tokenize(unicodedata.normalize("NFD", text))
    assert decomposed == tuple(unicodedata.normalize("NFD", word) for word in tokenize(text))
    assert decomposed[:3] == ("A", "cafe\u0301", ".")


def test_token_lists_are_left_alone():
    record = Record.from_text("don't go.", "don't go.", target_tokenized=True)
    record = PairTokenizer("en", "en")(record)
    assert (record.source, record.target) == (("do", "n't", "go", "."), ("don't", "go."))


def test_the_vocabulary_stays_bounded(monkeypatch):
    monkeypatch.setattr(rawtext, "MAX_NEW_WORDS", 300)
    tokenize = Tokenizer("xx")
    start = len(tokenize._tokenizer.vocab.strings)
    for number in range(600):
        assert tokenize(f"word{number}x!") == (f"word{number}x", "!")
    assert len(tokenize._tokenizer.vocab.strings) < start + 320


def test_a_missing_tokenizer_or_language_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "jieba", None)
    with pytest.raises(InputError, match="pip install jieba"):
        Tokenizer("zh")
    with pytest.raises(InputError, match="no language 'klingon'"):
        Tokenizer("klingon")


@pytest.mark.parametrize(
    ("text", "lang"), [("我喜欢猫", "zh"), ("私は猫が好きです", "ja"), ("ฉันชอบแมวมากๆเลย", "th")]
)
def test_an_unspaced_sentence_is_warned_of_once(text, lang):
    with pytest.warns(InputWarning, match=f"--target-lang {lang}") as caught:
        list(warn_if_unspaced([Record.from_text("I like cats", text)] * 2, {"source", "target"}))
    assert len(caught) == 1


def test_segmented_text_is_not_warned_of():
    with warnings.catch_warnings(record=True, action="always") as caught:
        list(
            warn_if_unspaced([Record.from_text("中华人民共和国 成立", "猫")], {"source", "target"})
        )
    assert not caught
