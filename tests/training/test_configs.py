import shutil
from pathlib import Path

import pytest
import spacy
from spacy.cli import app
from transformers import AutoConfig, AutoModel
from typer.testing import CliRunner

from spacy_wordalign.training.train import train

ROOT = Path(__file__).parents[2]
CONFIGS = sorted(ROOT.glob("configs/*.cfg"))


@pytest.fixture(scope="module")
def deep_encoder(tiny_encoders, tmp_path_factory):
    """As deep as the real encoders, so that no setting that counts layers has to change."""
    folder = tmp_path_factory.mktemp("deep")
    shutil.copytree(tiny_encoders["wordpiece"], folder, dirs_exist_ok=True)
    config = AutoConfig.from_pretrained(folder, num_hidden_layers=12)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


def blocks(section):
    yield section
    for value in section.values():
        if isinstance(value, dict):
            yield from blocks(value)


@pytest.fixture(params=CONFIGS, ids=[path.stem for path in CONFIGS])
def config_file(request, deep_encoder, tiny_preset, tmp_path):
    config = spacy.util.load_config(request.param)
    aligner = config["components"]["word_aligner"]
    if "model" not in aligner:
        aligner["preset"] = str(tiny_preset)
    for block in blocks(aligner):
        if block.get("@architectures", "").startswith("spacy-wordalign.Encoder."):
            block.update(name=str(deep_encoder), revision=None)
    config["initialize"]["components"].get("word_aligner", {}).pop("start_from", None)
    config.to_disk(tmp_path / "config.cfg")
    return tmp_path / "config.cfg"


def spacy_command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_spacy_accepts_the_config(config_file, tmp_path):
    paths = [f"--paths.{x}={ROOT}/assets/sample-{x}.jsonl" for x in ("train", "dev")]
    assert "Config is valid" in spacy_command("debug", "config", config_file)
    assert "Corpus is loadable" in spacy_command("debug", "data", config_file, *paths)
    spacy_command("assemble", config_file, tmp_path / "assembled")
    assert spacy.load(tmp_path / "assembled").pipe_names == ["word_aligner"]


def test_the_config_trains(config_file, tmp_path, capsys):
    gold = tmp_path / "gold.tsv"
    gold.write_text("a red car\tune voiture rouge\t0-0 1-2 2-1\n")
    overrides = {"paths.train": str(gold), "paths.dev": str(gold), "training.max_steps": 1}
    config = spacy.util.load_config(config_file, overrides)
    assert train(config, tmp_path / "model", tmp_path / "unfinished")["steps"] == 1
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    (loss,) = [row[2] for row in rows if row[:2] == ["0", "1"]]
    assert float(loss) > 0
