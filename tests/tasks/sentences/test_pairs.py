import random

import pytest
import spacy
from spacy.tokens import Doc

from spacy_wordalign import pair
from spacy_wordalign.tasks.sentences import sentence_pairs


def linked(source, target, lang="en"):
    """An aligned Doc in which each word is linked to its first copy."""
    doc = pair(*(x if isinstance(x, Doc) else spacy.blank(lang)(x) for x in (source, target)))
    places = {token.lower_: token.i for token in reversed(doc._.target) if token.is_alpha}
    doc._.alignment = [(token.i, places[token.lower_]) for token in doc if token.lower_ in places]
    return doc


def texts(doc):
    return [tuple(x and x.text.strip() for x in found[:2]) for found in sentence_pairs(doc)]


def test_merged_moved_missing_and_added_sentences():
    doc = linked(
        "Ann sang loudly. Bob ran home. Cats eat fish. Dogs dig very deep holes. Eve left early.",
        "Eve left early. Nobody ever knew why not. Ann sang loudly, Bob ran home. Cats eat fish.",
    )
    assert texts(doc) == [
        ("Ann sang loudly. Bob ran home.", "Ann sang loudly, Bob ran home."),
        ("Cats eat fish.", "Cats eat fish."),
        ("Dogs dig very deep holes.", None),
        ("Eve left early.", "Eve left early."),
        (None, "Nobody ever knew why not."),
    ]
    assert [found.score for found in sentence_pairs(doc)] == [0.75, 0.75, 0, 0.75, 0]
    assert not doc.has_annotation("SENT_START")


def test_order_pairs_short_sentences_without_links_but_not_long_ones():
    doc = linked(
        "Ann sang loudly. Yes. Bob ran home. This one has been left out entirely. Cats eat fish.",
        "Ann sang loudly. Oui. Bob ran home. Voici une phrase sans aucun rapport. Cats eat fish.",
    )
    assert texts(doc)[1] == ("Yes.", "Oui.")
    assert [None in found for found in texts(doc)] == [False] * 3 + [True] * 2 + [False]


def test_one_stray_link_joins_nothing():
    text = "Ann sang loudly all night long. Bob ran home through cold rain."
    doc = linked(text, text)
    doc._.alignment = [*doc._.alignment, (1, 9)]
    assert len(texts(doc)) == 2


def test_a_docs_own_boundaries_are_kept():
    vocab = spacy.blank("en").vocab
    words, starts = ["A", ".", "B", "c", "d", "e"], [True, False, False, True, False, False]
    doc = linked(*(Doc(vocab, words, sent_starts=list(starts)) for _ in range(2)))
    assert texts(doc) == [("A . B", "A . B"), ("c d e", "c d e")]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [("", "", []), ("Hi.", "", [("Hi.", None)]), ("\n\nHi.\n\n", "Hi.", [("Hi.", "Hi.")])],
)
def test_empty_and_blank_text(source, target, expected):
    assert texts(linked(source, target)) == expected


def test_whatever_the_links_every_token_is_in_one_pair(aligned):
    rng = random.Random(0)
    for _ in range(150):
        sides = [rng.choices(["A", "b", "cd", "!", "\n"], k=rng.randint(1, 40)) for _ in range(2)]
        links = [[rng.randrange(len(side)) for side in sides] for _ in range(rng.randrange(30))]
        found = sentence_pairs(aligned(*sides, links))
        rows, columns = ([token.i for x in found for token in x[k] or ()] for k in (0, 1))
        assert rows == list(range(len(sides[0])))
        assert sorted(columns) == list(range(len(sides[1])))


def test_an_unaligned_doc_is_refused():
    with pytest.raises(ValueError, match="not aligned"):
        sentence_pairs(pair(spacy.blank("en")("Hi."), "Salut."))


def numbered(count):
    """Sentences that share no word."""
    return [
        " ".join(f"{x}{chr(97 + k // 26)}{chr(97 + k % 26)}" for x in "Abcdefg") + "."
        for k in range(count)
    ]


@pytest.mark.parametrize("swap", [False, True])
def test_any_number_of_sentences_may_face_one(swap):
    first, *rest, last = numbered(22)
    sides = " ".join(rest), " ".join(rest).replace(".", "").lower().capitalize() + "."
    sides = sides[::-1] if swap else sides
    doc = linked(*(f"{first} {side} {last}" for side in sides))
    assert texts(doc) == [(first, first), sides, (last, last)]


def test_links_are_followed_however_far_a_sentence_has_moved():
    source = numbered(300)
    target = [source[250], *source[100:250], *source[251:], *source[:100]]
    assert texts(linked(" ".join(source), " ".join(target))) == [(x, x) for x in source]


def test_a_free_translation_with_one_link_is_paired():
    first, last = numbered(2)
    free = "It was raining cats and dogs in Paris.", "Il tombait des cordes sur tout Paris."
    assert texts(linked(*(f"{first} {x} {last}" for x in free)))[1] == free
