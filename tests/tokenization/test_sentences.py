import re
import textwrap

import pytest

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
