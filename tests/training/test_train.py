import json
import shutil
from pathlib import Path

import pytest
import spacy
import torch
import weasel.util.commands
from spacy.cli.train import train as spacy_train
from spacy.language import Language
from spacy.training import Example

from spacy_wordalign import WordAligner
from spacy_wordalign.layers.optimizer import _current
from spacy_wordalign.presets import read_blueprint
from spacy_wordalign.training import prepare, train
from spacy_wordalign.training.checkpoints import Checkpoints, Progress
from spacy_wordalign.training.corpus import create_corpus

ROOT = Path(__file__).parents[2]
GOLD = "a red car\tune voiture rouge\t0-0 1-2 2-1\nThe dog sleeps\tLe chien dort\t0-0 1-1 2-2\n"


@pytest.fixture
def project(tmp_path, tiny_config, monkeypatch):
    """A copy of the project with configs/tiny.cfg, and two pairs as the corpus `two`."""
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config={"model": tiny_config["model"]})
    config = nlp.config
    for name in ("train", "dev"):
        config["corpora"][name] = {"@readers": "spacy-wordalign.Corpus.v1"}
        config["corpora"][name]["path"] = f"${{paths.{name}}}"
    config["training"].update(max_steps=25, eval_frequency=10)
    config["training"]["optimizer"]["learn_rate"] = 0.01
    config["training"]["batcher"] = {"@batchers": "spacy.batch_by_sequence.v1", "size": 2}
    monkeypatch.chdir(tmp_path)
    Path("configs").mkdir()
    config.to_disk("configs/tiny.cfg")
    shutil.copy(ROOT / "project.yml", ".")
    shutil.copy(ROOT / "configs/fine-tune.cfg", "configs")
    shutil.copytree(ROOT / "assets", "assets")
    Path("l'or 1.tsv").write_text(GOLD)
    prepare.main(Path("two"), train="l'or 1.tsv", holdout=0)


@pytest.fixture(params=["posix", "windows"])
def run_project(request, project, run_workflow, monkeypatch):
    monkeypatch.setattr(weasel.util.commands, "is_windows", request.param == "windows")
    return run_workflow


def fit(overrides=""):
    train.main(Path("configs/tiny.cfg"), Path("two"), Path("out"), overrides=overrides)
    return json.loads(Path("out/scores.json").read_text())


def saved_f1():
    nlp = spacy.load("out/model-best")
    return nlp.evaluate(create_corpus(Path("two/dev.spacy"))(nlp))["align_f"]


def test_the_train_workflow_runs_on_the_sample(run_project, capsys):
    run_project("train", config="tiny", overrides="training.max_steps=2 training.seed=1")
    output, errors = capsys.readouterr()
    assert "Scores on 30 dev pairs" in output and "chose the model" in output
    assert "ended after 6 of the 100 training pairs" in output and "Macro" in output
    assert "target words as unknown" in errors and "source words" not in errors
    assert {path.name for path in Path("training/aligner").iterdir()} == {
        "model-best",
        "scores.json",
    }


def test_few_shot_adapts_a_preset_and_leaves_it_untouched(run_project, tiny_pipeline, capsys):
    spacy.load(tiny_pipeline).get_pipe("word_aligner").save_preset("tiny.safetensors")
    preset = Path("tiny.safetensors").read_bytes()
    gold = {"train": "l'or 1.tsv", "test": "assets/sample-dev.jsonl"}
    run_project("few-shot", preset="tiny.safetensors", overrides="training.max_steps=2", **gold)
    output = capsys.readouterr().out
    assert "1 of the 2 pairs are held out" in output and "Scores on 30 test pairs" in output
    assert Path("tiny.safetensors").read_bytes() == preset
    adapted = spacy.load("training/aligner/model-best")
    examples = list(create_corpus(Path("l'or 1.tsv"))(adapted))
    assert adapted.update(examples, sgd=adapted.resume_training())["word_aligner"] > 0


def test_the_adapt_workflow_writes_a_preset_that_can_be_fine_tuned(run_project, tiny_preset):
    shutil.copy("assets/sample-dev.jsonl", "l'or 2.jsonl")
    run_project("adapt", text="l'or 2.jsonl", preset=tiny_preset.as_posix(), name="my own")
    assert read_blueprint(Path("training/my own.safetensors")).lexical is not None
    gold = {"train": "l'or 1.tsv", "overrides": "training.max_steps=1"}
    run_project("few-shot", preset="training/my own.safetensors", **gold)
    assert hasattr(
        spacy.load("training/aligner/model-best").get_pipe("word_aligner").module, "lexicon"
    )


