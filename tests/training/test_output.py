import shutil
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from spacy_wordalign import InputError
from spacy_wordalign.cli import app
from spacy_wordalign.training.output import check_output

NOTES = ["notes.txt", "gold/pairs.tsv", "vocab/.mine", "word_aligner/model/README.md"]


@pytest.mark.parametrize("command", ["train --steps 1", "adapt"])
def test_the_users_files_in_an_output_folder_survive(command, tiny_pipeline, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spacy.load(tiny_pipeline).get_pipe("word_aligner").save_preset("tiny.safetensors")
    Path("gold.tsv").write_text("".join(f"a dog {k}\tle chien {k}\t1-1\n" for k in range(20)))
    shutil.copytree(tiny_pipeline, "out")
    for path in (Path("out", name) for name in NOTES):
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    result = CliRunner().invoke(app, f"{command} gold.tsv -p tiny.safetensors -o out")
    assert result.exit_code == 0, result.output
    assert [Path("out", name).read_text() for name in NOTES] == ["mine"] * len(NOTES)
    assert spacy.load(Path("out")).get_pipe_config("word_aligner")["preset"] == "tiny.safetensors"


def test_a_pipeline_with_other_components_is_not_replaced(tiny_pipeline, tmp_path):
    nlp = spacy.load(tiny_pipeline)
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path)
    check_output(tmp_path, components=["sentencizer"])
    with pytest.raises(InputError, match="holds other files"):
        check_output(tmp_path)
    (tmp_path / "config.cfg").write_text("my own settings")
    with pytest.raises(InputError, match="holds other files"):
        check_output(tmp_path)
