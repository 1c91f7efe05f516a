import random

import pytest

from spacy_wordalign import WordAlignment
from spacy_wordalign.nn.limits import MAX_WORDS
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


def sentences(count):
    rng = random.Random(0)
    return [
        ["".join(rng.choices("abcdefghijklmnop", k=3)) for _ in range(rng.randint(4, 9))] + ["."]
        for _ in range(count)
    ]


def flat(lists):
    return [word for words in lists for word in words]


def encode(model, source, target):
    return Pair(*map(model.encoder.tokenizer.encode, (source, target)))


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


def test_bad_input_is_refused(build):
    model = build("onepass")
    with pytest.raises(ValueError, match="Pair 2: the target has 50,001 tokens"):
        align(model, [(["a"], ["a"]), (["a"], ["a"] * (MAX_WORDS + 1))])
    with pytest.raises(TypeError, match="list of tokens"):
        align(model, [("a car", ["une", "voiture"])])


def assert_scores_are_the_best_probabilities(found, every_link):
    best = WordAlignment(every_link.triples, words=every_link.words)
    assert found.source_scores == pytest.approx(best.source_scores, abs=1e-5)
    assert found.target_scores == pytest.approx(best.target_scores, abs=1e-5)


@pytest.mark.parametrize(("architecture", "settings"), [*MODELS[::2], ("instant", {"lift": 1})])
def test_every_word_has_a_score_whether_linked_or_not(build, architecture, settings):
    model = build(architecture, **settings)
    texts = [*TEXTS, (["\n", "red", " ", "car"], ["rouge", "\t"])]
    unlinked = align(model, texts, 1.0)
    assert not any(unlinked)
    for found, every_link in zip(unlinked, align(model, texts, 0.0), strict=True):
        assert_scores_are_the_best_probabilities(found, every_link)
    assert [score > 0 for score in unlinked[-1].source_scores] == [False, True, False, True]


def test_the_words_of_a_long_pair_have_scores(build):
    model, words = build("onepass"), ["\n", *flat(sentences(30))]
    (every_link,), (unlinked,) = (align(model, [(words, words)], x) for x in (0.0, 1.0))
    assert_scores_are_the_best_probabilities(every_link, every_link)
    assert not unlinked and all(unlinked.source_scores[1:]) and all(unlinked.target_scores[1:])
