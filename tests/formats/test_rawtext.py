import warnings

import pytest

from spacy_wordalign.errors import InputWarning
from spacy_wordalign.formats import Record
from spacy_wordalign.formats.rawtext import PairTokenizer
from spacy_wordalign.formats.unspaced import warn_if_unspaced


def test_token_lists_are_left_alone():
    record = Record.from_text("don't go.", "don't go.", target_tokenized=True)
    record = PairTokenizer("en", "en")(record)
    assert (record.source, record.target) == (("do", "n't", "go", "."), ("don't", "go."))


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("我喜欢猫", "zh"),
        ("私は猫が好きです", "ja"),
        ("ฉันชอบแมวมากๆเลย", "th"),
        ("ខ្ញុំស្រឡាញ់ឆ្មា", "km"),
    ],
)
def test_an_unspaced_sentence_is_warned_of_once(text, lang):
    with pytest.warns(InputWarning, match=f"--target-lang {lang}") as caught:
        list(warn_if_unspaced([Record.from_text("I like cats", text)] * 2, {"source", "target"}))
    assert len(caught) == 1


def test_a_sentence_of_no_break_spaces_is_warned_of_but_a_number_is_not():
    record = Record.from_text("1\u00a0000\u00a0000", "un\u00a0chat\u00a0noir")
    with pytest.warns(InputWarning, match="no-break.*--target-lang") as caught:
        list(warn_if_unspaced([record] * 2, {"source", "target"}))
    assert len(caught) == 1


def test_segmented_text_is_not_warned_of():
    with warnings.catch_warnings(record=True, action="always") as caught:
        list(
            warn_if_unspaced([Record.from_text("中华人民共和国 成立", "猫")], {"source", "target"})
        )
    assert not caught


@pytest.mark.parametrize(
    ("fields", "lang", "count"),
    [
        ({"target_tokenized": True}, None, 0),
        ({"target_tokenized": True}, "en", 0),
        ({"target_tokenized": True, "target_lang": "zh-Hans"}, None, 0),
        ({"raw": True, "target_lang": "zh-CN"}, None, 0),
        ({}, "und", 0),
        ({}, "en", 1),
        ({"target_lang": "zh"}, None, 1),  # the text of such a row is still split on blanks
    ],
)
def test_only_text_that_was_cut_at_spaces_is_warned_of(fields, lang, count, recwarn):
    record = PairTokenizer(None, lang)(Record.from_text("baffling", "莫名其妙", **fields))
    assert record.target == ("莫名其妙",)
    list(warn_if_unspaced([record], {"source", "target"}))
    assert sum("is one token" in str(x.message) for x in recwarn) == count


@pytest.mark.parametrize(("joint", "count"), [("·", 0), ("・", 0), ("", 1)])
def test_a_foreign_name_with_dots_is_no_uncut_phrase(joint, count, recwarn):
    name = joint.join(["亚历山大", "谢尔盖耶维奇", "普希金"])
    list(warn_if_unspaced([Record.from_text("Pushkin wrote", f"{name} 写道")], {"target"}))
    assert len(recwarn) == count


def test_a_raw_record_is_tokenised_by_the_languages_that_its_file_declares():
    record = Record.from_text("don't.", "a, b", source_lang="en-GB", target_lang="x-y", raw=True)
    record = PairTokenizer(None, None)(record)
    assert (record.source, record.target) == (("do", "n't", "."), ("a", ",", "b"))
    assert record.source_lang == "en-GB"
