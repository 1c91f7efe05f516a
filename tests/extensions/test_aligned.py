import gc
import pickle
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_wordalign import pair
from spacy_wordalign.extensions import offsets

VOCAB = Vocab()
LINKS = [(0, 0), (1, 2), (2, 1), (2, 3)]


def aligned(links=LINKS, length=4, target=None):
    doc = pair(Doc(VOCAB, ["abcd"] * length), target or Doc(VOCAB, ["wxyz"] * length))
    doc._.alignment = links
    return doc


def indices(doc):
    return [[other.i for other in token._.aligned] for token in doc]


@pytest.mark.parametrize(
    "restore", [lambda x: x, Doc.copy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_target_token_gives_its_source_tokens(restore):
    doc = restore(aligned())
    assert doc[1]._.aligned[0]._.aligned == [doc[1]]
    assert indices(doc._.target) == [[0], [2], [1], [2]]
    assert doc._.target[1:3]._.aligned == doc[1:3]


def test_a_target_says_why_it_cannot_answer():
    first = aligned()
    target = first._.target
    second = aligned(target=target)
    with pytest.raises(ValueError, match="target of 2 aligned Docs"):
        indices(target)
    second._.target = None
    assert indices(target)[0] == [0]
    del first, second
    gc.collect()
    with pytest.raises(ValueError, match="no longer exists"):
        indices(target)
    gone = weakref.ref(target)
    del target
    gc.collect()
    assert gone() is None


def test_a_doc_that_is_both_answers_as_a_source():
    middle = aligned([(0, 3)])
    first = aligned(target=middle)
    assert indices(first._.target) == [[3], [], [], []]


def test_reading_every_token_does_not_reread_the_docs(monkeypatch):
    doc = aligned([(k, k) for k in range(50)], 50)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    reads, read = [], offsets._offsets
    monkeypatch.setattr(offsets, "_offsets", lambda x: reads.append(x) or read(x))
    assert indices(doc)[-1] == [49] and indices(doc._.target)[-1] == [48]
    assert len(reads) == 2


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5))),
    st.lists(st.tuples(st.booleans(), st.booleans(), st.integers(0, 9), st.integers(0, 9))),
)
def test_single_tokens_follow_any_retokenising(links, steps):
    doc = aligned(links, 6)
    sides = (doc, doc._.target)
    original = offsets.OffsetLinks.attach(doc._.alignment, *sides).to_dict()
    for side, merge, at, asked in steps:
        text = sides[side]
        token = text[at % len(text)]
        with text.retokenize() as retokenizer:
            if merge and token.i:
                retokenizer.merge(text[token.i - 1 : token.i + 1])
            elif len(token) > 1:
                retokenizer.split(token, [token.text[:1], token.text[1:]], [(token, 0)] * 2)
        own = asked % 2
        token = sides[own][asked % len(sides[own])]
        whole = offsets.OffsetLinks.from_dict(original).over(*sides)
        expected = [link[1 - own] for link in whole if link[own] == token.i]
        assert [other.i for other in token._.aligned] == expected
