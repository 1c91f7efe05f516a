from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_wordalign import read_records
from spacy_wordalign.cli import app


@pytest.fixture
def run(tmp_path, monkeypatch, language):
    monkeypatch.chdir(tmp_path)
    for name, pairs in (("corpus", language.corpus), ("new", language.texts)):
        sides = [[" ".join(words) for words in side] for side in zip(*pairs, strict=True)]
        for suffix, lines in (
            ("txt", map(" ||| ".join, zip(*sides, strict=True))),
            *zip("ab", sides, strict=True),
        ):
            Path(f"{name}.{suffix}").write_text("\n".join(lines), encoding="utf-8")
    return lambda command: CliRunner().invoke(app, command.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    ("corpus", "flag", "output"),
    [("corpus.txt", "--preset", "mine.safetensors"), ("corpus.a corpus.b", "--model", "mine")],
)
def test_adapt_and_align(run, tiny_pipeline, language, error_rate, corpus, flag, output):
    result = run(f"adapt {corpus} -o {output} -m {tiny_pipeline} --max-pairs 400 --model-pairs 30")
    assert "Counted 400 distinct pairs; the model read 30." in result.stderr
    result = run(f"align new.txt {flag} {output} --threshold 0.5 -o new.jsonl")
    assert result.exit_code == 0 and "does not know" not in result.stderr
    found = [x.alignment for x in read_records("new.jsonl")]
    assert error_rate(found, language.links) < 0.03
    assert all(x.word_scores and x.target_coverage > 0.5 for x in found)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("corpus.txt -o corpus.txt", "corpus.txt"),
        ("missing.txt -o mine.safetensors", "missing.txt"),
        ("corpus.txt -o mine.safetensors --max-pairs 0", "at least 20"),
    ],
)
def test_mistakes_are_named_and_write_nothing(run, tiny_pipeline, arguments, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(f"adapt {arguments} -m {tiny_pipeline}")
    assert result.exit_code == 1 and message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
