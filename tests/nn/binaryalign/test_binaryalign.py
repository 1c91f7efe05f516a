import pytest
import torch

from spacy_wordalign import WordAlignment
from spacy_wordalign.nn.merging import merge_directions
from spacy_wordalign.nn.pairs import Decision, Pair
from spacy_wordalign.nn.runner import learn

SOURCE, TARGET = ["a", "crimson", "car"], ["une", "bagnole", "écarlate", "."]


def probabilities(model):
    with torch.no_grad():
        return model.decide([Pair(*map(model.encoder.tokenizer.encode, (SOURCE, TARGET)))], 0.5)[0][
            0
        ]


def by_the_paper(plain, model, source, target, aggregate):
    """One plain pass of the Hugging Face model for each marked word."""
    transformer, tokenizer = plain(model.encoder), model.encoder.tokenizer.pretrained

    def vectors(words):
        ids = tokenizer(" ".join(words), add_special_tokens=False)["input_ids"]
        return transformer.get_input_embeddings()(torch.tensor(ids, dtype=torch.long))

    cls, sep = transformer.get_input_embeddings()(torch.tensor([2, 3])).split(1)
    marker, rows = model.marker.marker[None], []
    for k, word in enumerate(source):
        before, after = vectors(source[:k]), vectors(source[k + 1 :])
        first = torch.cat([cls, before, marker, vectors([word]), marker, after, sep])
        both = torch.cat([first, vectors(target), sep])
        types = (torch.arange(len(both)) >= len(first)).long()
        states = transformer(inputs_embeds=both[None], token_type_ids=types[None])[0][0]
        pieces = model.marker.logit(states[len(first) : -1]).sigmoid()
        rows.append([aggregate(x) for x in pieces.split([len(vectors([w])) for w in target])])
    return torch.tensor(rows)


@pytest.mark.parametrize("aggregate", ["max", "mean", "min"])
@torch.no_grad()
def test_equals_the_papers_procedure(build, plain, aggregate):
    model = build("binaryalign", aggregate=aggregate)
    forward = by_the_paper(plain, model, SOURCE, TARGET, getattr(torch, aggregate))
    reverse = by_the_paper(plain, model, TARGET, SOURCE, getattr(torch, aggregate)).T
    expected = {"forward": forward, "reverse": reverse, "average": (forward + reverse) / 2}
    for model.merge, grid in expected.items():
        torch.testing.assert_close(probabilities(model), grid, atol=1e-5, rtol=1e-4)


def test_only_doubtful_words_are_marked(build):
    model = build("binaryalign", marked_layers=1, doubt=0.5, merge="forward")
    settled = probabilities(model)
    nearest = torch.minimum(settled, 1 - settled).amax(1)
    model.doubt = nearest.sort().values[:2].mean().item()
    changed = (probabilities(model) != settled).any(1)
    assert changed.tolist() == (nearest > model.doubt).tolist()
    assert changed.sum() == 2


@pytest.mark.parametrize("settings", [{}, {"marked_layers": 1}, {"marked_layers": 1, "doubt": 0.0}])
def test_gradients_do_not_depend_on_the_budget(build, settings):
    gradients = []
    for budget in (1, 10_000):
        model = build("binaryalign", dropout=0.0, **settings)
        model.batch_pieces = budget
        learn(model, [(SOURCE, TARGET)], [WordAlignment([(0, 0), (2, 1)])])
        gradients.append({name: x.grad for name, x in model.trained_parameters()})
    assert all(grad is not None for grad in gradients[0].values())
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_possible_links_as_negative_masked_or_positive(build):
    def loss(mode, **gold):
        model = build("binaryalign", possible=mode, dropout=0.0)
        return learn(model, [(SOURCE, TARGET)], [WordAlignment(**gold)])

    assert loss("negative", possible=[(1, 2)]) == pytest.approx(loss("negative"))
    assert loss("positive", possible=[(1, 2)]) == pytest.approx(loss("negative", links=[(1, 2)]))
    assert loss("mask", possible=[(1, 2)]) < loss("negative")


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("intersection", [1, 0, 0, 0]),
        ("union", [1, 1, 1, 1]),
        ("average", [1, 1, 0, 0]),
        ("bidi-avg", [1, 0, 1, 0]),
    ],
)
def test_merging(method, expected):
    grids = torch.tensor([[[0.9, 0.7, 0.9, 0.1]], [[0.6, 0.4, 0.0, 0.6]]])
    merged = merge_directions(*(Decision(x, x > 0.5) for x in grids), method, 0.5)
    assert merged.links[0].tolist() == expected


@pytest.mark.parametrize("settings", [{"merge": "both"}, {"doubt": 0.1}, {"marked_layers": 3}])
def test_bad_settings_are_named(build, settings):
    with pytest.raises(ValueError, match=f"`{next(iter(settings))}` is"):
        build("binaryalign", **settings)
