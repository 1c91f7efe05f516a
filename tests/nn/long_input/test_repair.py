"""Repair from wrong boxes, with a stand-in for the model that links equal words."""

from types import SimpleNamespace

import pytest

from spacy_wordalign.nn.long_input import regions
from spacy_wordalign.nn.long_input.regions import Box, link_boxes
from spacy_wordalign.nn.long_input.repair import repair
from spacy_wordalign.nn.long_input.segments import Segment
from spacy_wordalign.nn.pairs import Linked, Pair, Side

MODEL = SimpleNamespace(max_words=128, fits=lambda pair: True)
GOOD = "ABCD EFGH IJKL "


def link_equal_words(model, pairs, threshold):
    return [
        Linked(
            [
                (i, j, 1.0)
                for i, word in zip(source.positions, source.words, strict=True)
                for j, other in zip(target.positions, target.words, strict=True)
                if word == other
            ],
            ({}, {}),
        )
        for source, target, _ in pairs
    ]


def sentences(text):
    """Each letter is a word, and a space ends a sentence."""
    words = text.replace(" ", "")
    return [range(words.index(x), words.index(x) + len(x)) for x in text.split()]


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize(
    ("source", "target", "matched"),
    [
        ("abcd efgh", "abcdef gh", [(0, 0), (1, 1)]),
        ("abcd efg hij", "abcdefghij", [(1, 0)]),
        ("abcd ef", "abcd ef", [(0, 0)]),
        ("mnop qrst abcd efgh", "abcd efgh", [(0, 0), (3, 1)]),
    ],
    ids=["a shifted clause", "two parts left out", "a short pair left out", "a gap's wrong end"],
)
def test_all_that_can_be_linked_is(monkeypatch, source, target, matched, swap):
    monkeypatch.setattr(regions, "link_pairs", link_equal_words)
    order = slice(None, None, -1 if swap else 1)
    texts = [GOOD + source, GOOD + target][order]
    words = [tuple(text.replace(" ", "")) for text in texts]
    pair = Pair(*(Side(x, ((0,),) * len(x), tuple(range(len(x)))) for x in words))
    rows, columns = runs = [sentences(text) for text in texts]
    numbers = [(k, k) for k in range(3)] + [(s + 3, t + 3)[order] for s, t in matched]
    before = link_boxes(MODEL, pair, [Box(rows[s], columns[t]) for s, t in numbers], 0.5)
    after = repair(MODEL, pair, [[Segment(x, False) for x in side] for side in runs], before, 0.5)
    (wanted,) = link_equal_words(MODEL, [pair], 0.5)
    assert len(Linked.join(before.values()).links) < len(wanted.links)
    assert sorted(link for found in after.values() for link in found.links) == wanted.links
