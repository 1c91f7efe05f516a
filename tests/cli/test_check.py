import json

import pytest
from typer.testing import CliRunner

from spacy_wordalign.cli import app
from spacy_wordalign.streaming.settings import AlignerSettings

PAIRS = """Take 15 mg every morning. ||| Prenez 15 mg chaque matin.
Take 15 mg every <script>morning. ||| Prenez 50 mg chaque <script>matin.
Close the door, because the children are sleeping upstairs. ||| Fermez la porte.
"""
XLIFF = """<xliff version="1.2"><file source-language="en" target-language="fr"><body>
<trans-unit id="a"><source>Open <x id="1"/></source><target>Ouvrir</target></trans-unit>
<trans-unit id="b"><source>Close the door</source><target/></trans-unit></body></file></xliff>"""
PO = """msgid ""
msgstr "Plural-Forms: nplurals=2; plural=n > 1;"

msgid "One file"
msgid_plural "%d files"
msgstr[0] "%d fichier"
msgstr[1] "fichiers"
"""


@pytest.fixture
def run(default_nlp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(AlignerSettings, "load", lambda _: default_nlp.get_pipe("word_aligner"))
    for name, text in {"a.txt": PAIRS, "a.xlf": XLIFF, "a.po": PO, "empty.txt": ""}.items():
        (tmp_path / name).write_text(text)
    return lambda line: CliRunner().invoke(app, ["check", *line.split()])


def test_text(run):
    result = run("a.txt")
    number, omission = result.stdout.splitlines()
    assert number.startswith("a.txt, line 2: number") and number.endswith('"15" -> "50"')
    assert omission.startswith("a.txt, line 3: omission") and "children are sleeping" in omission
    assert (result.exit_code, "2 of 3" in result.stderr) == (1, True)


def test_jsonl_and_kinds(run):
    row = json.loads(run("a.txt -f jsonl --kinds number").stdout)
    assert (row["pair"], row["target"]) == (2, {"start": 7, "end": 9, "text": "50"})
    assert run("a.txt --kinds placeholder").exit_code == 0


def test_the_page_marks_the_words_and_keeps_text_as_text(run, tmp_path):
    run("a.txt -o report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert 'Prenez <mark class="number">50</mark> mg chaque &lt;script&gt;' in page
    assert "<script" not in page and "<svg" in page


def test_a_lost_inline_code_and_an_untranslated_unit(run):
    result = run("a.xlf")
    assert result.stdout == 'a.xlf, unit a: placeholder (1.00): lost: <x id="1">\n'
    assert "Untranslated, and not checked: 1" in result.stderr


def test_only_the_singular_may_do_without_its_count(run):
    assert run("a.po").stdout == 'a.po, line 7: placeholder (1.00): lost: "%d"\n'


def test_a_missing_header_is_reported_once(run, tmp_path):
    entry = 'msgid "{0}"\nmsgid_plural "{0}s"\nmsgstr[0] "{0}"\nmsgstr[1] "{0}s"\n'
    (tmp_path / "b.po").write_text(entry.format("page") + entry.format("image"))
    assert run("b.po").stdout == "b.po, line 3: format (1.00): the header has no Plural-Forms\n"


def test_a_glossary(run, tmp_path):
    (tmp_path / "terms.csv").write_text("door,portail\nmorning,matin\n")
    [line] = run("a.txt --glossary terms.csv --kinds term").stdout.splitlines()
    assert line == 'a.txt, line 3: term (0.90): the glossary has portail: "door" -> "porte"'
    assert run("a.txt --glossary terms.csv -o terms.csv -f text").exit_code == 2


def test_a_kind_that_is_not_asked_for_hides_no_other(run, tmp_path):
    pair = "The committee approved another enormous budget yesterday ||| ."
    (tmp_path / "b.txt").write_text(pair.replace(".", "Chat"))
    assert "omission" in run("b.txt --kinds omission").stdout


@pytest.mark.parametrize(
    "line",
    [
        "none.txt",
        "empty.txt",
        "a.txt -o a.txt",
        "a.txt -o a.png",
        "a.txt --kinds typo",
        "a.txt --kinds term",
        "a.txt --glossary none.csv",
    ],
)
def test_a_run_that_checked_nothing_has_a_status_of_its_own(run, line):
    result = run(line)
    assert (result.exit_code, "Error: " in result.stderr) == (2, True)


@pytest.mark.filterwarnings("always")
@pytest.mark.parametrize(
    ("fields", "warns"),
    [({"target_lang": "zh"}, False), ({}, False), ({"target_lang": "zh", "links": [[0, 0]]}, True)],
)
def test_only_a_phrase_that_stays_one_token_is_warned_of(run, tmp_path, fields, warns):
    pair = {"source_text": "The temperature fell", "target_text": "气温下降了很多"} | fields
    (tmp_path / "a.jsonl").write_text(json.dumps(pair))
    result = run("a.jsonl")
    assert "of 1" in result.stderr and ("one token" in result.stderr) == warns
