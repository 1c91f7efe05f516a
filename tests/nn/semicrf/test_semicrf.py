from itertools import product

import pytest
import torch

from spacy_wordalign import WordAlignment
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.nn.runner import align, learn
from spacy_wordalign.nn.semicrf import paths
from spacy_wordalign.nn.semicrf.spans import GridSpanScores


def grid(*rows):
    return torch.tensor([[cell == "x" for cell in row] for row in rows])


def test_gold_is_reduced_to_the_longest_run_cut_to_the_span_limit():
    runs = paths.gold_runs(grid("x.xx.", "xxxxx", "xxx..", "xxx..", "xxx..", "....."), 3)
    assert runs == [(2, 2), (0, 3), (0, 3), (0, 3), (0, 3), None]
    assert paths.gold_segments(runs, 3) == [(0, 1, 2, 2), (1, 3, 0, 3), (4, 1, 0, 3)]


def test_reduced_links_are_counted(build):
    model = build("semicrf")
    learn(model, [(["a"], ["b", "c", "d"])], [WordAlignment([(0, 0), (0, 2)])])
    assert (model.gold_links, model.reduced_links) == (4, 1)


def test_transition_buckets_are_closed_on_the_right(build):
    model = build("semicrf")
    model.transition.data = torch.arange(13.0)
    by_distance = dict(zip(range(-12, 13), model._transitions(25)[12].tolist(), strict=True))
    distances = [-12, -11, -10, -6, -5, -4, -1, 0, 1, 3, 4, 5, 6, 10, 11]
    assert [by_distance[x] for x in distances] == [0, 0, 1, 1, 2, 2, 5, 6, 7, 9, 10, 10, 11, 11, 12]


def test_span_tensors_equal_their_definitions():
    torch.manual_seed(0)
    n, m, size = 4, 5, 3
    layer = GridSpanScores(channels=2, max_span=size)
    torch.nn.init.normal_(layer.corners.weight)
    cells, logits = torch.randn(1, n, m, 2), torch.randn(1, n, m)
    labels = torch.rand(1, n, m, size).round()
    spans = layer(cells, logits, torch.ones(1, n, m, dtype=torch.bool))[0].detach()
    corners = layer.corners(cells).detach().view(n, m, 2, size, size)
    costs = paths.hamming_costs(labels, size)
    inside, covering = torch.zeros_like(spans), torch.zeros(n, m)
    for i, d, j, e in product(range(n), range(size), range(m), range(size)):
        if i + d < n and j + e < m:
            block = logits[0, i : i + d + 1, j : j + e + 1].sum() * layer.block_weight.data[d, e]
            expected = block + corners[i, j, 0, d, e] + corners[i + d, j + e, 1, d, e]
            assert spans[0, i, d, j, e] == pytest.approx(expected.item(), abs=1e-5)
            assert costs[0, i, d, j, e] == (1 - labels[0, i : i + d + 1, j, e]).sum()
            inside[0, i, d, j, e] = expected
            covering[i : i + d + 1, j : j + e + 1] += expected
    torch.testing.assert_close(paths.word_links(inside)[0], covering, atol=1e-4, rtol=1e-4)


def test_only_spans_of_full_length_extend():
    links, similar = grid(".xxx...", "......x"), grid("x...x.x", ".....x.")
    expected = grid("xxxxx..", "......x")
    assert paths.extend_spans(links, similar, 3).equal(expected)
    assert paths.extend_spans(links.T, similar.T, 3).equal(expected.T)


def test_span_one_is_a_word_level_crf(build):
    model = build("semicrf", max_span=1, merge="union")
    model.spans.null.data *= 0
    pair = Pair(*map(model.encoder.tokenizer.encode, (["a", "red", "car"], ["une", "voiture"])))
    with torch.no_grad():
        (both,) = model.directions([pair])
    assert both.forward.links.sum(1).max() <= 1
    assert 0 < both.forward.probabilities.sum(1).max() <= 1 + 1e-5


def test_the_hamming_cost_raises_the_loss(build):
    texts, gold = [(["a", "car"], ["une", "voiture"])], [WordAlignment([(0, 0), (1, 1)])]
    losses = [learn(build("semicrf", cost=cost, dropout=0.0), texts, gold) for cost in (0.0, 1.0)]
    assert 0 < losses[0] < losses[1]


def test_a_threshold_prunes_best_paths(build):
    model, texts = build("semicrf", merge="union"), [(list("abcde"), list("fghij"))]
    links = align(model, texts)[0]
    middle = sum(link.score for link in links) / len(links)
    assert list(align(model, texts, middle)[0]) == [x for x in links if x.score >= middle]


@pytest.mark.parametrize("transitions", [True, False])
def test_the_transition_layer_can_be_switched_off(build, transitions):
    model = build("semicrf", transitions=transitions)
    assert ("transition" in model.preset_state()) == transitions == bool(model.transition.any())
