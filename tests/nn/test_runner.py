import random

import pytest
import torch

from spacy_wordalign import WordAlignment
from spacy_wordalign.nn.limits import MAX_WORDS
from spacy_wordalign.nn.long_input.regions import split_pair
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.nn.runner import align, learn

MODELS = [
    ("onepass", {}),
    ("binaryalign", {}),
    ("binaryalign", {"marked_layers": 1}),
    ("binaryalign", {"marked_layers": 1, "doubt": 0.1}),
    ("semicrf", {"merge": "average"}),
    ("semicrf", {"merge": "average", "word_features": True, "both_orders": True}),
]
TEXTS = [
    (
        ["She", "bought", "a", "red", "car", "."],
        ["Elle", "a", "acheté", "une", "voiture", "rouge", "."],
    ),
    (["tea"], ["thé"]),
    (["The", "dog", "sleeps", "in", "the", "garden", ",", "and", "we", "drink"], ["Le", "chien"]),
    ([], ["rien"]),
]


def scores(alignment):
    return {link[:2]: link.score for link in alignment}


def sentences(count, stop=(".",)):
    rng = random.Random(0)
    return [
        ["".join(rng.choices("abcdefghijklmnop", k=3)) for _ in range(rng.randint(4, 9))] + [*stop]
        for _ in range(count)
    ]


def flat(lists):
    return [word for words in lists for word in words]


def encode(model, source, target):
    return Pair(*map(model.encoder.tokenizer.encode, (source, target)))


def cells(regions):
    return [(i, j) for x in regions for i in x.source.positions for j in x.target.positions]


@pytest.mark.parametrize(("architecture", "settings"), MODELS)
@pytest.mark.parametrize("kind", ["wordpiece", "bpe"])
def test_scores_do_not_depend_on_the_batch(build, architecture, settings, kind):
    model = build(architecture, kind, **settings)
    together = align(model, TEXTS, threshold=0.0)
    assert [len(links) for links in together] == [42, 1, 20, 0]
    for texts, links in zip(TEXTS, together, strict=True):
        assert scores(align(model, [texts], 0.0)[0]) == pytest.approx(scores(links), abs=1e-4)


@pytest.mark.parametrize(("architecture", "settings"), MODELS)
def test_blank_tokens_shift_nothing(build, architecture, settings):
    model = build(architecture, **settings)
    texts = [(["a", "car"], ["une", "voiture"]), (["a", "\n", "car"], [" ", "une", "voiture"])]
    plain, blanks = align(model, texts, threshold=0.0)
    assert scores(blanks) == pytest.approx({(2 * i, j + 1): x for i, j, x in plain}, abs=1e-5)


@pytest.mark.parametrize(("architecture", "settings"), MODELS)
def test_every_model_aligns_and_learns_past_the_window(build, architecture, settings):
    model = build(architecture, **settings)
    words = flat(sentences(12))
    assert not model.fits(encode(model, words, words))
    same = {(i, i) for i in range(len(words))}
    assert same <= align(model, [(words, words)], threshold=0.0)[0].pairs
    assert learn(model, [(words, words)], [WordAlignment(same)]) > 0


@pytest.mark.parametrize("stop", [(".",), ()])
def test_regions_follow_moved_and_missing_text(build, stop):
    model = build("onepass")
    parts = sentences(40, stop)
    starts = [len(flat(parts[:k])) for k in range(40)]
    order = [*range(25, 40), *range(15)]
    origins = [starts[k] + i for k in order for i in range(len(parts[k]))]
    with torch.no_grad():
        found = cells(split_pair(model, encode(model, flat(parts), flat(parts[k] for k in order))))
    assert len(found) == len(set(found))
    covered = {(i, j) for j, i in enumerate(origins)} & set(found)
    # With no stops the two sides are cut at different words, and slivers may find no partner.
    assert len(covered) >= (1 if stop else 0.85) * len(origins)


def test_repeated_text_is_matched_in_order(build):
    model = build("onepass")
    words = flat(sentences(3) * 12)
    with torch.no_grad():
        regions = split_pair(model, encode(model, words, words))
    assert [x.source.positions for x in regions] == [x.target.positions for x in regions]
    assert sum(len(x.source) for x in regions) == len(words)


def test_every_gold_link_lies_in_one_region_that_fits(build):
    model, rng = build("binaryalign"), random.Random(1)
    source, target = flat(sentences(30)), flat(sentences(20, ()))
    gold = {(rng.randrange(len(source)), rng.randrange(len(target))) for _ in range(150)}
    regions = split_pair(model, encode(model, source, target), gold)
    assert all(map(model.fits, regions))
    assert sorted(cell for cell in cells(regions) if cell in gold) == sorted(gold)


def test_bad_input_is_refused(build):
    model = build("onepass")
    with pytest.raises(ValueError, match="Pair 2: the target has 50,001 tokens"):
        align(model, [(["a"], ["a"]), (["a"], ["a"] * (MAX_WORDS + 1))])
    with pytest.raises(TypeError, match="list of tokens"):
        align(model, [("a car", ["une", "voiture"])])
