import pytest

from spacy_wordalign.nn.encoder.plain_forms import plain_form, without_accents
from spacy_wordalign.nn.encoder.wordpieces import WordTokenizer


@pytest.mark.parametrize(
    ("word", "plain"),
    [
        ("שָׁל֣וֹם", "שלום"),
        ("עַל־", "על"),
        ("כׇּל־הָעָם", "כל־העם"),
        ("كِتَـــابٌ", "كتاب"),
        ("ﻛﺘﺎﺏ", "كتاب"),
        ("ܟܬܵܒ݂ܵܐ", "ܟܬܒܐ"),
        ("за́мок", "замок"),
        ("Ｃａｒ２", "Car2"),
        ("ｶﾞｽ", "ガス"),
        ("ﬁsh", "fish"),
        ("𝐜𝐚𝐫", "car"),
        ("ἡμῶν", "ημών"),
        ("S_chließen", "Schließen"),
        ("Sa&ve", "Save"),
    ],
)
def test_optional_marks_and_typographic_forms_go(word, plain):
    assert plain_form(word) == plain


@pytest.mark.parametrize(
    "word",
    ["καλημέρα", "người", "किताबें", "தமிழ்", "น้ำ", "ខ្មែរ", "йод", "ọ̀rọ̀", "m²", "أ", "\u05b8"],
)
def test_marks_that_spell_a_word_stay(word):
    assert plain_form(word) == word


@pytest.mark.parametrize("word", ["R&D", "max_line_length", "_", "MAX_SIZE"])
def test_only_an_access_keys_sign_goes(word):
    assert plain_form(word) == word


def test_accents_go_only_from_alphabets():
    assert [without_accents(x) for x in ("ọ̀rọ̀", "किताबें")] == ["oro", "किताबें"]


def test_only_a_model_with_the_setting_reads_plain_forms(build):
    released = build("onepass").encoder.tokenizer
    tokenizer = WordTokenizer(released.pretrained, plain_forms=True)
    assert tokenizer.encode(["ｃａｒ", "dŏg"]) == tokenizer.encode(["car", "dog"])
    assert tokenizer.encode(["c_ar"]) == tokenizer.encode(["car"])
    assert tokenizer.encode(["thé", "слово"]) == released.encode(["thé", "слово"])
    assert released.unknown_share(["ｃａｒ", "dŏg"]) == 1


def test_a_lone_start_of_word_piece_is_dropped(build):
    released = build("onepass", "sentencepiece").encoder.tokenizer
    tokenizer = WordTokenizer(released.pretrained, plain_forms=True)
    (car, mark), found = released.encode(["car", "?"]).pieces, tokenizer.encode(["car", "?"]).pieces
    assert (len(mark), found) == (2, (car, mark[1:]))
