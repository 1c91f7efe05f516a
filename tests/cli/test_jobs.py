"""`wordalign project`, `lexicon` and `show`."""

import csv
import json
import shlex
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Corpus
from typer.testing import CliRunner

from spacy_wordalign import pair
from spacy_wordalign.cli import app

FILES = {
    "en.conll": "Ada B-PER\nsaw O\nNew B-LOC\nYork I-LOC\n\nBye O\nBob B-PER\n",
    "de.txt": "New York sah Ada\nTschüss\n",
    "de.conll": "New B-X\nYork O\nsah O\nAda O\n\nTschüss B-X\n",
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


def projected():
    return list(DocBin().from_disk("out.spacy").get_docs(spacy.blank("xx").vocab))


@pytest.mark.parametrize(
    "files",
    [
        "en.conll de.txt out.spacy",
        "en.conll de.conll -o out.spacy",
        "--source en.conll --target de.txt --target-lang de --output out.spacy",
    ],
)
def test_project_writes_what_spacy_trains_on(files):
    result = run(f"project {files} --links links.txt --report lost.jsonl")
    assert "Placed 2 of 3 spans" in result.stderr
    first, second = Corpus("out.spacy")(spacy.blank("de"))
    assert first.get_aligned_ner() == ["B-LOC", "L-LOC", "O", "U-PER"]
    assert second.get_aligned_ner() == ["O"]
    lost = json.loads(Path("lost.jsonl").read_text())
    assert (lost["text"], lost["reason"], lost["place"]) == ("Bob", "unaligned", "en.conll, line 6")


def test_project_can_drop_incomplete_sentences():
    run("project en.conll de.txt out.spacy --links links.txt --drop-incomplete")
    assert [doc.text for doc in projected()] == ["New York sah Ada"]


def test_project_takes_groups_attributes_targets_and_links_from_a_docbin():
    vocab = spacy.blank("xx").vocab
    doc = Doc(vocab, words=["red", "cars"], pos=["ADJ", "NOUN"], morphs=["", "Number=Plur"])
    doc.spans["sc"] = [Span(doc, 0, 2, "THING"), Span(doc, 0, 1, "COLOUR")]
    pair(doc, Doc(vocab, words=["coches", "rojos"]))._.alignment = [(0, 1), (1, 0)]
    DocBin(docs=[doc], store_user_data=True).to_disk("in.spacy")
    run("project in.spacy -o out.spacy --attr POS --attr morph")
    [target] = projected()
    assert [(s.start, s.end, s.label_) for s in target.spans["sc"]] == [
        (0, 2, "THING"),
        (1, 2, "COLOUR"),
    ]
    assert [(t.pos_, str(t.morph)) for t in target] == [("NOUN", "Number=Plur"), ("ADJ", "")]
    assert not target.has_annotation("ENT_IOB")


def test_project_warns_of_raw_text():
    Path("de.txt").write_text("New York sah Ada.\nTschüss!\n", encoding="utf-8")
    assert "--target-lang" in run("project en.conll de.txt out.spacy --links links.txt").stderr


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("de.txt", "a b c d\ne\nf\n", "en.conll has 2 sentences and de.txt has 3"),
        ("links.txt", "0-0\n", "a line of links for each"),
        ("links.txt", "0-0\n0-7\n", "links.txt, line 2: Link 0-7 is out of range"),
    ],
)
def test_a_failed_projection_keeps_the_old_file(name, text, message):
    Path(name).write_text(text)
    Path("out.spacy").write_text("old")
    assert message in run("project en.conll de.txt out.spacy --links links.txt", 1).stderr
    assert Path("out.spacy").read_text() == "old"


def test_lexicon_keeps_formulas_as_text():
    words = ["=1+1", "@SUM(A1)", "-2", "+3", 'a,"b', "\t=x"]
    line = {"source": words, "target": words, "links": [[k, k] for k in range(6)]}
    Path("in.jsonl").write_text(json.dumps(line))
    run("lexicon in.jsonl out.csv --max-length 1")
    with open("out.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["target"] for row in rows} == {"'=1+1", "'@SUM(A1)", "'-2", "'+3", 'a,"b', "'\t=x"}
    raw = run("lexicon in.jsonl --max-length 1 --format jsonl").stdout.splitlines()
    assert {json.loads(row)["source"] for row in raw} == set(words)


def test_lexicon_of_given_links():
    rows = run("lexicon pairs.txt --links links.txt --format tsv").stdout.splitlines()
    assert {"saw\tsah\t1\t1\t1\tword", "New York\tNew York\t1\t1\t1\tphrase"} <= set(rows)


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
        ("project en.conll de.txt", "--output"),
        ("project en.conll -o out.spacy", "has no translation"),
        ("project en.conll de.txt out.spacy --attr dep", "pos, tag, morph"),
        ("lexicon links.txt", "give the pairs"),
        ("lexicon pairs.txt --format xls", "csv, tsv or jsonl"),
        ("show pairs.txt --view arcs", "choose from"),
        ("show pairs.txt --view gold", "no gold links"),
        ("show pairs.txt -o out.png", "html, svg"),
    ],
)
def test_mistakes_are_named(command, message):
    assert message in run(command, 1).stderr


def test_the_jobs_align_when_there_are_no_links(tiny_pipeline):
    model = f"--model {tiny_pipeline} --threshold 0"
    run(f"project en.conll de.txt out.spacy {model}")
    assert [doc.text for doc in projected() if doc.ents] == ["New York sah Ada", "Tschüss"]
    assert "Bob,Tschüss,1" in run(f"lexicon pairs.txt {model}").stdout
    assert 'class="line' in run(f"show 'green tea' 'thé vert' {model}").stdout
