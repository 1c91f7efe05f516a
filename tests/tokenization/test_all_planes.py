"""Every tokenizer and sentence cutter counts code points, in text from any plane of Unicode."""

import warnings
from functools import cache
from itertools import chain

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from spacy_wordalign.formats.documents.text import DocumentText
from spacy_wordalign.tasks.markup.split_text import split_text
from spacy_wordalign.tasks.sentences.records import Document
from spacy_wordalign.tokenization import Tokenizer, sentence_offsets
from spacy_wordalign.tokenization.pipeline import blank
from spacy_wordalign.tokenization.sentences import starts_among_tokens, starts_in_doc
from spacy_wordalign.tokenization.text import TokenizedText

seeded = settings(
    max_examples=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

PLANES = [
    st.characters(codec="utf-8", min_codepoint=plane << 16, max_codepoint=(plane << 16) + 0xFFFF)
    for plane in range(17)
]
JOINERS = ["\u200d", "\u200c", "\u200b", "\u2060", "\ufe0f", "\U000e0100", "🏽"]
WORDS = [
    "👩\u200d👩\u200d👧",
    "🇫🇷",
    "𠮷野家",
    "𞤀𞤣𞤤𞤢𞤥",
    "𝑥",
    "e\u0301",
    "\U0001d160",
    "ฉันชอบแมว",
    "car",
]
PARTS = st.one_of(
    st.one_of(PLANES).map(str),
    st.characters(categories=["M"]),
    st.sampled_from(JOINERS),
    st.sampled_from(WORDS),
    st.sampled_from([" ", "  ", "\n", ". We ", "? ", "。", "'", "-"]),
)
TEXTS = st.lists(PARTS, max_size=20).map("".join)
EVERYTHING = " ".join([*WORDS, "a. We", *JOINERS, "".join(WORDS), "End."])


@cache
def tokenizer(tag):
    return Tokenizer(tag, quiet=True)


@cache
def built(make, tag):
    with warnings.catch_warnings(action="ignore"):
        return make(tag)


def of_doc(doc, text):
    assert doc.text == text
    return [(token.idx, token.idx + len(token)) for token in doc]


def sentences(tokens, starts):
    assert starts[0] == 0
    return [tokens.offsets_of(range(a, b)) for a, b in zip(starts, [*starts[1:], len(tokens)])]  # noqa: B905


def in_a_document(text, lines):
    document = Document.of(DocumentText(text, plain=True), None, tokenizer("und"), lines)
    return sentences(document.tokens, document.starts)


def in_a_doc(text):
    doc = tokenizer("en").doc(text)
    return sentences(TokenizedText.from_doc(doc), starts_in_doc(doc))


def among_tokens(text):
    tokens = TokenizedText(text, tokenizer("und").offsets(text))
    return sentences(tokens, starts_among_tokens(tokens.words))


# A language whose own tokenizer is not installed gets ICU's.
TAGS = ["und", "km", "en", "xx", "zh", "ja", "th", "ko", "vi"]
CUTTERS = {
    **{f"words-{x}": lambda text, x=x: tokenizer(x).offsets(text) for x in TAGS},
    **{f"doc-{x}": lambda text, x=x: of_doc(tokenizer(x).doc(text), text) for x in TAGS},
    "characters": lambda text: built(Tokenizer.like_spacy, "zh").offsets(text),
    "pipeline-en": lambda text: of_doc(built(blank, "en")(text), text),
    "pipeline-km": lambda text: of_doc(built(blank, "km")(text), text),
    "markup-en": lambda text: split_text(text, tokenizer("en")).offsets,
    "markup-und": lambda text: split_text(text, tokenizer("und")).offsets,
    "sentences": lambda text: sentence_offsets(text, "en"),
    "sentences-raw": lambda text: in_a_document(text, lines=False),
    "sentences-lines": lambda text: in_a_document(text, lines=True),
    "sentences-doc": in_a_doc,
    "sentences-tokens": among_tokens,
}


def visible(text):
    return "".join(text.replace("\u200b", "").replace("\ufeff", "").split())


@pytest.mark.parametrize("name", CUTTERS)
@seeded
@given(text=TEXTS)
@example(text=EVERYTHING)
def test_pieces_are_slices_in_order_and_an_emoji_moves_no_later_boundary(name, text):
    cut, text = CUTTERS[name], f"Go {text}"
    pieces = cut(text)
    edges = list(chain(*pieces))
    assert edges == sorted(edges) and edges[0] == 0 and edges[-1] <= len(text)
    assert all(start < end for start, end in pieces)
    assert visible("".join(text[start:end] for start, end in pieces)) == visible(text)
    assert [edge - 2 for edge in chain(*cut(f"😀 {text}")) if edge > 2] == edges[1:]


def test_words_and_sentences_after_an_emoji():
    text = "I love 😀 the red car. We met 𠮷田 there."
    assert " ".join(tokenizer("und")(text)).startswith("I love 😀 the red car . We met 𠮷")
    found = [text[start:end] for start, end in sentence_offsets(text, "en")]
    assert found == ["I love 😀 the red car.", "We met 𠮷田 there."]


def test_icu_takes_half_an_emoji():
    assert tokenizer("und")("a \ud83d red car") == ("a", "\ud83d", "red", "car")
