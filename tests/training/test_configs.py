from pathlib import Path

import pytest
import spacy
import torch
from spacy.cli import app
from typer.testing import CliRunner

from spacy_wordalign.training import mixture
from spacy_wordalign.training.train import train

ROOT = Path(__file__).parents[2]
CONFIGS = sorted(ROOT.glob("configs/*.cfg"))


OLD_NAMES = {"adapt": "fine-tune", "binaryalign": "binaryalign-shared"}


@pytest.mark.parametrize("old", OLD_NAMES)
def test_an_older_name_is_the_same_config(old):
    old, new = (spacy.util.load_config(ROOT / f"configs/{x}.cfg") for x in (old, OLD_NAMES[old]))
    assert old == new


@pytest.fixture(params=[path.stem for path in CONFIGS if path.stem not in OLD_NAMES])
def config_file(request, tiny_configs, tiny_preset, tmp_path):
    config = spacy.util.load_config(tiny_configs / f"{request.param}.cfg")
    assert config.keys() <= spacy.blank("xx").config.keys()  # spaCy ignores other sections
    aligner = config["components"]["word_aligner"]
    if "model" not in aligner:
        aligner["preset"] = str(tiny_preset)
    config["initialize"]["components"].get("word_aligner", {}).pop("start_from", None)
    config.to_disk(tmp_path / "config.cfg")
    return tmp_path / "config.cfg"


def spacy_command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_spacy_accepts_the_config(config_file, tmp_path, monkeypatch):
    monkeypatch.setattr(mixture, "_SHORTEST_EPOCH", 1)
    paths = [f"--paths.{x}={ROOT}/assets/sample-{x}.jsonl" for x in ("train", "dev")]
    assert "Config is valid" in spacy_command("debug", "config", config_file)
    assert "Corpus is loadable" in spacy_command("debug", "data", config_file, *paths)
    spacy_command("assemble", config_file, tmp_path / "assembled")
    assert spacy.load(tmp_path / "assembled").pipe_names == ["word_aligner"]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_config_trains(config_file, device, tmp_path, capsys):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("There is no CUDA device.")
    gold = tmp_path / "gold.tsv"
    gold.write_text("a red car\tune voiture rouge\t0-0 1-2 2-1\n")
    overrides = {"paths.train": str(gold), "paths.dev": str(gold), "training.max_steps": 1}
    config = spacy.util.load_config(config_file, overrides)
    config["components"]["word_aligner"]["device"] = device
    assert train(config, tmp_path / "model", tmp_path / "unfinished")["steps"] == 1
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    (loss,) = [row[2] for row in rows if row[1:2] == ["1"] and row[0].isdigit()]
    assert float(loss) > 0
