import pytest
import spacy

from spacy_wordalign.tokenization.markup import TAG, tag_name
from spacy_wordalign.tokenization.scripts import UNSPACED, language_to_cut
from spacy_wordalign.tokenization.text import TokenizedText

WORDS = ["😀", "red", "car", "."]


def test_a_doc_a_file_and_a_list_of_words_give_the_same_text():
    expected = TokenizedText("😀 red car.", [(0, 1), (2, 5), (6, 9), (9, 10)], "en")
    assert TokenizedText.from_doc(spacy.blank("en")(expected.text)) == expected
    assert TokenizedText.from_words(WORDS, expected.text, "en") == expected
    assert TokenizedText.joined(WORDS, expected.spaces, "en") == expected
    assert TokenizedText.from_words(WORDS, None).text == "😀 red car ."
    with pytest.raises(ValueError, match="'red' is not in the text"):
        TokenizedText.from_words(WORDS, "red 😀 car.")


def test_characters_to_tokens_and_back():
    text = TokenizedText.from_words(WORDS, "😀  red car.")
    assert text.run(4, 8) == range(1, 3) and text.offsets_of(range(1, 3)) == (3, 10)
    assert text.text_of(range(1, 3)) == "red car" and text.trimmed(1, 7) == (3, 6)
    assert not text.run(1, 3) and not text.run(4, 4) and text.text_of(range(0)) == ""
    assert [text.gap_before(k) for k in range(5)] == [None, 2, 1, 0, None]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("<B>a</b ><br/>", ["b", "b", "br"]),
        ("""<a title="1 > 0" href=/x/y hidden lang='en'>""", ["a"]),
        (r"<a href=\"x y\">", ["a"]),
        ("<xliff:g><1></1><शीर्षक>", ["xliff:g", "1", "1", "शीर्षक"]),
        ("a < b > c, <3 you>, <ann@example.org>, <https://example.org>, <\u0338b>", []),
    ],
)
def test_what_is_a_tag(text, names):
    assert [tag_name(tag) for tag in TAG.finditer(text)] == names


def test_scripts_without_spaces():
    tags = {"𠮷野": "zh", "好きです": "ja", "ｺｰﾋｰ": "ja", "แมว": "th", "ແມວ": "lo", "ឆ្មា": "km"}
    tags |= {"ကြောင်": "my", "བོད་སྐད": "und", "ᨠᩣ": "und"}
    assert all(map(UNSPACED.match, "".join(tags)))
    assert {word: language_to_cut(word) for word in tags} == tags
    assert not UNSPACED.search("cat 고양이 बिल्ली 𞤀𞤣 ๑๒ 😀")
