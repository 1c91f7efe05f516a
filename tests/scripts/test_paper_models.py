"""The workflows that train the papers' own aligners, on a tiny encoder and made-up pairs."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import torch
from transformers import AutoConfig, AutoModel

from benchmarks.accuracy import monolingual
from scripts.corpora import gold
from scripts.experiments import stored_links
from scripts.experiments.binaryalign_tables import SETS
from scripts.experiments.decoys import with_decoys
from scripts.experiments.loose_words import with_loose_words
from scripts.experiments.span_head import SpanBlueprint, best_span
from spacy_wordalign import Record, WordAlignment
from spacy_wordalign.nn.blueprint import EncoderSettings
from spacy_wordalign.nn.runner import align, learn
from spacy_wordalign.presets import read_blueprint
from spacy_wordalign.presets.loading import build

ROOT = Path(__file__).parents[2]
# "tea" and "et" have no links, "car" has two, and "thé" and "nous" are cut into pieces.
PAIR = Record(
    ("red", "tea", "car"), ("thé", "nous", "et", "rouge"), WordAlignment([(0, 3), (2, 0), (2, 1)])
)


@pytest.fixture(scope="module")
def encoder_name(tiny_encoders, tmp_path_factory):
    """Its weights are large enough for a marker to reach the other side from the start."""
    folder = tmp_path_factory.mktemp("encoder")
    shutil.copytree(tiny_encoders["wordpiece"], folder, dirs_exist_ok=True)
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(folder, initializer_range=0.2)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder.as_posix()


@pytest.fixture
def run_tiny(run_workflow, encoder_name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "project.yml", ".")
    shutil.copytree(ROOT / "configs", "configs")
    shutil.copytree(ROOT / "scripts/experiments", "scripts/experiments")
    monkeypatch.setattr(gold, "czenali", lambda: [PAIR] * 2)  # The first gets decoys.
    for corpus in ("swedish", "multimwa"):
        monkeypatch.setattr(gold, corpus, lambda *_: [PAIR])
    monkeypatch.setattr(gold, "classic", lambda: dict.fromkeys(SETS, [PAIR]))
    monkeypatch.setattr(gold, "rwth", dict)

    def run(workflow, steps, *more):
        encoder = {
            "name": encoder_name,
            "layers": 2,
            "tuned_layers": 2,
            "int8": "false",
            "mixed_precision": "false",
        }
        overrides = [f"components.word_aligner.model.encoder.{k}={x}" for k, x in encoder.items()]
        overrides += [f"training.max_steps={steps}", "training.optimizer.learn_rate.warmup_steps=1"]
        run_workflow(workflow, device="cpu", overrides=" ".join([*overrides, *more]))

    return run


HEADS = "training.before_update.heads=[[1,0]]"


def test_the_semi_crf_learns_a_pair(run_tiny, monkeypatch, capsys):
    run_tiny("fit-semicrf-paper", 20)
    file = "training/semicrf-paper/model.safetensors"
    settings = read_blueprint(Path(file)).settings
    assert settings["both_orders"] and not settings["word_features"]
    monkeypatch.setattr(sys, "argv", ["", "--preset", file, "--ablations"])
    monolingual.main()
    assert "| mtref-test, Sure+Poss: ours | 100.0 | 100.0 |" in capsys.readouterr().out


def test_binaryalign_learns_a_pair_and_a_second_run_repeats_no_work(run_tiny, monkeypatch, capsys):
    settings = [HEADS, "components.word_aligner.model.marked_words=null"]
    settings += ["training.optimizer.learn_rate.initial_rate=0.01"]
    for trains in (True, False):
        run_tiny("binaryalign-unseen", 60, *settings)
        printed = capsys.readouterr().out
        assert ("holds the weights" in printed) == trains
        assert "| binaryalign-unseen" + " | 0.0" * 7 in printed
        assert "| At 0.5, the best on dev" + " | 0.0" * 7 in printed
        assert "| untranslated | 100.0 (84.4)" in printed
        assert "| 14.1 | 14.7 |" in printed
        monkeypatch.delattr(stored_links, "align", raising=False)


def test_the_span_baseline_and_its_control_differ_only_in_their_heads(run_tiny, capsys):
    run_tiny("span-baseline", 1, HEADS)
    runs = [Path("training", x) for x in ("span", "binaryalign-unseen", "span-mtref")]
    span, control, mtref = (read_blueprint(x / "model.safetensors") for x in runs)
    assert (span.architecture, control.architecture, mtref) == ("span", "binaryalign", span)
    assert span.encoder == control.encoder and not control.settings["marked_share"]
    assert [json.loads((x / "scores.json").read_text())["steps"] for x in runs] == [1] * 3
    printed = capsys.readouterr().out
    assert printed.index("(81.5)") < printed.index("(84.4)") < printed.index("| span-mtref |")


def test_the_span_head_learns_a_pair(encoder_name):
    torch.manual_seed(0)
    encoder = EncoderSettings(encoder_name)
    model = build(SpanBlueprint("span", encoder, {"marked_words": None}))
    optimizer = torch.optim.Adam(dict(model.trained_parameters()).values(), 0.01)
    for _ in range(60):
        optimizer.zero_grad()
        learn(model, gold.texts([PAIR]), [PAIR.alignment])
        optimizer.step()
    for model.merge in ("forward", "reverse", "average"):
        assert align(model, gold.texts([PAIR]))[0].pairs == PAIR.alignment.pairs


def test_the_span_head_learns_nothing_from_possible_links(encoder_name):
    model = build(SpanBlueprint("span", EncoderSettings(encoder_name), {"marked_words": None}))
    texts = [(["tea"], ["thé"])]
    assert learn(model, texts, [WordAlignment([])]) > 0
    assert learn(model, texts, [WordAlignment([], possible=[(0, 0)])]) == 0


@pytest.mark.parametrize(
    ("starts", "ends", "row"),
    [
        ([0.1, 0.6, 0.2, 0.1], [0.1, 0.1, 0.7, 0.1], [0.42, 0.42, 0]),
        ([0.6, 0.4, 0, 0], [0.6, 0.4, 0, 0], [0, 0, 0]),
        ([0, 0.1, 0, 0.9], [0, 0.8, 0, 0.2], [0, 0, 0.18]),  # no span ends before its start
        ([0.7, 0, 0.3, 0], [0.1, 0, 0.9, 0], [0, 0.27, 0]),  # none starts at "no answer"
    ],
)
def test_the_best_span(starts, ends, row):
    assert best_span(torch.tensor([starts, ends]).T).tolist() == pytest.approx(row)


def test_stored_links_are_not_used_for_other_weights_or_pairs(tmp_path, monkeypatch):
    monkeypatch.setattr(stored_links, "align", lambda link, *_: [WordAlignment([link])])
    for k, weights, word, wanted in [
        (0, "a", "x", 0),
        (1, "a", "x", 0),
        (2, "b", "x", 2),
        (3, "b", "y", 3),
    ]:
        (tmp_path / "weights").write_text(weights)
        (links,) = stored_links.stored_links(
            (0, k), tmp_path / "weights", [([word], [word])], tmp_path
        )
        assert links == WordAlignment([(0, wanted)])


def test_decoys_keep_every_link_and_link_their_signs():
    links = WordAlignment(PAIR.alignment.pairs, possible=[(1, 2)])
    plain = Record(PAIR.source, PAIR.target, links)

    def linked_words(record, pairs):
        return {(record.source[i], record.target[j]) for i, j in pairs}

    records = with_decoys([plain] * 30)
    assert sum(record == plain for record in records) == 20
    for record in records[::3]:
        rows, columns = (
            [k for k, word in enumerate(side) if not word.isalpha()]
            for side in (record.source, record.target)
        )
        signs, sure = set(zip(rows, columns, strict=True)), record.alignment.sure
        assert len(signs) == 2 and signs | {(rows[0] + 1, columns[0] + 1)} <= sure
        assert linked_words(record, sure - signs) == linked_words(plain, links.sure)
        assert linked_words(record, record.alignment.possible) == {("tea", "et")}


def test_loose_words_keep_the_links_of_the_words_that_they_come_from():
    links = WordAlignment([(1, 0), (2, 1)], possible=[(0, 1)])
    plain = Record(("the", "red", "castle"), ("rudý", "zámeček"), links)
    records = with_loose_words([plain] * 100)
    assert records[:100] == [plain] * 100
    found = {x.target: (x.alignment.sure, x.alignment.possible) for x in records[100:]}
    assert found == {
        plain.target: (links.sure, links.possible),
        ("rudý", "the", "zámeček"): ({(0, 1), (1, 0), (2, 2)}, set()),
        **{
            ("rudý", "zámeček"[:k], "zámeček"[k:]): ({(1, 0), (2, 1), (2, 2)}, {(0, 1), (0, 2)})
            for k in (4, 5, 6)
        },
    }
