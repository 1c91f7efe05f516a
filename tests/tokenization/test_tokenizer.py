import pickle
import sys
import unicodedata
import warnings

import pytest
import spacy

from spacy_wordalign.errors import InputError, InputWarning
from spacy_wordalign.tokenization import Tokenizer, language_of, sentence_offsets, tokenizer
from spacy_wordalign.tokenization.pipeline import blank


@pytest.fixture(scope="module")
def english():
    return Tokenizer("en-GB")


@pytest.fixture
def plain_install(monkeypatch):
    for package in ("jieba", "sudachipy", "pythainlp", "pyvi", "natto"):
        monkeypatch.setitem(sys.modules, package, None)


def test_a_tag_names_its_language():
    tags = {"pt-BR": "pt", "es_MX": "es", "khm": "km", "gl": "gl", "zho-CN": "zh", "cmn": "zh"}
    tags |= {"EN": "en", "en_US.UTF-8": "en", "tl": "tl", "fil": "tl", "no": "nb", "arb": "ar"}
    tags |= {"xx": "xx", "und": "und", "iw": "he", "ckb-Arab": "ckb", "kmr": "kmr"}
    assert {tag: language_of(tag) for tag in tags} == tags


@pytest.mark.parametrize("tag", ["klingon", "jp", "", "punctuation", "../en"])
def test_what_is_no_tag_is_refused(tag):
    with pytest.raises(InputError, match="no language"):
        Tokenizer(tag)


@pytest.mark.parametrize(
    ("tag", "words", "reason"),
    [
        ("th", "ฉัน ชอบ แมว", "pythainlp"),
        ("jpn", "私 は 猫 が 好き です 。", "sudachipy"),
        ("zh-CN", "我们 喜欢 音乐 。", "jieba"),
        ("khm", "ខ្ញុំ ស្រឡាញ់ ឆ្មា", "no tokenizer for 'km'"),
    ],
)
def test_icu_stands_in_and_says_so_once(plain_install, tag, words, reason):
    with pytest.warns(InputWarning, match=f"{reason}.*ICU") as caught:
        tokenize = pickle.loads(pickle.dumps(Tokenizer(tag)))
        assert tokenize(words.replace(" ", "")) == tuple(words.split())
        assert pickle.loads(pickle.dumps(tokenize.doc("a"))).lang_ == language_of(tag)
    assert len(caught) == 1


@pytest.mark.parametrize("text", ["", " \n", " 😀 a  b\tc \n d ", "ក\u200bខ \u200b a\u00a0b\u200b"])
def test_a_doc_keeps_its_text(text):
    tokenize = Tokenizer("km", quiet=True)
    assert tokenize.doc(text).text == text
    assert list(tokenize(text)) == text.replace("\u200b", " ").split()


def test_plain_zh_gives_characters_as_in_spacy_and_a_longer_tag_gives_words(plain_install):
    assert Tokenizer.like_spacy("zh")("我们喜欢") == tuple("我们喜欢")
    with warnings.catch_warnings(action="ignore"):
        assert Tokenizer.like_spacy("zh-Hans")("我们喜欢") == ("我们", "喜欢")


def test_a_pipeline_lends_its_own_tokenizer():
    nlp = spacy.blank("xx")
    nlp.tokenizer.add_special_case("gimme", [{"ORTH": "gim"}, {"ORTH": "me"}])
    tokenize = Tokenizer.like_spacy(None, nlp)
    assert tokenize.doc("gimme").vocab is nlp.vocab
    assert pickle.loads(pickle.dumps(tokenize))("gimme") == ("gim", "me")


def test_decomposed_accents_are_cut_like_composed_ones(english):
    text = "A  café.Then the café-bar, déjà vu."
    decomposed = english(unicodedata.normalize("NFD", text))
    assert decomposed == tuple(unicodedata.normalize("NFD", word) for word in english(text))
    assert decomposed[:3] == ("A", "cafe\u0301", ".")


@pytest.mark.parametrize("mark", ["!", "(", "'s", "😀", "$", "a:", "?!\u0301"])
def test_spacy_never_gets_a_long_run_of_marks(mark):
    nlp, lengths = spacy.blank("xx"), []
    search = nlp.tokenizer.suffix_search
    nlp.tokenizer.suffix_search = lambda text: lengths.append(len(text)) or search(text)
    text = f"Stop{mark * 2000} now."
    assert Tokenizer.like_spacy(None, nlp).doc(text).text == text
    assert max(lengths) < 200


def test_long_runs_keep_spacys_tokens(english):
    assert english("Stop" + "!" * 8000 + " now") == ("Stop", *"!" * 8000, "now")
    for word in ("x" * 3000, "https://example.org/" + "a=b&" * 200 + "end"):
        assert english(f"See {word} now") == ("See", word, "now")


def test_the_vocabulary_stays_bounded(monkeypatch):
    monkeypatch.setattr(tokenizer, "MAX_NEW_WORDS", 300)
    tokenize = Tokenizer("xx")
    start = len(tokenize.vocab.strings)
    for number in range(600):
        assert tokenize(f"word{number}x!") == (f"word{number}x", "!")
    assert len(tokenize.vocab.strings) < start + 320


def test_sentences():
    text = " Mr. Smith left.  He came\nback. 好。好"
    found = [text[a:b] for a, b in sentence_offsets(text, "en-US")]
    assert found == ["Mr. Smith left.", "He came", "back.", "好。", "好"]


@pytest.mark.filterwarnings("ignore:.*ICU")
@pytest.mark.parametrize(("tag", "words"), [("khm", "ខ្ញុំ ស្រឡាញ់ ឆ្មា"), ("zh", "我们 喜欢 音乐")])
def test_a_blank_pipeline_for_any_tag_can_be_saved(plain_install, tmp_path, tag, words):
    blank(tag).to_disk(tmp_path)
    nlp = pickle.loads(pickle.dumps(spacy.load(tmp_path)))
    doc = nlp(words.replace(" ", ""))
    assert [token.text for token in doc] == words.split() and doc.vocab is nlp.vocab


def test_japanese_goes_to_sudachi_in_parts_that_it_accepts():
    nlp = spacy.blank("ja", config={"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}})
    sizes, cut = [], nlp.tokenizer
    nlp.tokenizer = lambda text: sizes.append(len(text.encode())) or cut(text)
    assert Tokenizer.like_spacy(None, nlp)("猫 が " * 9000) == ("猫", "が") * 9000
    assert max(sizes) <= 49_149
