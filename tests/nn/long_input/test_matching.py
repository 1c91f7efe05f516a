"""The matcher on tiny encoders, for which only a copy of a word is like it."""

import random

import pytest
import torch

from spacy_wordalign.nn.long_input import documents
from spacy_wordalign.nn.long_input.regions import split_labelled, takes
from spacy_wordalign.nn.long_input.segments import Segment
from spacy_wordalign.nn.long_input.similarity import Similarity
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.nn.runner import align, align_document


@pytest.fixture
def model(build):
    """Each distinct word has a random vector, given through the hook of adapted models."""

    def vector(word):
        return torch.randn(256, generator=torch.Generator().manual_seed(int(word, 36))) / 16

    model = build("onepass")
    model.matching_vectors = lambda pair, *_: tuple(
        torch.stack([vector(word.replace(".", "0")) for word in side.words]) for side in pair[:2]
    )
    return model


def sentences(count, seed=0):
    rng = random.Random(seed)
    return [
        ["".join(rng.choices("abcdefghijklmnop", k=3)) for _ in range(rng.randint(6, 11))] + ["."]
        for _ in range(count)
    ]


def flat(lists):
    return [word for words in lists for word in words]


def encode(model, source, target):
    return Pair(*map(model.encoder.tokenizer.encode, (source, target)))


def match(model, source, target):
    def segments(side):
        stops = torch.tensor([len(words) for words in side]).cumsum(0).tolist()
        return [Segment(range(k - len(x), k), False) for x, k in zip(side, stops, strict=True)]

    with torch.no_grad():
        pair = encode(model, flat(source), flat(target))
        groups = documents.matcher(model, pair, segments(source), segments(target)).groups()
    return [(list(group.source), list(group.target)) for group in groups]


def test_merged_split_missing_and_added_sentences(model):
    a, b, c, d, e, f, g, h, added = sentences(9)
    target = [a, b + c, d[:4], d[4:], f, added, g[:-4], g[-4:] + h]
    assert match(model, [a, b, c, d, e, f, g, h], target)[:4] == [
        ([0], [0]),
        ([1, 2], [1]),
        ([3], [2, 3]),
        ([5], [4]),
    ]


@pytest.mark.parametrize("count", [40, 400])
def test_moved_blocks_and_single_sentences_are_followed(model, count):
    source, tenth = sentences(count), count // 10
    order = [*range(6 * tenth, count), *range(3 * tenth)]
    order.append(order.pop(2))
    found = match(model, source, [source[k] for k in order])
    assert found == sorted(([k], [place]) for place, k in enumerate(order))


def test_a_small_part_of_a_text_is_found_in_it(model):
    source = sentences(200)
    assert match(model, source, source[150:155]) == [([150 + k], [k]) for k in range(5)]
    assert match(model, source[150:155], source) == [([k], [150 + k]) for k in range(5)]


@pytest.mark.parametrize("size", [1, 5])
def test_an_excerpt_is_found_when_few_of_its_words_are_recognised(model, size):
    source = sentences(60)
    excerpt = [[*x[:3], *(f"z{word}"[:3] for word in x[3:-1]), "."] for x in source[40:][:size]]
    assert match(model, source, excerpt) == [([40 + k], [k]) for k in range(size)]


@pytest.mark.parametrize(("distinct", "times"), [(1, 10), (3, 70)])
def test_repeated_text_is_matched_in_order(model, distinct, times):
    text = sentences(distinct) * times
    assert match(model, text, text) == [([k], [k]) for k in range(len(text))]


def test_a_sentence_is_matched_once_however_often_it_stands_opposite(model):
    text = sentences(12)
    assert match(model, [*text, text[3]], text) == [([k], [k]) for k in range(12)]


def test_the_work_grows_linearly(model, monkeypatch):
    cells, scores = [], Similarity.coverage

    def counted(self, rows, columns):
        cells[-1] += len(rows) * len(columns)
        return scores(self, rows, columns)

    monkeypatch.setattr(Similarity, "coverage", counted)
    for count in (200, 1000):
        cells.append(0)
        match(model, sentences(count), sentences(count))
    assert cells[1] < 9 * cells[0]  # 25 times, if it were quadratic


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("a b c .", "d e f ."),
        ("A b . C d . E f .", "G h . I j . K l ."),
        ("A . B . C . D . E .", "f g h i j"),
    ],
)
def test_ordinary_pairs_reach_no_sentence_splitter(model, monkeypatch, source, target):
    monkeypatch.delattr(documents, "split_sentences")
    source, target = source.split(), target.split()
    assert len(align(model, [(source, target)], 0.0)[0]) == len(source) * len(target)


def test_a_paragraph_is_split_at_given_boundaries_unless_the_model_declines(model):
    words, starts = list("abcdefghijkl"), [0, 3, 6, 9]
    blocks = {(i, j) for i in range(12) for j in range(12) if i // 3 == j // 3}
    assert (
        align(model, [(words, words)], 0.0, sentence_starts=[(starts, starts)])[0].pairs == blocks
    )
    assert len(align(model, [(words, words)], 0.0)[0]) == 144
    model.splits_paragraphs = False
    assert len(align(model, [(words, words)], 0.0, sentence_starts=[(starts, starts)])[0]) == 144


def test_text_without_punctuation_is_covered(model):
    words = [word for word in flat(sentences(30)) if word != "."]
    shares = []
    found = align_document(model, (words, words), (None, None), 0.0, shares.append)
    assert sum((k, k) in found for k in range(len(words))) >= 0.9 * len(words)
    assert shares[-1] == 1


def test_every_gold_link_lies_in_one_region_that_fits(build):
    model, rng = build("binaryalign"), random.Random(1)
    tokens = flat(sentences(30)), [word for word in flat(sentences(20)) if word != "."]
    gold = {tuple(rng.randrange(len(side)) for side in tokens) for _ in range(150)}
    regions = list(split_labelled(model, encode(model, *tokens), tokens, gold))
    assert all(takes(model, region) for region in regions)
    cells = [(i, j) for x in regions for i in x.source.positions for j in x.target.positions]
    assert sorted(cell for cell in cells if cell in gold) == sorted(gold)
