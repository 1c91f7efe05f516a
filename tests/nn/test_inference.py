"""Batches side by side, and the path that a GPU takes, run on the CPU with a GPU's batch size."""

import random
import threading
from collections import Counter

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from spacy_wordalign import WordAlignment
from spacy_wordalign.nn.batching import GPU_PIECES
from spacy_wordalign.nn.runner import align, learn

MODELS = [
    ("onepass", {"both_ways": True, "lift": 3.0}),
    ("onepass", {"cross_encode": True}),
    ("instant", {"width": 16}),
    ("binaryalign", {}),
    ("binaryalign-screened", {"doubt": 0.0}),
    ("semicrf", {"merge": "average"}),
]


def texts(count):
    rng = random.Random(0)

    def side():
        return [
            "".join(rng.choices("abcdefgh", k=rng.randint(1, 3))) for _ in range(rng.randint(1, 9))
        ]

    return [(side(), side()) for _ in range(count)]


def scores(model, pairs):
    return [{link[:2]: link.score for link in links} for links in align(model, pairs, 0.0)]


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.counts = Counter()

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        self.counts[str(func)] += 1
        return func(*args, **(kwargs or {}))


@pytest.mark.parametrize(("architecture", "settings"), MODELS)
def test_large_batches_give_the_same_scores(build, architecture, settings):
    model = build(architecture, **settings)
    model.batch_pieces = 64
    expected = scores(model, texts(12))
    model.batch_pieces = GPU_PIECES
    assert scores(model, texts(12)) == [pytest.approx(links, abs=1e-4) for links in expected]


@pytest.mark.parametrize(("architecture", "settings"), MODELS)
def test_batches_side_by_side_give_the_same_scores(build, architecture, settings):
    model, seen = build(architecture, **settings), set()
    model.batch_pieces, link, threads = 16, model.link, torch.get_num_threads()

    def watched(*arguments):
        seen.add((threading.current_thread().name, torch.get_num_threads()))
        return link(*arguments)

    try:
        torch.set_num_threads(2)
        model.link = watched
        found = scores(model, texts(90))
        assert seen == {("wordalign_0", 1), ("wordalign_1", 1)} and torch.get_num_threads() == 2
        torch.set_num_threads(1)
        assert found == scores(model, texts(90))
    finally:
        torch.set_num_threads(threads)


@pytest.mark.parametrize("architecture", ["onepass", "instant"])
def test_large_batches_give_the_same_gradients(build, architecture):
    gradients = []
    for pieces in (2048, GPU_PIECES):
        model = build(architecture, dropout=0.0)
        model.batch_pieces = pieces
        learn(model, texts(6), [WordAlignment([(0, 0)])] * 6)
        gradients.append({name: x.grad for name, x in model.trained_parameters()})
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def test_a_large_batch_has_one_attention_call_a_layer_and_no_work_for_each_pair(build):
    model = build("onepass")
    model.batch_pieces = GPU_PIECES
    align(model, texts(1))
    totals = []
    for count in (20, 200):
        with Operations() as seen:
            align(model, texts(count))
        assert sum(n for name, n in seen.counts.items() if "attention" in name) == 2
        assert not [name for name in seen.counts if "nonzero" in name or "local_scalar" in name]
        totals.append(seen.counts.total())
    assert totals[0] == totals[1]


def test_running_out_of_memory_halves_the_batch(build, monkeypatch):
    model = build("onepass")
    expected, link, room = scores(model, texts(40)), model.link, 300

    def limited(pairs, threshold):
        if sum(pair.piece_count for pair in pairs) > room:
            raise torch.OutOfMemoryError("full")
        return link(pairs, threshold)

    monkeypatch.setattr(model, "link", limited)
    with pytest.warns(RuntimeWarning, match="batches now have"):
        assert scores(model, texts(40)) == [pytest.approx(x, abs=1e-4) for x in expected]
    assert model.batch_pieces == 256
    room = 0
    with pytest.warns(RuntimeWarning), pytest.raises(torch.OutOfMemoryError):
        align(model, texts(1))
