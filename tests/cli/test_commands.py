"""The commands that load no model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_wordalign.cli import app

CLASSIC = Path(os.environ.get("WORDALIGN_DATA", "data"), "classic").absolute()


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, stdin=None, **files):
        for name, text in files.items():
            Path(name).write_text(text)
        return CliRunner().invoke(app, command, input=stdin, catch_exceptions=False)

    return run


def test_score_prints_fractions(run):
    result = run("score gold - --gold-base 1 --json", "0-0 1-1 2-0\n", gold="1-1 2p2 3-3\n")
    expected = {"aer": 2 / 5, "precision": 2 / 3, "recall": 1 / 2, "f1": 4 / 7}
    assert json.loads(result.stdout) == pytest.approx(expected)


@pytest.mark.skipif(not CLASSIC.is_dir(), reason="needs the public corpora in WORDALIGN_DATA")
@pytest.mark.parametrize(
    ("name", "aer"), [("enfr", 0.0407), ("roen", 0.2075), ("jaen", 0.3736), ("zhen", 0.1331)]
)
def test_score_gives_awesome_aligns_known_results(run, name, aer):
    files = [str(CLASSIC / f"{name}.{kind}") for kind in ("gold", "awesome-align.out")]
    result = run(["score", *files, "--gold-base", "1", "--json"])
    assert round(json.loads(result.stdout)["aer"], 4) == aer


@pytest.mark.parametrize(
    ("gold", "cause"), [("1-2 2-4 3-7", "1-based"), ("1-0 3-1 6-2", "reversed")]
)
def test_score_says_when_the_gold_is_read_wrongly(run, gold, cause):
    assert cause in run("score gold found", gold=gold, found="0-1 1-3 2-6").stderr


def test_score_refuses_files_that_do_not_match(run):
    assert "different lengths" in run("score gold found", gold="0-0\n0-0\n", found="0-0\n").stderr
    assert "out of range" in run("score gold found", gold="a\tb\t0-0\n", found="0-5\n").stderr


@pytest.mark.parametrize("found", ["0-0\n", "\n0-0\n"])
def test_score_takes_predictions_with_or_without_a_line_for_the_header(run, found):
    result = run("score gold found --json", gold="source\ttarget\tlinks\na\tb\t0-0\n", found=found)
    assert json.loads(result.stdout)["aer"] == 0


@pytest.mark.parametrize(
    ("options", "links"),
    [("-m intersect", "0-0"), ("-m union", "0-0 1-1 3-1 4-4"), ("", "0-0 1-1 4-4")],
)
def test_symmetrize(run, options, links):
    result = run(f"symmetrize a b {options}", a="0-0 1-1\n\n", b="0-0 3-1 4-4\n\n")
    assert result.stdout == f"{links}\n\n"


def test_symmetrize_notices_a_reversed_file(run):
    assert "--flip-reverse" in run("symmetrize a b", a="0-1 1-3 2-6\n", b="1-0 3-1 6-2\n").stderr
    assert run("symmetrize a b --flip-reverse -m union").stdout == "0-1 1-3 2-6\n"


def test_convert_joins_parallel_files_and_links(run):
    run("convert en out.spacy --target fr --links gold", en="a  b\n", fr="c\n", gold="1-0\n")
    data = json.loads(run("convert out.spacy").stdout)
    assert (data["source"], data["links"], data["unaligned_source"]) == (
        ["a", "b"],
        [[1, 0, 1]],
        [0],
    )
    assert json.loads(run("convert en --target fr").stdout)["source_offsets"] == [[0, 1], [3, 4]]


def test_a_failed_conversion_leaves_the_old_file(run):
    result = run("convert pairs out --to jsonl", pairs="a ||| b\nbad\n", out="old")
    assert result.exit_code == 1 and "pairs, line 2" in result.stderr
    assert sorted(os.listdir()) == ["out", "pairs"] and Path("out").read_text() == "old"


def test_tokens_with_blanks_are_refused_where_they_would_shift_links(run):
    result = run("convert --to tsv", '{"source": ["máy bay"], "target": ["plane"]}')
    assert result.exit_code == 1 and "holds a blank" in result.stderr


def test_help_and_score_import_no_model_library(tmp_path):
    (tmp_path / "links").write_text("0-0\n")
    for arguments in (["--help"], ["score", "links", "links"]):
        command = [sys.executable, "-X", "importtime", "-m", "spacy_wordalign.cli", *arguments]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        imported = {line.split("|")[-1].strip() for line in log.stderr.splitlines()}
        assert "typer" in imported and not imported & {"spacy", "torch", "ray"}


def test_spacy_finds_the_commands(tmp_path):
    from spacy.cli import app as spacy_app
    from spacy.util import registry

    registry.cli.get_all()
    (tmp_path / "links").write_text("0-0\n")
    result = CliRunner().invoke(spacy_app, ["wordalign", "score", *[str(tmp_path / "links")] * 2])
    assert result.stdout.split()[:2] == ["aer", "0.0000"]
