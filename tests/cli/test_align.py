"""With a threshold of 0 every word pair is linked, so a line's links show which pair it is."""

import gzip
import json
import os
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
from typer.testing import CliRunner

from spacy_wordalign.cli import app
from spacy_wordalign.formats import read_records
from spacy_wordalign.nn.limits import MAX_WORDS


@pytest.fixture
def run(tmp_path, monkeypatch, tiny_pipeline):
    monkeypatch.chdir(tmp_path)

    def run(command, stdin=None, **files):
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        arguments = [*command.split(), "--model", str(tiny_pipeline), "--threshold", "0"]
        return CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)

    return run


def test_no_bar_is_drawn_over_links_on_a_terminal(run, monkeypatch):
    assert "1 pairs" in run("align", "a ||| b\n").stderr
    terminal = SimpleNamespace(stdout=SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(import_module("spacy_wordalign.cli.align"), "sys", terminal)
    assert "1 pairs" not in run("align", "a ||| b\n").stderr
    assert "1 pairs" in run("align -o links.txt -f pharaoh", "a ||| b\n").stderr


def test_output_line_k_belongs_to_input_line_k(run):
    result = run("align --on-error skip", "a ||| b c\n\n||| b\nbad\na b ||| c\n")
    assert result.stdout == "0-0 0-1\n\n\n\n0-0 1-0\n"
    assert "line 4" in result.stderr and "Skipped 1 malformed line" in result.stderr


def test_a_header_keeps_its_line_among_links_but_is_no_record(run):
    result = run("align table -o out.jsonl --scores scores", table="id\tsource\ttarget\n7\ta\tb\n")
    assert "header" in result.stderr
    data = json.loads(Path("out.jsonl").read_text())
    assert data["id"] == "7"
    assert Path("scores").read_text() == f"\n{data['score']:.6f}\n"


def test_raw_parallel_text_and_side_files(run):
    options = "--source-lang en --output-prob-file probs --output-word-file words -o links.gz"
    run(f"align en fr {options}", en="tea!\n", fr="thé\n")
    assert gzip.decompress(Path("links.gz").read_bytes()) == b"0-0 1-0\n"
    assert Path("words").read_text(encoding="utf-8") == "tea<sep>thé !<sep>thé\n"
    assert [0 < float(p) < 1 for p in Path("probs").read_text().split()] == [True, True]
    assert sorted(os.listdir()) == ["en", "fr", "links.gz", "probs", "words"]


def test_decomposed_accents_give_the_same_scores(run):
    first, second = run("align -f probs", "tea ||| thé\ntea ||| the\u0301\n").stdout.split()
    assert float(first) == pytest.approx(float(second), abs=1e-5)


def test_raw_text_in_a_language_that_spacy_lacks(run):
    result = run("align -f words --target-lang khm --batch-pieces 8", "cat ||| ស្រឡាញ់ឆ្មា\n" * 2)
    assert result.stdout == "cat<sep>ស្រឡាញ់ cat<sep>ឆ្មា\n" * 2
    assert result.stderr.count("ICU") == 1


def test_a_table_keeps_its_own_columns(run):
    result = run("align table -f csv", table="source\ttarget\tnote\na\tb\tmine\n")
    assert result.stdout == "source,target,links,note\na,b,0-0,mine\n"


def test_an_input_is_never_a_working_file(run):
    result = run("align out.partial -o out", **{"out.partial": "a ||| b\n"})
    assert "already an input" in result.stderr
    assert Path("out.partial").read_text() == "a ||| b\n"


def test_spacy_output(run):
    run("align -o out.spacy", "a ||| b c\n\n")
    assert [r.alignment.to_pharaoh() for r in read_records("out.spacy")] == ["0-0 0-1", ""]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("align bad -o out", "bad, line 2"),
        ("align long -o out", "long, line 1: a side has"),
        ("align good bad -o out --from text", "different lengths"),
        ("align missing -o out", "cannot read missing"),
        ("align good -o out --preset fast", "not both"),
        ("align good -o out --source-lang klingon", "no language"),
        ("align good -o out --device abacus", "abacus"),
        ("align good -o out --device cuda:99", "no such device"),
        ("align good -o out --shard 0/2", "from 1 to n"),
        ("align good --resume", "needs --output"),
        ("align out -o out", "already an input"),
    ],
)
def test_a_failed_run_says_why_and_leaves_the_old_output(run, command, message):
    files = {"good": "a ||| b\n", "bad": "a ||| b\nc\n", "long": "a " * MAX_WORDS + "a ||| b"}
    result = run(command, **files, out="old")
    assert result.exit_code == 1 and message in result.stderr
    assert sorted(os.listdir()) == ["bad", "good", "long", "out"]
    assert Path("out").read_text() == "old"


def test_evaluate_reports_each_file_and_the_mean(run):
    files = {"one": "a\ta b\t0-0\n", "two": "a ||| b\n", "gold": "0-0\n"}
    report = json.loads(run("evaluate one two gold --json", **files).stdout)
    assert [file["aer"] for file in report["files"].values()] == pytest.approx([1 / 3, 0])
    assert (report["aer"], report["pairs"]) == (pytest.approx(1 / 6), 2)
    assert report["files"]["one"]["macro"]["sure"]["identical"]["f1"] == 1
    assert report["breakdown"]["untranslated"] == {"words": 1, "correct": 0, "accuracy": 0}
    table = run("evaluate one two gold").stdout.splitlines()
    assert table[3].split()[:3] == ["mean", "2", "16.67"]


def test_evaluate_needs_gold(run):
    assert "--links" in run("evaluate pairs", pairs="a ||| b\n").stderr


def test_set_reaches_the_component(run):
    result = run("evaluate gold --set no_such_setting=none", gold="a\tb\t0-0\n")
    assert result.exit_code == 1 and "no_such_setting" in result.stderr


def test_jsonl_has_the_components_word_scores(run, tiny_pipeline):
    lines = run("align -f jsonl", "red car ||| rouge\nred |||\n").stdout.splitlines()
    data, one_sided = map(json.loads, lines)
    aligner = spacy.load(tiny_pipeline).get_pipe("word_aligner")
    (expected,) = aligner.align_words([(["red", "car"], ["rouge"])])
    for key in ("source_scores", "target_scores", "source_coverage", "target_coverage"):
        assert data[key] == pytest.approx(getattr(expected, key), abs=1e-5)
    assert (one_sided["source_scores"], one_sided["target_scores"]) == ([0], [])
