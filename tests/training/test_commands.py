"""`wordalign train` and `wordalign init`."""

import os
import re
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner
from weasel.util import load_project_config

from spacy_wordalign import WordAligner
from spacy_wordalign.cli import app
from spacy_wordalign.nn.blueprint import REGISTERED_NAMES
from spacy_wordalign.presets import read_blueprint

ROOT = Path(__file__).parents[2]
GOLD = "a red car\tune voiture rouge\t0-0 1-2 2-1\nThe dog sleeps\tLe chien dort\t0-0 1-1 2-2\n"


def wordalign(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def train(tiny_preset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("l'or $1.tsv").write_text(GOLD)
    return lambda *more: wordalign("train", "l'or $1.tsv", "-p", tiny_preset, "--steps", 2, *more)


def test_the_output_is_a_preset_file_or_a_pipeline(train):
    result = train("-o", "mine.safetensors", "--test", ROOT / "assets/sample-dev.jsonl")
    assert "1 of the 2 pairs are held out" in result.output
    assert re.search(r"on 30 test pairs\n.*AER.*\nbefore .*\nafter ", result.output)
    for _ in range(2):
        assert train("-o", "mine", "-p", "mine.safetensors").exit_code == 0
    assert sorted(os.listdir()) == ["l'or $1.tsv", "mine", "mine.safetensors"]
    Path("mine.safetensors").unlink()
    assert spacy.load("mine").get_pipe("word_aligner").align_words([(["a"], ["une"])])[0].words


@pytest.mark.parametrize("architecture", REGISTERED_NAMES)
def test_a_preset_of_every_architecture_is_fine_tuned(train, tiny_config, architecture):
    model = {"@architectures": architecture, "encoder": tiny_config["model"]["encoder"]}
    spacy.blank("xx").add_pipe("word_aligner", config={"model": model}).save_preset("a.safetensors")
    result = train("-p", "a.safetensors", "-o", "b.safetensors")
    assert float(re.search(r"(?m)^ +\d +2 +(\S+)", result.output)[1]) > 0
    assert read_blueprint(Path("b.safetensors")) == read_blueprint(Path("a.safetensors"))


def test_gold_in_several_files_takes_the_input_options(train, tiny_preset):
    for name, text in [("en", "a car"), ("fr", "une voiture"), ("links", "1-1 2-2")]:
        Path(name).write_text(text + "\n")
    options = ["--dev", "en,fr,links", "--gold-base", 1, "-p", tiny_preset, "--steps", 1]
    result = wordalign("train", "en", "--target", "fr", "--links", "links", "-o", "m", *options)
    assert "1 of these were trained on" in result.output


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (".", "holds other files"),
        ("-", "standard output"),
        ("l'or $1.tsv", "is a file"),
        ("l'or $1.tsv/mine", "not a folder"),
        (None, "already an input"),
    ],
)
def test_an_output_that_would_do_harm_is_refused(train, tiny_preset, output, message):
    result = train("-o", output or tiny_preset)
    assert result.exit_code == 1 and message in result.output
    assert os.listdir() == ["l'or $1.tsv"]


def test_a_stopped_run_resumes(train, monkeypatch):
    def fail(self, path):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(WordAligner, "save_preset", fail)
        assert train("-o", "mine.safetensors").exit_code == 1
    assert "Resuming from step 2" in train("-o", "mine.safetensors").output


def test_a_gpu_that_is_absent_is_an_error(train):
    result = train("-o", "mine", "--gpu-id", 99)
    assert result.exit_code == 1 and "cuda:99" in result.output


def test_a_pipeline_does_not_keep_the_device_that_trained_it(train):
    train("-o", "mine", "--device", "auto")
    saved = spacy.util.load_config("mine/config.cfg")["components"]["word_aligner"]
    assert (
        saved["device"]
        == spacy.blank("xx").get_factory_meta("word_aligner").default_config["device"]
    )


def test_init_writes_a_project_that_needs_no_clone(tmp_path):
    assert wordalign("init", tmp_path).exit_code == 0
    project = load_project_config(tmp_path)
    assert {"train", "few-shot", "adapt"} <= project["workflows"].keys()
    assert not re.search(r"scripts|benchmarks|\$\{", str(project["commands"]))
    configs = {file.name for file in (ROOT / "configs").glob("*.cfg")}
    assert set(os.listdir(tmp_path / "configs")) == configs
    assert (tmp_path / "assets/sample-dev.jsonl").exists()


def test_init_replaces_no_edited_file(tmp_path):
    for _ in range(2):
        assert wordalign("init", tmp_path).exit_code == 0
    (tmp_path / "configs/adapt.cfg").write_text("mine")
    assert "adapt.cfg exists and differs" in wordalign("init", tmp_path).output
    assert (tmp_path / "configs/adapt.cfg").read_text() == "mine"
