"""Runs the `python` and `sh` blocks of the jobs' pages. A `text` block is the expected output."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from spacy.cli import app as spacy_app
from typer.testing import CliRunner

from spacy_wordalign.cli import app

DOCS = Path(__file__).parents[2] / "docs"
RECIPE = re.compile(r"^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.DOTALL | re.M)
PAGES = ["projection", "markup", "check", "edits", "lexicon", "pair-score", "pictures", "sentences"]


def run(line):
    for prefix, command in (("wordalign ", app), ("python -m spacy ", spacy_app)):
        if line.startswith(prefix):  # in this process, which has torch loaded already
            result = CliRunner().invoke(command, shlex.split(line.removeprefix(prefix)))
            assert result.exit_code == 0, (result.output, result.exception)
            return result.stdout
    return subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("page", PAGES)
def test_recipes(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    recipes = RECIPE.findall((DOCS / f"{page}.md").read_text(encoding="utf-8"))
    assert recipes
    for language, code, expected in recipes:
        if language == "python":
            exec(code, {})
            output = capsys.readouterr().out
        else:
            output = "".join(map(run, code.splitlines()))
        if expected:
            assert output == expected
        for name in re.findall(r"\w+\.(?:html|svg)\b", code):
            assert "voiture" in Path(name).read_text(encoding="utf-8")
