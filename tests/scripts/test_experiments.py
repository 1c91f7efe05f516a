"""The papers' experiments and the rebuild's choices, on tiny models and made-up pairs."""

import random
from dataclasses import replace
from pathlib import Path

import numpy
import pytest
import torch

from scripts.corpora import gold
from scripts.experiments import binaryalign_tables, semicrf, sentence_similarity
from scripts.presets import calibrate
from scripts.presets.dev import error_rates
from scripts.presets.recipes import Recipe, build
from scripts.presets.screening import simulate
from spacy_wordalign import Record, WordAlignment
from spacy_wordalign.nn.binaryalign.screened import sigmoid
from spacy_wordalign.nn.blueprint import Blueprint, EncoderSettings
from spacy_wordalign.presets import write_preset

CONFIGS = Path(__file__).parents[2] / "configs"
WORDS = ["She", "bought", "a", "red", "car", "The", "dog", "sleeps", "in", "the", "garden"]


def copies(count):
    sides = [tuple(random.Random(k).sample(WORDS, 3)) for k in range(count)]
    return [Record(side, side, WordAlignment([(0, 0), (1, 1), (2, 2)])) for side in sides]


@pytest.fixture
def encoder(tiny_encoders):
    return EncoderSettings(str(tiny_encoders["wordpiece"]))


def test_alignment_features_help_a_sentence_pair_model(encoder, tmp_path):
    aligner = build(Blueprint("semicrf", encoder))
    file = tmp_path / "pairs.csv"
    rng = random.Random(0)
    rows = [(" ".join(rng.sample(WORDS, k % 5 + 1)), "a car", k % 5) for k in range(64)]
    file.write_text("".join(f"{a},{b},{score}\n" for a, b, score in rows))
    split = sentence_similarity.read_split(file, aligner)
    assert split.features.shape == (64, 4)
    assert (split.features <= 0).all()
    # Only the features now tell the pairs apart, so the model without them can learn nothing.
    wanted = torch.rand(64, generator=torch.Generator().manual_seed(0))
    split = split._replace(features=wanted[:, None].expand(-1, 4), similarities=wanted)
    scores = []
    for features in (False, True):
        torch.manual_seed(1)
        settings = {"features": features, "epochs": 40, "device": torch.device("cpu")}
        scores += sentence_similarity.fine_tune(encoder.name, split, [split], **settings)
    assert scores[1] > scores[0] + 20


@pytest.mark.parametrize("variant", semicrf.VARIANTS)
def test_each_ablation_of_the_semi_crf_trains(variant, encoder, monkeypatch):
    monkeypatch.setattr(gold, "multimwa", lambda name: copies(8))
    recipe = Recipe.read(CONFIGS / "semicrf.cfg")
    blueprint = replace(recipe.blueprint.overridden({"taps": None, "blocks": 1}), encoder=encoder)
    recipe = replace(recipe, blueprint=blueprint, warmup_steps=1, learning_rate=0.01, batch_size=4)
    model = semicrf.train(recipe, semicrf.VARIANTS[variant][0], 25, "cpu")
    assert semicrf.macro_scores(model, copies(8))[0] > 60


def test_binaryaligns_tables(encoder, tmp_path, monkeypatch, capsys):
    blueprint = Blueprint("binaryalign-screened", encoder, {"screen": {"blocks": 1, "channels": 8}})
    preset = str(tmp_path / "tiny.safetensors")
    write_preset(build(blueprint), blueprint, Path(preset))
    monkeypatch.setattr(
        gold, "classic", lambda: dict.fromkeys(binaryalign_tables.SETS, copies(152))
    )
    monkeypatch.setattr(gold, "rwth", dict)
    monkeypatch.setattr(gold, "helfi", lambda part: {})
    monkeypatch.setattr(binaryalign_tables, "TABLES_2_3", {"roen": {0: 19.1, 2: 8.8}})
    for schedule in ("SCREEN_SCHEDULE", "MARKER_SCHEDULE"):
        monkeypatch.setattr(binaryalign_tables, schedule, (80, 0.01))
    binaryalign_tables.main("zero-shot", preset, "cpu", every=80)
    binaryalign_tables.main("supervised", preset, "cpu", sets="roen")
    rows = {tuple(line.split(" | ")[:2]): line for line in capsys.readouterr().out.splitlines()}
    assert ("| bidi-avg", "0.0") in rows
    before, after = (float(rows["| roen", count].split(" | ")[2]) for count in "02")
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


def test_marking_doubtful_words_mends_the_screens_mistakes():
    wanted = numpy.eye(4)
    logits = 18 * wanted - 9
    logits[0, 0] = -0.5
    scored = {"a/b": [(logits, numpy.stack([0.98 * wanted + 0.01] * 2), wanted)]}
    (alone, none), (mended, share) = simulate(scored, 0.5, 0.5), simulate(scored, 0.1, 0.5)
    assert (none, share) == (0, 1 / 8)
    assert error_rates(alone)["mean"] > error_rates(mended)["mean"] == 0
