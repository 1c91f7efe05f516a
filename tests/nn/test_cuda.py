"""Each model on an NVIDIA GPU beside the CPU. These tests are skipped where there is none."""

from copy import deepcopy

import pytest
import torch

from spacy_wordalign import WordAlignment
from spacy_wordalign.nn.runner import align, learn

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="There is no CUDA device.")

PAIRS = [
    ("She bought a red car .", "Elle a acheté une voiture rouge ."),
    ("The dog sleeps", "Der Hund schläft im Garten"),
    ("tea", "thé"),
]
TEXTS = [(source.split(), target.split()) for source, target in PAIRS]
GOLDS = [WordAlignment(x) for x in ([(0, 0), (1, 1), (1, 2), (3, 5)], [(1, 1)], [(0, 0)])]
MODELS = [
    ("onepass", {}),
    ("instant", {}),
    ("binaryalign", {}),
    ("binaryalign", {"marked_layers": 1, "doubt": 0.0}),
    ("binaryalign-screened", {"doubt": 0.0, "marked_words": None}),
    ("semicrf", {"both_orders": True, "word_features": True, "merge": "average"}),
]


@pytest.fixture(params=MODELS, ids=[name for name, _ in MODELS])
def both(request, build, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    architecture, settings = request.param
    model = build(architecture, dropout=0.0, **settings)
    return model, deepcopy(model).cuda()


@pytest.mark.parametrize(("precision", "margin"), [("float32", 1e-4), ("float16", 0.05)])
def test_the_scores_are_the_cpus(both, precision, margin):
    both[1].set_precision(precision)
    for expected, found in zip(*(align(model, TEXTS) for model in both), strict=True):
        assert found.source_scores == pytest.approx(expected.source_scores, abs=margin)
        assert found.target_scores == pytest.approx(expected.target_scores, abs=margin)


def test_the_loss_and_the_gradient_are_the_cpus(both):
    results = []
    for model in both:
        torch.manual_seed(0)
        loss = learn(model, TEXTS, GOLDS)
        gradients = [x.grad.cpu().flatten() for x in model.parameters() if x.grad is not None]
        results.append((loss, torch.cat(gradients)))
    (loss, expected), (found_loss, found) = results
    assert found_loss == pytest.approx(loss, rel=1e-4)
    assert (found - expected).norm() < 1e-3 * expected.norm()
