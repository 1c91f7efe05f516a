"""`convert` and `score` on files as real tools write them."""

import csv
import json
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_wordalign.cli import app


def tmx(*units, srclang="en"):
    def unit(texts):
        own = f' srclang="{texts["srclang"]}"' if "srclang" in texts else ""
        variants = [
            f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>'
            for lang, text in texts.items()
            if lang != "srclang"
        ]
        return f"<tu{own}>{''.join(variants)}</tu>\n"

    return f'<tmx><header srclang="{srclang}"/><body>\n{"".join(map(unit, units))}</body></tmx>'


def conllu(*rows):
    return "# sent_id = 1\n" + "".join(row.replace(" ", "\t") + "\t_" * 8 + "\n" for row in rows)


CUES = "1\n00:00:02,000 --> 00:00:05,000\n{}\n"
FILES = {
    "semicolons.csv": "We sang; they left,Nous avons chanté\nIt rained; we ran,Il a plu\n",
    "id.csv": "ID,English,Tagalog\n1,Close it,Isara mo\n",
    "origin.csv": "source,source_text,target_text\nnews,Close it,Fermez-le\n",
    "languages.csv": "source_lang,target_lang,input,output\nen,fr,Close it,Fermez-le\n",
    "quoted.tsv": '"a cat"\t"un chat"\n"my dog"\t"mon chien"\n',
    "score.tsv": "source\ttarget\tscore\ncat\tchat\t0.87\n",
    "version.jsonl": '{"version": "2.3", "source": "cat", "target": "chat"}\n',
    "formula.txt": "=2*3 ||| @MAX(B2)\n- No . ||| + Non .\n",
    "break.tmx": tmx({"en": 'door<ph type="lb">&lt;br/></ph>Open', "fr": "porte"}),
    "three.tmx": tmx({"en": "A cat.", "gl": "Un gato.", "cy": "Cath."}),
    "units.tmx": tmx(
        {"en-GB": "cat", "de": "Katze"}, {"en-GB": "cat", "fr-FR": "chat"}, {"en": "x"}
    ),
    "control.tmx": tmx({"en": "a", "fr": "b"}, {"en": "c&#xB;", "fr": "d"}, {"en": "e", "fr": "f"}),
    "regions.tmx": tmx({"en": "train", "pt-BR": "trem"}, {"en": "train", "pt-PT": "comboio"}),
    "srclang.tmx": tmx({"srclang": "en", "fr": "chat", "en": "cat"}, srclang="*all*"),
    "one.xlf": '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
    '<trans-unit id="1"><source>Press <g id="1">Stop</g>.</source><target>Stopp!</target>'
    "</trans-unit></body></file></xliff>",
    "two.xliff": '<xliff version="2.0" srcLang="en" trgLang="de"><file><unit id="1"><segment>'
    '<source>Press <pc id="1">Stop</pc>.</source><target>Stopp!</target>'
    "</segment></unit></file></xliff>",
    "catalogue": 'msgid "Press Stop."\nmsgstr "Stopp!"\n',
    "naacl.en": "<s snum=7> black cats </s>\n<s snum=9> dogs </s>\n",
    "naacl.fr": "<s snum=7> chats noirs </s>\n<s snum=9> chiens </s>\n",
    "naacl.wa": "7 1 2\n7 2 1\n9 1 1\n",
    "indexed.en": "0\tblack cats\n1\tdogs\n",
    "indexed.fr": "0\tchats noirs\n1\tchiens\n",
    "indexed.gold": "0\t0-1 1-0\n1\t0-0\n",
    "pair.txt": "black cats ||| chats noirs\n",
    "suffixed.gold": "0-1P 1-0S\n",
    "x.A3.final": "# Sentence pair (1) source length 2 target length 2 alignment score : 0.1\n"
    "chats noirs\nNULL ({ }) black ({ 2 }) cats ({ 1 })\n",
    "scored.txt": "0-1 1-0\t-12.5\t-14.1\n0-0\t-4.25\t-5.5\n",
    "en.conllu": conllu("1 of", "2 the", "3 cat"),
    "fr.conllu": conllu("1-2 du", "1 de", "2 le", "3 chat"),
    "en.srt": CUES.format("Hello."),
    "de.srt": CUES.format("Hallo."),
}
EN = "--source-lang en --target-lang"
CATS = "black cats\tchats noirs\t0-1 1-0"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command):
        for name in FILES.keys() & command.split():
            Path(name).write_text(FILES[name], encoding="utf-8")
        return CliRunner().invoke(app, command, catch_exceptions=False)

    return run


