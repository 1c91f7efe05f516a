import numpy
import pytest
import torch

from spacy_wordalign.nn.binaryalign.screened import combine, sigmoid, words_to_mark
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.nn.runner import align

SOURCE, TARGET = ["a", "crimson", "car"], ["une", "bagnole", "écarlate", "."]


def encode(model, source=SOURCE, target=TARGET):
    return Pair(*map(model.encoder.tokenizer.encode, (source, target)))


@torch.no_grad()
def probabilities(model):
    return model.decide([encode(model)], 0.5)[0].probabilities


def test_with_no_weight_on_the_screen_it_is_the_papers_procedure(build):
    model, paper = build("binaryalign-screened", screen_weight=0), build("binaryalign")
    paper.load_state_dict(model.state_dict(), strict=False)
    torch.testing.assert_close(probabilities(model), probabilities(paper))


def test_with_no_doubt_it_is_the_screen(build):
    model = build("binaryalign-screened", doubt=0.5)
    screened = probabilities(model.screen)
    torch.testing.assert_close(probabilities(model), screened)
    model.doubt = 0.0
    assert (probabilities(model) != screened).all()


def test_the_screen_shares_frozen_weights_and_has_its_own_adapters(build):
    model = build("binaryalign-screened", screen={"layers": 1, "rank": 3})
    lower, upper = (dict(x.named_parameters()) for x in (model.screen.encoder, model.encoder))
    assert all((x is upper[name]) != x.requires_grad for name, x in lower.items())
    assert {len(x) for name, x in lower.items() if name.endswith("down")} == {3}
    assert (model.screen.encoder.layers, len(model.encoder.stack())) == (1, 2)


def test_few_words_cover_every_doubtful_cell():
    logits = numpy.full((4, 5), -9.0)
    logits[1, :3], logits[2:, 4], logits[0, 0] = 0.3, -1.0, 9.0
    assert words_to_mark(logits, 0.1, "average") == ([1], [4])
    assert words_to_mark(logits, 0.3, "average") == ([1], [])
    assert words_to_mark(logits, 0.1, "forward") == ([1, 2, 3], [])
    assert words_to_mark(logits, 0.0, "average") == ([0, 1, 2, 3], [0, 1, 2, 3, 4])


def test_logits_are_averaged_where_a_word_was_marked():
    marked = sigmoid(numpy.array([[[2, 2, numpy.nan]], [[-2, numpy.nan, numpy.nan]]]))
    forward, reverse = combine(numpy.ones((1, 3)), marked, 0.25)
    assert forward == pytest.approx(sigmoid(numpy.array([[1.75, 1.75, 1]])))
    assert reverse == pytest.approx(sigmoid(numpy.array([[-1.25, 1.75, 1]])))


def test_the_papers_procedure_splits_no_pair_that_fits(build):
    model = build("binaryalign-screened", screen_weight=0)
    texts = ["She", "bought", "a", "car", "."] * 8, ["Elle", "a", "acheté", "."] * 8
    assert len(align(model, [texts], threshold=0.0)[0]) == 40 * 32


@pytest.mark.parametrize("settings", [{"screen_weight": 2}, {"doubt": 0.7}])
def test_bad_settings_are_named(build, settings):
    with pytest.raises(ValueError, match=f"`{next(iter(settings))}` is"):
        build("binaryalign-screened", **settings)
