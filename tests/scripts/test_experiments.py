"""The papers' experiments and the rebuild's choices, on tiny models and made-up pairs."""

import random
from pathlib import Path

import numpy
import pytest
import spacy
import torch

from scripts.corpora import gold
from scripts.experiments import binaryalign_tables, semicrf, sentence_similarity
from scripts.presets import calibrate
from spacy_wordalign import Record, WordAlignment
from spacy_wordalign.nn.binaryalign.screened import sigmoid
from spacy_wordalign.nn.blueprint import Blueprint, EncoderSettings
from spacy_wordalign.presets import write_preset
from spacy_wordalign.presets.loading import build, load_preset
from spacy_wordalign.training import project_files
from spacy_wordalign.training.prepare import write_corpus

CONFIGS = Path(__file__).parents[2] / "configs"
WORDS = ["She", "bought", "a", "red", "car", "The", "dog", "sleeps", "in", "the", "garden"]


def copies(count):
    sides = [tuple(random.Random(k).sample(WORDS, 3)) for k in range(count)]
    return [Record(side, side, WordAlignment([(0, 0), (1, 1), (2, 2)])) for side in sides]


@pytest.fixture
def encoder(tiny_encoders):
    return EncoderSettings(str(tiny_encoders["wordpiece"]))


def test_alignment_features_are_lower_for_unrelated_sentences(tmp_path):
    rows = [
        "The firm bought two planes.,The company purchased two aircraft.,4.6",
        "The firm bought two planes.,A young girl is slicing onions.,0",
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(rows))
    split = sentence_similarity.read_split(tmp_path / "pairs.csv", load_preset("semicrf"))
    assert split.similarities.tolist() == pytest.approx([4.6, 0])
    assert (split.features[1] < split.features[0]).all() and (split.features <= 0).all()


def test_the_sentence_pair_model_reads_the_features_that_it_is_given(encoder):
    # Only the features tell the pairs apart, so the model without them can learn nothing.
    sentences = [(" ".join(WORDS[: k % 5 + 1]), "a car") for k in range(64)]
    wanted = torch.rand(64, generator=torch.Generator().manual_seed(0))
    split = sentence_similarity.Split(sentences, wanted[:, None].expand(-1, 4), wanted)
    scores = []
    for features in (False, True):
        torch.manual_seed(1)
        settings = {"features": features, "epochs": 40, "device": torch.device("cpu")}
        scores += sentence_similarity.fine_tune(encoder.name, split, [split], **settings)
    assert scores[1] > scores[0] + 20


@pytest.mark.parametrize("variant", semicrf.VARIANTS)
def test_each_ablation_of_the_semi_crf_trains(variant, encoder, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(gold, "multimwa", lambda name: copies(8))
    write_corpus(tmp_path, copies(8), holdout=0)
    config = spacy.util.load_config(CONFIGS / "semicrf-short.cfg")
    model = config["components"]["word_aligner"]["model"]
    model.update(blocks=1, taps=None)
    model["encoder"].update(name=encoder.name, layers=2, tuned_layers=2)
    config["training"].update(max_steps=30, max_epochs=0)
    config["training"]["optimizer"]["learn_rate"].update(initial_rate=0.01, warmup_steps=1)
    config.to_disk(tmp_path / "tiny.cfg")
    semicrf.main(tmp_path / "tiny.cfg", tmp_path, tmp_path, variant, "cpu")
    assert float(capsys.readouterr().out.splitlines()[-1].split(" | ")[1]) > 60


def test_binaryaligns_tables(encoder, tmp_path, monkeypatch, capsys):
    blueprint = Blueprint("binaryalign-screened", encoder, {"screen": {"blocks": 1, "channels": 8}})
    preset = str(tmp_path / "tiny.safetensors")
    write_preset(build(blueprint), blueprint, Path(preset))
    monkeypatch.setattr(
        gold, "classic", lambda: dict.fromkeys(binaryalign_tables.SETS, copies(152))
    )
    monkeypatch.setattr(gold, "rwth", dict)
    monkeypatch.setattr(gold, "helfi", lambda part: {})
    monkeypatch.setattr(binaryalign_tables, "TABLES_2_3", {"roen": {0: 19.1, 8: 8.8}})
    quick = {"training.max_steps": 40, "training.optimizer.learn_rate.initial_rate": 0.02}
    spacy.util.load_config(CONFIGS / "fine-tune.cfg", quick).to_disk(tmp_path / "quick.cfg")
    monkeypatch.setattr(project_files, "FINE_TUNING_CONFIG", tmp_path / "quick.cfg")
    binaryalign_tables.main("zero-shot", preset, "cpu", every=80)
    binaryalign_tables.main("supervised", preset, "cpu", sets="roen")
    rows = {tuple(line.split(" | ")[:2]): line for line in capsys.readouterr().out.splitlines()}
    assert ("| bidi-avg", "0.0") in rows
    before, after = (float(rows["| roen", count].split(" | ")[2]) for count in "08")
    assert after < before - 30


def test_calibration_finds_a_known_scale_and_shift():
    rng = numpy.random.default_rng(0)
    logits = rng.normal(0, 4, (300, 300))
    wanted = (rng.random(logits.shape) < sigmoid(logits)).astype(float)
    batches = calibrate.pad({"a/b": [(sigmoid(2 * logits + 1), wanted)]})
    scale, cut, _ = calibrate.choose(batches, lifts=(0,))
    shift = -scale * cut
    # The lowest AER lies a little below a true probability of 0.5.
    assert (scale, shift) == pytest.approx((0.5, -0.35), abs=0.15)
