"""`wordalign sentences`, on the default preset. The texts are model-written."""

import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_wordalign import read_records
from spacy_wordalign.cli import app
from spacy_wordalign.nn import limits
from spacy_wordalign.streaming.settings import AlignerSettings

PAIRS = [
    ("My brother lives in a small village.", "Mon frère habite dans un petit village."),
    ("The water is cold. The river is deep.", "L'eau est froide et la rivière est profonde."),
    ("Copyright belongs to the publisher & printer.", ""),
    ("His children prefer the old forest.", "Ses enfants préfèrent la vieille forêt."),
    ("Why?", "Pourquoi ?"),
    ("In winter the snow covers the roads.", "En hiver, la neige couvre les routes."),
    ("", "Traduit par une étudiante de Lyon."),
]
SOURCE, TARGET = (" ".join(filter(None, side)) for side in zip(*PAIRS, strict=True))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, default_nlp):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(AlignerSettings, "load", lambda _: default_nlp.get_pipe("word_aligner"))
    write({"a.txt": SOURCE, "b.txt": TARGET})


def write(texts):
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def run(arguments, code=0):
    result = CliRunner().invoke(app, ["sentences", *arguments.split()])
    assert result.exit_code == code, result.stderr or result.exception
    return result


def rows(result):
    return list(csv.DictReader(result.stdout.splitlines(), delimiter="\t"))


def test_tsv_has_the_text_its_place_and_its_links():
    result = run("a.txt b.txt")
    found = rows(result)
    assert [(row["source"], row["target"]) for row in found] == PAIRS
    assert SOURCE[int(found[1]["source_start"]) : int(found[1]["source_end"])] == PAIRS[1][0]
    assert "3:10-4:9" in found[0]["word_links"].split()  # brother, frère
    assert float(found[0]["score"]) > 0.5
    assert (found[2]["target_start"], found[2]["word_links"]) == ("", "")
    assert "pairs: 5. Sentences with no counterpart: 1 in the source and 1 in" in result.stderr


def test_jsonl_of_any_length_is_read_back(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORDS", 20)
    run("a.txt b.txt -o out.jsonl --source-lang en --target-lang fr")
    records = list(read_records("out.jsonl"))
    assert [(x.source_text, x.target_text) for x in records] == PAIRS
    assert records[1].extra["source_sentences"] == [1, 2]
    assert (records[3].source.index("forest"), records[3].target.index("forêt")) in records[
        3
    ].alignment


def test_tmx_keeps_text_with_no_counterpart():
    run("a.txt b.txt -o out.tmx --source-lang en --target-lang fr")
    written = Path("out.tmx").read_text("utf-8")
    assert written.count("<tu>") == len(PAIRS)
    assert "publisher &amp; printer" in written and "x-word_links" in written
    assert next(read_records("out.tmx")).target_text == PAIRS[0][1]


def test_a_sentence_a_line_as_windows_saves_it():
    source, target = (list(filter(None, side)) for side in zip(*PAIRS, strict=True))
    write({"a.txt": "\r\n".join(source).encode("utf-16"), "b.txt": "\ufeff" + "\r\n".join(target)})
    lines = run("a.txt b.txt --lines --to jsonl").stdout.splitlines()
    found = [json.loads(line) for line in lines]
    assert [x["source_sentences"] for x in found] == [[0], [1], [2], [3], [4], [5], []]
    assert Path("a.txt").read_text("utf-16")[found[3]["source_start"] :].startswith("His")


def test_folders_are_paired_by_name():
    write({"en/2.en.txt": "The cat sleeps.", "fr/2_fr.txt": "Le chat dort.", "en/.DS_Store": b"\0"})
    write({"en/10.txt": SOURCE, "fr/10.txt": TARGET, "fr/notes.txt": "Rien."})
    result = run("en fr")
    found = [(row["document"], row["source"], row["target"]) for row in rows(result)]
    assert found == [
        ("2.en.txt", "The cat sleeps.", "Le chat dort."),
        *(("10.txt", *texts) for texts in PAIRS),
        ("notes.txt", "", "Rien."),
    ]
    assert "notes.txt has no file to pair with" in result.stderr


def test_an_empty_file_is_named():
    write({"b.txt": ""})
    result = run("a.txt b.txt")
    assert "b.txt holds no text" in result.stderr
    assert " ".join(row["source"] for row in rows(result)) == SOURCE


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt b.txt -o out.tmx", "--source-lang and --target-lang"),
        ("a.txt b.txt -o a.txt", "already an input"),
        ("a.txt b.txt -o out.xlsx", "tsv, tmx, jsonl"),
        ("a.txt en", "two files or two folders"),
        ("en fr", "no file in en has the same name"),
        ("a.txt none.txt", "cannot read none.txt"),
        ("a.txt latin.txt", "latin.txt, line 2: this is not UTF-8"),
        ("a.txt book.pdf", "PDF"),
    ],
)
def test_mistakes_are_named(arguments, message):
    write({"latin.txt": "a\nforêt".encode("cp1252"), "book.pdf": "%PDF-1.4"})
    write({"en/one.txt": "a", "fr/two.txt": "b"})
    assert message in run(arguments, 1).stderr