def pairs_in(output):
    rows = [json.loads(line) for line in output.splitlines()]
    return [f"{' '.join(row['source'])} | {' '.join(row['target'])}".strip() for row in rows]


@pytest.mark.parametrize(
    ("arguments", "pairs", "said"),
    [
        (
            "semicolons.csv",
            ["We sang; they left | Nous avons chanté", "It rained; we ran | Il a plu"],
            "",
        ),
        ("id.csv", ["Close it | Isara mo"], "'English' as the source, 'Tagalog' as the target"),
        ("origin.csv", ["Close it | Fermez-le"], "'source_text' as the source"),
        ("languages.csv", ["Close it | Fermez-le"], "'input' as the source"),
        ("quoted.tsv", ["a cat | un chat", "my dog | mon chien"], "quotation marks"),
        (f"break.tmx {EN} fr", ["door Open | porte"], ""),
        (f"three.tmx {EN} gl", ["A cat . | Un gato ."], "ICU"),
        (f"units.tmx {EN} fr", ["|", "cat | chat", "|"], "2 of 3 units"),
        ("control.tmx --on-error skip", ["a | b", "|", "e | f"], "unit 2: it holds a control"),
        (f"regions.tmx {EN} pt-BR", ["train | trem", "|"], "1 of 2 units"),
        ("srclang.tmx", ["cat | chat"], ""),
        ("one.xlf", ["Press Stop . | Stopp !"], ""),
        ("two.xliff", ["Press Stop . | Stopp !"], ""),
        ("en.conllu --target fr.conllu", ["of the cat | de le chat"], ""),
    ],
)
def test_the_right_pairs(run, arguments, pairs, said):
    result = run(f"convert {arguments}")
    assert pairs_in(result.stdout) == pairs
    assert said in result.stderr if said else not result.stderr


def test_a_catalogue_is_known_by_its_content(run):
    assert pairs_in(run("convert catalogue").stdout) == ["Press Stop . | Stopp !"]


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("naacl.en --target naacl.fr --links naacl.wa", [CATS, "dogs\tchiens\t0-0"]),
        ("indexed.en --target indexed.fr --links indexed.gold", [CATS, "dogs\tchiens\t0-0"]),
        ("pair.txt --links suffixed.gold", [CATS.replace("0-1", "0p1")]),
        ("x.A3.final", [CATS]),
    ],
)
def test_the_right_links(run, arguments, rows):
    assert run(f"convert {arguments} --to tsv").stdout.splitlines() == rows


@pytest.mark.parametrize(
    "files", ["scored.txt scored.txt", "indexed.gold scored.txt", "indexed.gold indexed.gold"]
)
def test_score_reads_other_aligners_links(run, files):
    assert json.loads(run(f"score {files} --json").stdout)["aer"] == 0


def test_own_columns_survive(run):
    assert json.loads(run("convert score.tsv").stdout)["score"] == "0.87"
    assert run("convert score.tsv --to tsv").stdout == FILES["score.tsv"]
    assert json.loads(run("convert version.jsonl").stdout)["input_version"] == "2.3"


def test_csv_holds_no_formula_and_reads_back(run):
    run("convert formula.txt out.csv")
    _, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert {cell[0] for row in rows for cell in row} == {"'"}
    assert run("convert out.csv --to bitext").stdout == FILES["formula.txt"]


def test_subtitles_are_refused(run):
    result = run("convert en.srt --target de.srt")
    assert (result.exit_code, result.stdout) == (1, "") and "subtitles" in result.stderr


def test_tmx_output_keeps_the_region(run):
    assert 'xml:lang="pt-BR"' in run(f"convert regions.tmx {EN} pt-BR --to tmx").stdout


def test_a_conversion_in_place_must_lose_nothing(run):
    assert run("convert version.jsonl version.jsonl").exit_code == 0
    assert json.loads(Path("version.jsonl").read_text())["input_version"] == "2.3"
    Path("gold.txt").write_text("1-1 2p2\n")
    run("convert gold.txt gold.txt --to pharaoh --gold-base 1")
    assert Path("gold.txt").read_text() == "0-0 1p1\n"
    for name, options in {
        "scored.txt": "--to pharaoh",
        "score.tsv": "",
        "version.jsonl": "--to bitext",
        "pair.txt": "--on-error skip",
    }.items():
        assert "already an input" in run(f"convert {name} {name} {options}").stderr
        assert Path(name).read_text() == FILES[name]
    assert not [name for name in os.listdir() if "partial" in name]
