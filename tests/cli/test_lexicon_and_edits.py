"""`wordalign lexicon` and `wordalign edits`."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from spacy_wordalign import apply_editnts

FILES = {
    "links.txt": "0-3 1-2 2-0 3-1\n0-0\n",
    "pairs.txt": "Ada saw New York ||| New York sah Ada\nBye Bob ||| Tschüss\n",
}


def test_lexicon_keeps_formulas_as_text(run):
    words = ["=1+1", "@SUM(A1)", "-2", "+3", 'a,"b', "\t=x"]
    line = {"source": words, "target": words, "links": [[k, k] for k in range(6)]}
    Path("in.jsonl").write_text(json.dumps(line))
    run("lexicon in.jsonl out.csv --max-length 1")
    with open("out.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["target"] for row in rows} == {"'=1+1", "'@SUM(A1)", "'-2", "'+3", 'a,"b', "'\t=x"}
    raw = run("lexicon in.jsonl --max-length 1 --format jsonl").stdout.splitlines()
    assert {json.loads(row)["source"] for row in raw} == set(words)


def test_lexicon_of_given_links(run):
    rows = run("lexicon pairs.txt --links links.txt --format tsv").stdout.splitlines()
    assert {"saw\tsah\t1\t1\t1\tword", "New York\tNew York\t1\t1\t1\tphrase"} <= set(rows)


CARS = [
    ("the car , 2", "la voiture , 2", "0-0 1-1 2-2 3-3"),
    ("the car , 2", "la voiture , 2", "0-0 1-1 2-2 3-3"),
    ("cars and the car", "les autos et la voiture", "0-0 0-1 1-2 2-3 3-4"),
    ("the name of the car", "le nom de l' auto", "0-0 1-1 2-2 3-3 4-4"),
    ("=the steering wheel", "=le volant", "1-1 2-1"),
]


def terms(run, options, pairs=CARS):
    Path("in.tsv").write_text("".join("\t".join(row) + "\n" for row in pairs), encoding="utf-8")
    return [json.loads(x) for x in run(f"lexicon in.tsv -f jsonl {options}").stdout.splitlines()]


def test_terms_have_no_function_words_and_the_strongest_comes_first(run):
    found = terms(run, "--terms")
    assert [(term["source"], term["target"], term["count"]) for term in found] == [
        ("cars", "autos", 1),
        ("name", "nom", 1),
        ("steering wheel", "volant", 1),
        ("car", "voiture", 3),
        ("car", "auto", 1),
    ]
    assert found[3]["association"] == pytest.approx(5.0621, abs=1e-3)
    assert found[3]["p_target_given_source"] == 0.75
    assert found[3]["examples"] == [
        {"source": "the car , 2", "target": "la voiture , 2", "place": "in.tsv, line 1"},
        {
            "source": "cars and the car",
            "target": "les autos et la voiture",
            "place": "in.tsv, line 3",
        },
    ]


@pytest.mark.parametrize(
    ("word", "expected"),
    [("CAR", ["voiture", "auto"]), ("wheel", ["volant"]), ("volant", ["volant"]), ("bus", [])],
)
def test_a_word_is_looked_up_on_either_side(run, word, expected):
    assert [term["target"] for term in terms(run, f"--lookup {word}")] == expected


def test_a_function_word_can_be_looked_up(run):
    assert terms(run, "--lookup the")[0]["target"] == "la"


def test_a_language_with_no_stop_list_loses_its_commonest_words(run):
    pairs = [(f"qx w{k % 20}", f"zv v{k % 20}", "0-0 1-1") for k in range(60)]
    assert {term["source"] for term in terms(run, "--terms", pairs)} == {f"w{k}" for k in range(20)}


def test_a_document_gives_a_window_as_its_example(run):
    sides = [" ".join(f"{letter}{k}" for k in range(500)) for letter in "wv"]
    [term] = terms(run, "--terms", [(*sides, "300-300")])
    words = term["examples"][0]["target"].split()
    assert "v300" in words and len(words) < 100


def test_examples_in_a_table_are_text(run):
    terms(run, "--terms")
    table = csv.DictReader(run("lexicon in.tsv --lookup volant").stdout.splitlines())
    [row] = table
    assert (row["source_example_1"], row["target_example_2"]) == ("'=the steering wheel", "")


def test_edits(run):
    pair = {"id": 7, "edits": 1, "source": "now he purchased it", "target": "he bought it now"}
    lines = [pair | {"links": "0-3 1-0 2-1 3-2"}, {"source": "gone", "target": ""}]
    Path("in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    first, second = map(json.loads, run("edits in.jsonl").stdout.splitlines())
    assert (first["id"], first["input_edits"], first["version"]) == (7, 1, 1)
    assert [edit["op"] for edit in first["edits"]] == ["keep", "replace", "keep", "move"]
    assert first["edits"][1] == {
        "op": "replace",
        "source": [2, 3],
        "target": [1, 2],
        "source_text": "purchased",
        "target_text": "bought",
        "moved": False,
    }
    assert "REPLACE-S" in first["editnts"]
    assert apply_editnts(first["source"], first["editnts"]) == first["target"]
    assert second["editnts"] == ["DEL"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("lexicon links.txt", "give the pairs"),
        ("lexicon pairs.txt --format xls", "csv, tsv, jsonl or tbx"),
        ("lexicon pairs.txt -o out.xlsx", "cannot write out.xlsx"),
        ("lexicon pairs.txt -o pairs.txt", "already an input"),
        ("edits pairs.txt --links links.txt -o links.txt", "already an input"),
        ("edits pairs.txt -o out.csv", "cannot write out.csv"),
    ],
)
def test_mistakes_are_named(run, command, message):
    assert message in run(command, 1).stderr


def test_pairs_are_aligned_when_there_are_no_links(run, tiny_pipeline):
    model = f"--model {tiny_pipeline} --threshold 0"
    assert "Bob,Tschüss,1" in run(f"lexicon pairs.txt {model}").stdout
    assert '"op": "replace"' in run(f"edits pairs.txt {model}").stdout


def test_a_frequent_stop_word_is_no_term_whatever_its_translation(run):
    pairs = [("it has been red", "il a été rouge", "0-0 1-1 2-2 3-3")] * 50
    pairs.append(("the name", "le nom", "0-0 1-1"))
    assert sorted(term["target"] for term in terms(run, "--terms", pairs)) == ["nom", "rouge"]


def test_terms_as_tbx(run):
    Path("in.tsv").write_text("the R&D <lab>\tle labo R&D\t0-0 1-2 2-1\n")
    assert "pass --source-lang" in run("lexicon in.tsv -o terms.tbx", 1).stderr
    assert not Path("terms.tbx").exists()
    run("convert in.tsv -o in.jsonl")
    line = json.loads(Path("in.jsonl").read_text()) | {"source_lang": "en", "target_lang": "fr"}
    Path("in.jsonl").write_text(json.dumps(line))
    run("lexicon in.jsonl terms.tbx --max-length 1")
    entries = ElementTree.parse("terms.tbx").findall("text/body/termEntry")
    terms = [[x.text for x in entry.iterfind("langSet/tig/term")] for entry in entries]
    assert terms == [["<lab>", "labo"], ["R&D", "R&D"]]
    assert [list(x.attrib.values()) for x in entries[0].iter("langSet")] == [["en"], ["fr"]]
    assert entries[0].findtext("langSet/tig/descrip") == "the R&D <lab>"
