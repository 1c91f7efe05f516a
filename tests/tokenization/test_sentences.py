import re
import textwrap

import pytest

from spacy_wordalign.tokenization import sentence_offsets
from spacy_wordalign.tokenization.sentences import (
    has_sentence_a_line,
    starts_among_tokens,
    starts_in_text,
)

SENTENCES = [
    "The old ferry left the harbour long before Mr. Gray had finished his breakfast.",
    "Nobody on the island was surprised.",
    "He had missed it every Monday for eleven years, and every Monday he blamed the clock.",
]
PROSE = " ".join(SENTENCES * 2)
WRAPPED = "Chapter One\n" + textwrap.fill(PROSE, 60)


def first_words(text, tag="en", **options):
    words = [match.span() for match in re.finditer(r"\S+", text)]
    return [text[slice(*words[k])] for k in starts_in_text(text, words, tag, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rains . We stay ! Why ?", "It We Why"),
        ("it rains . we stay in the u.s. today .", "it we"),
        ("Dr. Who came . Mr . Lee left .", "Dr. Mr"),
        ('He said : " Go . " She went . " Why ? " he asked . Nobody knew .', 'He She " Nobody'),
        ("« Viens . » Il vint . „ Nein . “ Gut .", "« Il „ Gut"),
        ("下雨 了 。 「 好 。 」 走 吧", "下雨 「 走"),
        ("बारिश है । हम रुके ። ሰላም", "बारिश हम ሰላም"),
        ("Title \n One long \n line . \n\n next", "Title One next"),
        ("Jött . 2016. szeptember 14-én ment .", "Jött 2016."),
        ("It rains. We stay.", "It We"),
    ],
)
def test_sentences_among_tokens(text, expected):
    tokens = text.split(" ")
    assert [tokens[k] for k in starts_among_tokens(tokens)] == expected.split()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_wrapped_lines_end_no_sentence_but_a_heading_does(end):
    assert first_words(WRAPPED.replace("\n", end)) == ["Chapter", *["The", "Nobody", "He"] * 2]


def test_lines_are_kept_whole():
    assert first_words("One. Two.\n\nthree\n", lines=True) == ["One.", "three"]


def test_a_space_may_end_a_thai_sentence():
    assert first_words("ฝนตก เราอยู่บ้าน", "th") == ["ฝนตก", "เราอยู่บ้าน"]
    assert first_words("They say ฝนตก when it rains.") == ["They"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n".join(SENTENCES * 2), True),
        ("Open\nSave as\nClose the window\nQuit", True),
        (WRAPPED, False),
        (PROSE, False),
        ("\n".join([" ".join(SENTENCES)] * 3), False),
        ("\n\n".join(SENTENCES * 2), False),
        ("", False),
    ],
)
def test_the_shape_of_a_file(text, expected):
    assert has_sentence_a_line(text, "en") is expected


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("width", [30, 50, 72])
def test_wrapped_text_among_many_short_lines(gap, width):
    talk = ["Chapter One", *['"Tea?"', '"Yes, please."'] * 9]
    text = gap.join([*talk, textwrap.fill(SENTENCES[2], width), *talk])
    firsts = [line.split()[0] for line in talk]
    assert first_words(text) == [*firsts, "He", *firsts]


@pytest.mark.parametrize(
    "lines",
    [
        ["Open the settings of this page", "Close all of the other windows", "Print the last page"],
        ["the ferry left the harbour at six", "nobody was surprised", SENTENCES[2].lower()[:-1]]
        * 3,
        [
            *SENTENCES * 2,
            "The ferry left the old harbour at six that day and it was never late;",
            "so",
        ],
    ],
    ids=["labels", "a transcript", "one unfinished line"],
)
def test_unfinished_lines_are_not_always_wrapped(lines):
    assert len(first_words("\n".join(lines))) == len(lines)


@pytest.mark.parametrize(
    "sentences",
    [
        ["他打开了门。", "“你要去哪里？”", "她没有回答。", "“我要回家。”", "“‘家’在哪里？”"],
        ["彼は来た。", "「どこへ行く？」", "『家へ。』", "（笑った。）", "終わり。"],
        ["他打开了门。", '"你好。', '请进。"', '"谢谢。"', "她笑了。"],
        ["„Danke.“", "Er ging."],
    ],
)
def test_an_opening_mark_starts_its_sentence(sentences):
    text = "".join(sentences)
    assert [text[a:b] for a, b in sentence_offsets(text, "und")] == sentences


def test_a_word_that_ends_like_an_abbreviation_ends_its_sentence():
    text = "Er kam um acht Uhr. Frau Dr. Lang stand an der Tür. Sie lachte."
    assert first_words(text, "de") == ["Er", "Frau", "Sie"]
