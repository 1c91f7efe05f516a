import json
import pickle
import shutil

import pytest
import spacy
import torch
from safetensors.torch import load_file, save_file

from spacy_wordalign.layers.wrapper import shim_of
from spacy_wordalign.nn.blueprint import Blueprint
from spacy_wordalign.presets import load_weights, write_preset

TEXTS = [(["a", "red", "car"], ["une", "voiture", "rouge"])]


def add(**config):
    nlp = spacy.blank("en")
    return nlp, nlp.add_pipe("word_aligner", config={"threshold": 0.0} | config)


def scores(aligner):
    return [link.score for link in aligner.align_words(TEXTS)[0]]


@pytest.fixture
def saved(tiny_encoders, tmp_path):
    """A preset file, the folder of its encoder, and the aligner that wrote it."""
    folder = shutil.copytree(tiny_encoders["wordpiece"], tmp_path / "encoder")
    _, aligner = add(model={"@architectures": "spacy-wordalign.OnePass.v1", "encoder": str(folder)})
    aligner.save_preset(tmp_path / "mine.safetensors")
    return tmp_path / "mine.safetensors", folder, aligner


def test_a_preset_file_restores_the_model(saved):
    path, _, original = saved
    nlp, aligner = add(preset=str(path))
    assert aligner.model.name == "onepass"
    assert scores(aligner) == pytest.approx(scores(original), abs=1e-3)
    assert scores(pickle.loads(pickle.dumps(nlp)).get_pipe("word_aligner")) == scores(aligner)


def test_a_saved_pipeline_needs_neither_preset_nor_encoder(saved, tmp_path):
    path, folder, _ = saved
    nlp, aligner = add(preset=str(path))
    nlp.to_disk(tmp_path / "pipeline")
    expected = pytest.approx(scores(aligner), abs=1e-6)  # rounding depends on memory alignment
    path.unlink()
    shutil.rmtree(folder)
    assert scores(spacy.load(tmp_path / "pipeline").get_pipe("word_aligner")) == expected


def test_another_encoder_is_refused(saved):
    path, folder, _ = saved
    weights = {name: x.clone() for name, x in load_file(folder / "model.safetensors").items()}
    weights["encoder.layer.1.output.dense.weight"] += 0.01
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(ValueError, match="trained on another encoder"):
        add(preset=str(path))[1].load()


def test_binaryalign_starts_from_onepass(tiny_encoders, tmp_path):
    encoder = {"@architectures": "spacy-wordalign.Encoder.v1", "name": str(tiny_encoders["bpe"])}
    model = {"@architectures": "spacy-wordalign.OnePass.v1", "encoder": encoder | {"layers": 1}}
    add(model=model)[1].save_preset(path := tmp_path / "base.safetensors")
    model = {"@architectures": "spacy-wordalign.BinaryAlign.v1", "encoder": encoder}
    _, aligner = add(model=model | {"marked_layers": 1, "doubt": 0.0})
    aligner.initialize(start_from=str(path))
    base = add(preset=str(path))[1]
    forward, reverse = (
        torch.tensor([link.score for link in links]).view(3, 3).logit()
        for links in base.align_words([TEXTS[0], TEXTS[0][::-1]])
    )
    both_ways = ((forward + reverse.T) / 2).sigmoid().flatten().tolist()
    assert scores(aligner) == pytest.approx(both_ways, abs=1e-6)


def test_mistakes_are_named(saved, tmp_path):
    path = str(saved[0])
    save_file({"x": torch.zeros(1)}, tmp_path / "other.safetensors")
    for config, message in [
        ({"preset": "best"}, "Unknown preset 'best'. Choose default"),
        ({"preset": str(tmp_path / "other.safetensors")}, "not a preset"),
        ({"preset": path, "overrides": {"merge": "union"}}, "no setting 'merge'"),
        ({"preset": path, "overrides": {"blocks": 5}}, "does not fit"),
        ({"preset": path, "threshold": 2.0}, "`threshold` is 2.0"),
    ]:
        with pytest.raises(ValueError, match=message):
            add(**config)[1].load()
    with pytest.raises(ValueError, match=r"format version 99.*Upgrade"):
        Blueprint.from_dict({"version": 99}, "The model")


def test_another_config_is_refused(saved):
    path, folder, _ = saved
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_attention_heads": 4}))
    with pytest.raises(ValueError, match="num_attention_heads = 4 in place of 2"):
        add(preset=str(path))[1].load()


def test_a_preset_needs_no_layers(tiny_encoders, tmp_path):
    model = {"@architectures": "spacy-wordalign.Instant.v1", "encoder": str(tiny_encoders["bpe"])}
    _, original = add(model=model)
    original.save_preset(path := tmp_path / "mine.safetensors")
    _, aligner = add(preset=str(path))
    assert aligner.module.encoder.layers == 0
    assert scores(aligner) == pytest.approx(scores(original), abs=1e-3)


def test_a_preset_can_include_another(saved, tmp_path):
    screen, folder, _ = saved
    model = {"@architectures": "spacy-wordalign.BinaryAlign.v2", "encoder": str(folder)}
    _, original = add(model=model | {"screen": {"layers": 2}})
    path, includes = tmp_path / "whole.safetensors", {"screen.": str(screen)}
    arguments = (original.module, shim_of(original.model).blueprint, path, includes)
    with pytest.raises(ValueError, match="not that of the preset that it includes"):
        write_preset(*arguments)
    load_weights(original.module.screen, screen)
    write_preset(*arguments)
    assert not any(name.startswith("screen.") for name in load_file(path))
    _, aligner = add(preset=str(path))
    assert scores(aligner) == pytest.approx(scores(original), abs=1e-3)
    first = model | {"@architectures": "spacy-wordalign.BinaryAlign.v1"}
    for half, whole in [
        (first, add(preset=str(path), overrides={"screen_weight": 0})[1]),
        (model | {"@architectures": "spacy-wordalign.OnePass.v1"}, add(preset=str(screen))[1]),
    ]:
        _, started = add(model=half)
        started.initialize(start_from=str(path))
        assert scores(started) == pytest.approx(scores(whole), abs=1e-3)
    aligner.save_preset(path)
    screen.unlink()
    assert scores(add(preset=str(path))[1]) == pytest.approx(scores(original), abs=1e-3)
