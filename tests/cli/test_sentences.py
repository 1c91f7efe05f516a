"""`wordalign sentences`, on the default preset. The texts are model-written."""

import csv
import html
import json
from pathlib import Path

import docx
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
    aligner = default_nlp.get_pipe("word_aligner")
    monkeypatch.setattr(AlignerSettings, "load", lambda *_, **__: aligner)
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
    write({"en/logo.png": b"\x89PNG", "fr/~$notes.docx": b"\0"})
    write({"en/10.txt": SOURCE, "fr/10.txt": TARGET, "fr/notes.txt": "Rien."})
    result = run("en fr")
    found = [(row["document"], row["source"], row["target"]) for row in rows(result)]
    assert found == [
        ("2.en.txt", "The cat sleeps.", "Le chat dort."),
        *(("10.txt", *texts) for texts in PAIRS),
        ("notes.txt", "", "Rien."),
    ]
    assert "left out (1, such as logo.png)" in result.stderr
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


def other(command, code=0):
    result = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert result.exit_code == code, result.stderr
    return result


def test_every_format_gives_the_same_pairs():
    for name, side in ("a", SOURCE), ("b", TARGET):
        title, body = side.split(". ", 1)
        write({f"{name}.txt": f"{title}\n\n{body}", f"{name}.md": f"# {title}\n*{body}*"})
        write({f"{name}.html": f"<h1>{title}</h1><p>{html.escape(body)}<script>a()</script>"})
        file = docx.Document()
        file.add_heading(title)
        file.add_paragraph(body)
        file.save(f"{name}.docx")
    wanted = run("a.txt b.txt").stdout
    assert run("a.html b.docx").stdout == run("a.md b.html").stdout == wanted


def test_subtitles_keep_their_times():
    def cues(*texts):
        return "".join(
            f"{k}\n00:00:0{k},000 --> 00:00:0{k},900\n{x}\n\n" for k, x in enumerate(texts)
        )

    write(
        {"a.srt": cues("I told you that the train", "leaves at noon.", "- Are you sure?\n- Yes.")}
    )
    write(
        {
            "b.srt": cues(
                "Ich habe dir gesagt,\ndass der Zug mittags fährt.", "Bist du sicher?", "Ja."
            )
        }
    )
    names = "source", "source_start_time", "source_end_time", "target_end_time"
    assert [[row[name] for name in names] for row in rows(run("a.srt b.srt"))] == [
        [
            "I told you that the train leaves at noon.",
            "00:00:00.000",
            "00:00:01.900",
            "00:00:00.900",
        ],
        ["Are you sure?", "00:00:02.000", "00:00:02.900", "00:00:01.900"],
        ["Yes.", "00:00:02.000", "00:00:02.900", "00:00:02.900"],
    ]


def test_min_score_leaves_pairs_out_and_counts_them():
    every = rows(run("a.txt b.txt"))
    least = sorted((row["score"] for row in every), key=float)[3]
    result = run(f"a.txt b.txt --min-score {least}")
    assert rows(result) == [row for row in every if float(row["score"]) >= float(least)]
    assert "Left out 3 with a score below" in result.stderr
    assert "1 of the pairs, and 2 with no counterpart" in result.stderr


def test_other_commands_read_the_tsv_with_its_links(monkeypatch):
    run("a.txt b.txt -o out.tsv --source-lang en --target-lang fr")
    run("a.txt b.txt -o out.jsonl --source-lang en --target-lang fr")

    def linked_words(path):
        records = read_records(path)
        return [[(x.source[i], x.target[j]) for i, j, _ in x.alignment] for x in records]

    assert linked_words("out.tsv") == linked_words("out.jsonl")
    monkeypatch.delattr(AlignerSettings, "load")
    assert "Copyright" in other("check out.tsv", 1).stdout
    for command in "show", "lexicon", "edits", "convert --to jsonl":
        assert "frère" in other(f"{command} out.tsv").stdout
    edited = Path("out.tsv").read_text("utf-8").replace("My brother", "A brother")
    write({"out.tsv": edited})
    assert "line 2: characters 0:2 are linked, but" in other("show out.tsv", 1).stderr


def test_two_drafts_of_a_document():
    snow = "Fresh snow had covered all the hills around the little village since Monday."
    write({"a.txt": f"{snow} The river is deep. We crossed it at dawn. Nobody was hurt."})
    body = f"The river is very deep. We crossed it at sunrise. {snow}"
    write({"b.md": f"# It was a cold morning\n{body}"})
    result = other("edits a.txt b.md --documents")
    found = {x["source_text"]: x for x in map(json.loads, result.stdout.splitlines())}
    assert {text: (x["change"], x["moved"]) for text, x in found.items()} == {
        "": ("added", False),
        snow: ("unchanged", True),
        "The river is deep.": ("revised", False),
        "We crossed it at dawn.": ("revised", False),
        "Nobody was hurt.": ("deleted", False),
    }
    edits = found["The river is deep."]["edits"]
    assert [x["target_text"] for x in edits if x["op"] != "keep"] == ["very"]
    assert "1 added, 2 revised, 1 deleted, 1 unchanged, 1 moved" in result.stderr
    assert "takes two files" in other("edits a.txt --documents", 1).stderr


def test_each_key_of_keyed_files_is_a_document():
    (first, premier), (second, deuxieme) = PAIRS[0], PAIRS[5]
    write({"en.yml": f"a: {first}\nb: {second}\nc: Why?", "fr.yml": f"b: {deuxieme}\na: {premier}"})
    run("en.yml fr.yml -o out.jsonl")
    found = [(x.extra["document"], x.target_text) for x in read_records("out.jsonl")]
    assert found == [("a", premier), ("b", deuxieme), ("c", "")]
