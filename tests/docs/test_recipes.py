"""Runs the manual's `python` and `sh` blocks. A `text` block after one is its expected output.

Blocks that need the reader's own files or hardware are marked `py` or `bash`, and are not run.
"""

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
PAGES = {
    path.relative_to(DOCS).with_suffix("").as_posix(): recipes
    for path in sorted(DOCS.rglob("*.md"))
    if (recipes := RECIPE.findall(path.read_text(encoding="utf-8")))
}


def run(line):
    for prefix, command in (("wordalign ", app), ("python -m spacy ", spacy_app)):
        if line.startswith(prefix):  # in this process, which has torch loaded already
            result = CliRunner().invoke(command, shlex.split(line.removeprefix(prefix)))
            assert result.exit_code == 0, (result.output, result.exception)
            return result.stdout
    return subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout


def test_the_tutorial_and_the_guides_are_run():
    assert {"tutorial", "guides/align", "guides/check", "guides/labels"} <= PAGES.keys()


@pytest.mark.parametrize("page", PAGES)
def test_recipes(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code, expected in PAGES[page]:
        if language == "python":
            exec(code, names)
            output = capsys.readouterr().out
        else:
            output = "".join(map(run, code.splitlines()))
        if expected:
            assert output == expected
        for name in re.findall(r"\w+\.(?:html|svg)\b", code):
            assert "voiture" in Path(name).read_text(encoding="utf-8")
