"""`wordalign show`."""

import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_wordalign.cli import app

FILES = {
    "links.txt": "0-3 1-2 2-0 3-1\n0-0\n",
    "pairs.txt": "Ada saw New York ||| New York sah Ada\nBye Bob ||| Tschüss\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def run(command, code=0):
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_show_compares_with_one_based_gold():
    Path("gold.txt").write_text("1-4 2-3 3-1 4-2\n2-1\n")
    run("show pairs.txt out.svg --links links.txt --gold gold.txt --gold-base 1")
    picture = Path("out.svg").read_text(encoding="utf-8")
    assert picture.startswith("<svg") and "AER 0.0%" in picture and "AER 100.0%" in picture


def test_show_says_when_it_stops_early():
    result = run("show pairs.txt --links links.txt --limit 1 --view matrix")
    assert "Drawing pairs 1 to 1" in result.stderr and "Bob" not in result.stdout
    assert "Ada" not in run("show pairs.txt --links links.txt --start 2").stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("show pairs.txt --view arcs", "choose from"),
        ("show pairs.txt --view gold", "no gold links"),
        ("show pairs.txt -o out.png", "html, svg"),
    ],
)
def test_mistakes_are_named(command, message):
    assert message in run(command, 1).stderr


def test_the_jobs_align_when_there_are_no_links(tiny_pipeline):
    model = f"--model {tiny_pipeline} --threshold 0"
    assert 'class="line' in run(f"show 'green tea' 'thé vert' {model}").stdout