def test_a_backslash_that_weasel_misread_is_named(run_project):
    with pytest.raises(SystemExit, match="forward slashes"):
        run_project("convert", train=r"data\new.tsv")


def test_training_improves_and_the_last_step_is_scored(project, capsys):
    scores = fit()
    assert scores["steps"] == 25
    assert scores["dev"]["before"]["align_f"] < scores["dev"]["after"]["align_f"] == saved_f1()
    assert "2 of these were trained on" in capsys.readouterr().out


def test_a_worse_model_is_never_the_best(project, capsys):
    fit()
    spacy.load("out/model-best").get_pipe("word_aligner").save_preset("good.safetensors")
    good = saved_f1()
    Path("wrong.tsv").write_text(GOLD.replace("0-0 1-2 2-1", "0-2").replace("0-0 1-1 2-2", "2-0"))
    config = spacy.util.load_config("configs/tiny.cfg")
    config["components"]["word_aligner"].update(model=None, preset="good.safetensors")
    config.to_disk("configs/tiny.cfg")
    scores = fit("paths.train=wrong.tsv training.patience=20")
    assert (scores["best_step"], scores["steps"], saved_f1()) == (0, 20, good)
    assert "the starting point" in capsys.readouterr().out


def test_with_no_weighted_score_the_last_step_is_kept(project):
    scores = fit("training.score_weights.align_f=0")
    assert scores["best_step"] == scores["steps"] == 25
    assert scores["dev"]["after"]["align_f"] == saved_f1() > 0


def test_a_stopped_run_resumes_at_its_place_in_the_schedule(project, monkeypatch, capsys):
    config = spacy.util.load_config("configs/tiny.cfg")
    schedule = {"initial_rate": 0.01, "warmup_steps": 0, "total_steps": 50}
    config["training"]["optimizer"]["learn_rate"] = {"@schedules": "warmup_linear.v1"} | schedule
    config.to_disk("configs/tiny.cfg")
    finish_update, rates = WordAligner.finish_update, []

    def stop_once(self, optimizer):
        rates.append(_current(optimizer, "learn_rate"))
        if len(rates) == 23:
            raise KeyboardInterrupt
        finish_update(self, optimizer)

    monkeypatch.setattr(WordAligner, "finish_update", stop_once)
    with pytest.raises(KeyboardInterrupt):
        fit()
    assert fit()["steps"] == 25 and len(rates) == 23 + 5
    assert rates[23] == rates[21] < rates[20]
    assert "Resuming from step 20" in capsys.readouterr().out


@pytest.fixture
def augmenting(project):
    """configs/tiny.cfg with the fine-tuning recipe, for 48 steps."""
    config = spacy.util.load_config("configs/fine-tune.cfg")
    config["components"] = spacy.util.load_config("configs/tiny.cfg")["components"]
    config["training"].update(max_steps=48, eval_frequency=4)
    config["training"]["optimizer"]["learn_rate"].update(initial_rate=0.015, warmup_steps=1)
    config.to_disk("configs/tiny.cfg")


def trained_weights(pipeline):
    return spacy.load(pipeline).get_pipe("word_aligner").module.preset_state()


@pytest.mark.parametrize("optimizer", ["Adam.v1", "spacy-wordalign.Soap.v1"])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(augmenting, monkeypatch, optimizer):
    config = spacy.util.load_config("configs/tiny.cfg")
    config["training"]["optimizer"]["@optimizers"] = optimizer
    config.to_disk("configs/tiny.cfg")
    assert fit()["best_step"] > 4
    unbroken, save = trained_weights("out/model-best"), Checkpoints.save

    def stop(self, progress):
        save(self, progress)
        if progress.step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoints, "save", stop)
        fit()
    Path("out/unfinished/notes.txt").write_text("mine")
    fit()
    torch.testing.assert_close(trained_weights("out/model-best"), unbroken, rtol=0, atol=1e-6)
    assert [path.name for path in Path("out/unfinished").iterdir()] == ["notes.txt"]


