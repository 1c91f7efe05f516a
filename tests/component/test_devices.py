"""Choosing a device, on a machine that is made to seem to have a GPU or to have none."""

import pickle

import pytest
import spacy
import torch

from spacy_wordalign import pair
from spacy_wordalign.layers import shim
from spacy_wordalign.layers.wrapper import shim_of


@pytest.fixture
def gpu(monkeypatch):
    """As after `spacy.require_gpu(1)`."""
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(shim, "get_torch_default_device", lambda: torch.device("cuda:1"))


def add(config, **settings):
    return spacy.blank("en").add_pipe("word_aligner", config=config | settings)


def test_the_device_is_thincs_unless_one_is_given(tiny_config, gpu):
    assert shim_of(add(tiny_config).model).device == torch.device("cuda:1")
    assert add(tiny_config, device="cpu").module.encoder.device.type == "cpu"


def test_a_gpu_gets_larger_batches(tiny_config, gpu):
    sizes = []
    for device in ("cpu", None):
        aligner = add(tiny_config, device=device)
        aligner.predict = lambda docs: sizes.append(len(docs)) or [None] * len(docs)
        next(aligner.pipe(spacy.tokens.Doc(aligner.vocab) for _ in range(3000)))
    assert sizes == [128, 2048]


def test_batch_pieces_reach_the_model(tiny_pipeline, tiny_config):
    nlp = spacy.load(tiny_pipeline, config={"components.word_aligner.batch_pieces": 77})
    assert nlp.get_pipe("word_aligner").module.pieces_a_batch == 77
    with pytest.raises(ValueError, match="`batch_pieces` is 0"):
        add(tiny_config, batch_pieces=0)


def test_a_pipeline_from_a_gpu_loads_on_a_cpu(nlp, tiny_pipeline, tiny_config, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    config = {"components": {"word_aligner": {"device": "cuda", "precision": "float16"}}}
    shim_of(nlp.get_pipe("word_aligner").model)._device = "cuda"
    for load in (
        lambda: spacy.load(tiny_pipeline, config=config),
        lambda: pickle.loads(pickle.dumps(nlp)),
    ):
        with pytest.warns(UserWarning, match="runs on the CPU"):
            aligner = load().get_pipe("word_aligner")
        aligner.threshold = 0.0
        assert len(aligner.align_words([(["a"], ["b"])])[0]) == 1
    with pytest.raises(ValueError, match="finds no such device"):
        add(tiny_config, device="cuda").load()


def test_forking_after_cuda_has_started_is_explained(tiny_config, gpu, monkeypatch):
    monkeypatch.setattr(spacy.language, "mp", spacy.language.mp.get_context("fork"))
    monkeypatch.setattr(torch.cuda, "_is_in_bad_fork", lambda: True)
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config=tiny_config)
    with pytest.raises(ValueError, match="leave `n_process` at 1"):
        list(nlp.pipe([pair(nlp.make_doc("a"), "b")], n_process=2))
