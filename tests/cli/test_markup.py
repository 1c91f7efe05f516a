import json

import pytest
from typer.testing import CliRunner

from spacy_wordalign.cli import app
from spacy_wordalign.streaming.settings import AlignerSettings

XLIFF = """<?xml version='1.0' encoding='{encoding}'?>
<!-- été -->
<xliff version = '1.2' xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:my="urn:my">
<file source-language="en" target-language="fr"><body>
<trans-unit id="1" my:note='a > b'><source>Buy the <g id='1'>red</g> car &amp; go.</source>
  <target my:state="a>b">Achetez la voiture {0}rouge{1} &amp;
 partez.</target><my:empty /></trans-unit>
<trans-unit id="2"><source>The dog sleeps.</source>
  <seg-source><mrk mtype="seg" mid="1">The <g id='1'>dog</g> sleeps.</mrk></seg-source>
  <target><mrk mtype="seg" mid="1">Le {0}chien{1} dort.</mrk></target></trans-unit>
<trans-unit id="3"><source><g id="1">a</g><x id="2"/></source>
  <target><g id="1">a</g></target></trans-unit>
<trans-unit id="4" translate="no"><source><g id="1">a</g></source><target>a</target></trans-unit>
<trans-unit id="5"><source><g id="1">a</g></source><target/></trans-unit>
</body></file></xliff>
"""
TMX = """<tmx version="1.4"><header srclang="en"/><body><tu>
<tuv xml:lang="fr"><seg>la voiture {0}rouge{1}</seg></tuv>
<tuv xml:lang="en"><seg>the <bpt i="1">[</bpt>red<ept i="1">]</ept> car</seg></tuv>
</tu></body></tmx>"""
PO = r"""#: a.c:1
msgid "Buy the <a href=\"x\">red</a> car."
msgstr {0}

msgid "<unknown>"
msgstr "inconnu"
"""


@pytest.fixture
def run(default_nlp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(AlignerSettings, "load", lambda _: default_nlp.get_pipe("word_aligner"))
    return lambda line, **options: CliRunner().invoke(app, ["markup", *line.split()], **options)


@pytest.mark.parametrize(
    ("declared", "codec", "newline"),
    [("UTF-8", "utf-8-sig", "\r\n"), ("UTF-16", "utf-16", "\n"), ("ISO-8859-1", "latin-1", "\n")],
)
def test_only_the_plain_targets_change(run, tmp_path, declared, codec, newline):
    def file(*tags):
        return XLIFF.format(*tags, encoding=declared).replace("\n", newline).encode(codec)

    (tmp_path / "in.xlf").write_bytes(file("", ""))
    result = run("in.xlf -o out.xlf --report tags.jsonl")
    assert (tmp_path / "out.xlf").read_bytes() == file("<g id='1'>", "</g>")
    assert "unit 3: the target has only some" in result.stderr
    assert "1 partly tagged, 1 untranslated, 1 locked" in result.stderr
    rows = map(json.loads, (tmp_path / "tags.jsonl").read_text("utf-8").splitlines())
    assert [(row["id"], row["doubtful"]) for row in rows] == [("1", False), ("2", False)]


def test_tmx_on_a_pipe(run):
    result = run("-", input=TMX.format("", ""))
    assert result.stdout == TMX.format('<bpt i="1">[</bpt>', '<ept i="1">]</ept>')


def test_po(run, tmp_path):
    (tmp_path / "fr.po").write_text(PO.format('""\n"Achetez la "\n"voiture rouge&nbsp;."'))
    result = run("fr.po")
    assert result.stdout == PO.format(r'"Achetez la voiture <a href=\"x\">rouge</a>&nbsp;."')
    assert "Left" not in result.stderr


def test_pairs_become_jsonl_and_doubts_are_named(run, tmp_path):
    (tmp_path / "a.txt").write_text(
        "Click <b>Save</b> and then <i>Print</i>. ||| Klicken Sie auf Speichern.\n"
    )
    result = run("a.txt --target-lang de")
    assert "<b>Speichern</b>" in json.loads(result.stdout)["markup"]
    assert "Doubtful: a.txt, line 1: '<i>' is unplaced" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("in.xlf -o in.xlf", "already an input"),
        ("in.xlf -o out.po", "cannot write out.po"),
        ("in.xlf out.xlf", "name the output with -o"),
    ],
)
def test_refusals(run, tmp_path, line, message):
    (tmp_path / "in.xlf").write_text("<xliff/>")
    result = run(line)
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["in.xlf"]