def test_spacy_train_and_the_project_give_the_same_model(augmenting, run_workflow):
    once = "training.eval_frequency=48"  # Of two steps with equal scores, spaCy keeps the later.
    run_workflow("few-shot", config="tiny", train="l'or 1.tsv", holdout=0, overrides=once)
    assert json.loads(Path("training/aligner/scores.json").read_text())["best_step"] > 0
    paths = {f"paths.{name}": f"corpus/aligner/{name}.spacy" for name in ("train", "dev")}
    spacy_train("configs/tiny.cfg", "plain", overrides=paths | {"training.eval_frequency": 48})
    ours, theirs = (trained_weights(f"{x}/model-best") for x in ("training/aligner", "plain"))
    torch.testing.assert_close(ours, theirs, rtol=0, atol=1e-6)


def test_a_failed_run_leaves_the_earlier_model(project, monkeypatch, capsys):
    fit("training.max_steps=1")
    before = {path: path.read_bytes() for path in Path("out/model-best").rglob("*.*")}

    def fail(self, path):
        path.mkdir()
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(Language, "to_disk", fail)
        fit("training.max_steps=2")
    assert before and all(path.read_bytes() == data for path, data in before.items())
    assert fit("training.max_steps=1")["steps"] == 1
    assert "Resuming" not in capsys.readouterr().out


def test_a_semi_crf_reports_the_gold_that_it_cannot_express(project, tiny_config, capsys):
    config = spacy.util.load_config("configs/tiny.cfg")
    config["components"]["word_aligner"]["model"] = {
        "@architectures": "spacy-wordalign.SemiCRF.v1",
        "encoder": tiny_config["model"]["encoder"],
    }
    config.to_disk("configs/tiny.cfg")
    Path("gap.tsv").write_text("not\tne mange pas\t0-0 0-2\n")
    fit("paths.train=gap.tsv training.max_steps=1")
    assert "could express 2 of the" in capsys.readouterr().out


def test_other_components_are_checkpointed_too(tmp_path):
    def tagger():
        nlp = spacy.blank("en")
        nlp.add_pipe("tagger").add_label("N")
        nlp.get_pipe("tagger").add_label("V")
        return Checkpoints(tmp_path, nlp, nlp.initialize())

    def update(run):
        example = Example.from_dict(run.nlp.make_doc("dogs bark"), {"tags": ["N", "V"]})
        run.nlp.update([example], sgd=run.optimizer)
        return run.nlp.get_pipe("tagger").model.to_bytes()

    unbroken, resumed = tagger(), tagger()
    update(unbroken)
    unbroken.save(Progress("run", start={}, best={"step": 0}))
    resumed.resume(0)
    assert update(resumed) == update(unbroken)


def test_a_loss_that_is_not_finite_ends_the_run(project, monkeypatch, capsys):
    def diverge(self, examples, *, losses, **settings):
        losses[self.name] = float("nan")

    monkeypatch.setattr(WordAligner, "update", diverge)
    assert fit()["best_step"] == 0
    assert "not finite" in capsys.readouterr().err


def test_a_gradient_that_is_not_finite_ends_the_run_with_its_best_model(
    project, monkeypatch, capsys
):
    finish_update, steps = WordAligner.finish_update, []

    def overflow(self, optimizer):
        steps.append(optimizer)
        if len(steps) == 23:
            next(x for x in self.module.parameters() if x.grad is not None).grad.fill_(torch.inf)
        finish_update(self, optimizer)

    monkeypatch.setattr(WordAligner, "finish_update", overflow)
    scores = fit()
    assert scores["steps"] == 20 and saved_f1() == scores["dev"]["after"]["align_f"] > 0
    assert "Stopped early" in capsys.readouterr().err


def test_a_fresh_run_ignores_the_preset_that_the_config_starts_from(project):
    config = spacy.util.load_config("configs/tiny.cfg")
    config["initialize"]["components"] = {"word_aligner": {"start_from": "absent.safetensors"}}
    config.to_disk("configs/tiny.cfg")
    arguments = Path("configs/tiny.cfg"), Path("two"), Path("out")
    with pytest.raises(FileNotFoundError, match="absent"):
        train.main(*arguments)
    train.main(*arguments, overrides="training.max_steps=1", fresh=True)
    assert Path("out/model-best").is_dir()
