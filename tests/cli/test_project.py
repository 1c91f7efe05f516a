"""`wordalign project`."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Corpus
from spacy.training.converters import conllu_to_docs

from spacy_wordalign import pair

FILES = {
    "en.conll": "Ada B-PER\nsaw O\nNew B-LOC\nYork I-LOC\n\nBye O\nBob B-PER\n",
    "de.txt": "New York sah Ada\nTschüss\n",
    "de.conll": "New B-X\nYork O\nsah O\nAda O\n\nTschüss B-X\n",
    "links.txt": "0-3 1-2 2-0 3-1\n0-0\n",
}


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
def test_project_writes_what_spacy_trains_on(run, files):
    result = run(f"project {files} --links links.txt --report lost.jsonl")
    assert "Placed 2 of 3 spans" in result.stderr
    first, second = Corpus("out.spacy")(spacy.blank("de"))
    assert first.get_aligned_ner() == ["B-LOC", "L-LOC", "O", "U-PER"]
    assert second.get_aligned_ner() == ["O"]
    lost = json.loads(Path("lost.jsonl").read_text())
    assert (lost["text"], lost["reason"], lost["place"]) == ("Bob", "unaligned", "en.conll, line 6")


def test_project_can_drop_incomplete_sentences(run):
    run("project en.conll de.txt out.spacy --links links.txt --drop-incomplete")
    assert [doc.text for doc in projected()] == ["New York sah Ada"]


def test_project_takes_groups_attributes_targets_and_links_from_a_docbin(run):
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


def test_project_warns_of_raw_text(run):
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
def test_a_failed_projection_keeps_the_old_file(run, name, text, message):
    Path(name).write_text(text)
    Path("out.spacy").write_text("old")
    assert message in run("project en.conll de.txt out.spacy --links links.txt", 1).stderr
    assert Path("out.spacy").read_text() == "old"


def write(name, text):
    if not isinstance(text, str):
        text = "".join(json.dumps(row) + "\n" for row in text)
    Path(name).write_text(text, encoding="utf-8")


def read(name):
    return Path(name).read_text(encoding="utf-8")


def rows(name="out.jsonl"):
    return [json.loads(line) for line in read(name).splitlines()]


def project(run, corpus, text, translations, links, options, code=0):
    write(corpus, text)
    write("t.txt", translations)
    write("l.txt", links)
    return run(f"project {corpus} t.txt --links l.txt {options}", code)


CATS = (
    "# sent_id = 7\n# text = Cats sleep\n"
    "1\tCats\tcat\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_\n"
    "2\tsleep\tsleep\tVERB\tVBP\tTense=Pres\t0\troot\t_\t_\n\n"
)
CHATS = ("Les chats dorment\n", "0-0 0-1 1-2\n")
MARTA = {"id": "0", "tokens": ["Marta", "in", "New", "York"], "ner_tags": [1, 0, 5, 6]}
NUEVA = ("Nueva York : Marta\n", "0-3 2-0 3-1\n")
NAMES = "--labels O,B-PER,I-PER,B-ORG,I-ORG,B-LOC,I-LOC"


@pytest.mark.parametrize("row", ["{}\t{}\tnote\n", "{} {} -\n", "{}\tX\t{}\n"])
def test_translations_in_columns(run, row):
    target = row.format("Sushi", "B-X") + row.format("excelente", "O") + "\n"
    project(run, "en.tsv", "Great\tO\nsushi\tB-TARGET\n\n", target, "0-1 1-0\n", "-o out.spacy")
    assert [[(e.text, e.label_) for e in d.ents] for d in projected()] == [[("Sushi", "TARGET")]]


def test_feats_are_projected(run):
    project(run, "in.conllu", CATS, *CHATS, "--attr morph -o out.spacy")
    assert [str(t.morph) for t in projected()[0]] == ["Number=Plur", "Number=Plur", "Tense=Pres"]


def test_conllu_is_written_with_one_word_for_each_tag(run):
    project(run, "in.conllu", CATS, *CHATS, "--attr pos --attr morph --one-to-one -o out.conllu")
    assert read("out.conllu") == (
        "# sent_id = 7\n# text = Les chats dorment\n"
        "1\tLes\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "2\tchats\t_\tNOUN\t_\tNumber=Plur\t_\t_\t_\t_\n"
        "3\tdorment\t_\tVERB\t_\tTense=Pres\t_\t_\t_\t_\n\n"
    )


def test_spacy_converts_our_conllu(run):
    write("de.txt", "New York sah Ada.\nTschüss\n")
    run("project en.conll de.txt out.conllu --links links.txt --target-lang de")
    doc = next(conllu_to_docs(read("out.conllu"), n_sents=1, no_print=True))
    assert doc.text.strip() == "New York sah Ada."
    assert [(e.text, e.label_) for e in doc.ents] == [("New York", "LOC"), ("Ada", "PER")]


def test_conll_keeps_its_scheme_documents_and_nested_labels(run):
    corpus = "-DOCSTART- O O\n\nBonn B-ORG S-LOC\nUniversity E-ORG O\n"
    project(run, "in.conll", corpus, "die Uni Bonn\n", "0-2 1-1\n", "-o out.conll")
    assert (
        read("out.conll") == "-DOCSTART-\tO\tO\n\ndie\tO\tO\nUni\tB-ORG\tO\nBonn\tE-ORG\tS-LOC\n\n"
    )
    run("project in.conll t.txt out.spacy --links l.txt")
    [doc] = projected()
    assert [s.text for s in (*doc.ents, *doc.spans["labels_2"])] == ["Uni Bonn", "Bonn"]


def test_numbered_tags_stay_numbers_and_stale_columns_go(run):
    result = project(run, "in.jsonl", [MARTA | {"chunks": [1, 2, 3, 4]}], *NUEVA, "-o out.jsonl")
    assert rows() == [
        {"id": "0", "tokens": ["Nueva", "York", ":", "Marta"], "ner_tags": [5, 6, 0, 1]}
    ]
    assert "--labels" in result.stderr and "left out chunks" in result.stderr


@pytest.mark.parametrize(
    ("tags", "options", "labels"),
    [
        ([1, 0, 5, 6], "", ["5", "1"]),
        ([1, 0, 5, 6], NAMES, ["LOC", "PER"]),
        ([2, 0, 1, 1], "--labels O,LOC,PER", ["LOC", "PER"]),
        (["B-PER", "O", "B-LOC", "I-LOC"], "", ["LOC", "PER"]),
        (["PER", "O", "LOC", "LOC"], "", ["LOC", "PER"]),
    ],
)
def test_tags_become_entities(run, tags, options, labels):
    project(run, "in.json", [MARTA | {"ner_tags": tags}], *NUEVA, f"-o out.spacy {options}")
    found = [(e.text, e.label_) for e in projected()[0].ents]
    assert found == list(zip(["Nueva York", "Marta"], labels, strict=True))
    run(f"project in.json t.txt out.jsonl --links l.txt {options}")
    assert rows()[0]["ner_tags"] == [tags[2], tags[3], tags[1], tags[0]]


@pytest.mark.parametrize(
    ("key", "shape"),
    [
        ("spans", lambda a, b, text: {"start": a, "end": b, "label": "GAS", "text": text}),
        ("entities", lambda a, b, _: {"id": 3, "start_offset": a, "end_offset": b, "label": "GAS"}),
        ("label", lambda a, b, _: [a, b, "GAS"]),
    ],
)
def test_character_spans_keep_their_shape(run, key, shape):
    row = {"text": "😀 CO2 emissions", key: [shape(2, 5, "CO2")], "meta": {"n": 1}}
    project(run, "in.jsonl", [row], "Der  CO2-Ausstoß\n", "1-1 2-1\n", "-o out.jsonl")
    assert rows() == [{"text": "Der  CO2-Ausstoß", key: [shape(5, 8, "CO2")], "meta": {"n": 1}}]
    run("project in.jsonl t.txt out.conll --links l.txt")
    assert read("out.conll") == "Der\tO\nCO2-Ausstoß\tB-GAS\n\n"


def test_nested_character_spans(run):
    row = {"text": "Bank of Spain", "spans": [[0.0, 13.0, "ORG"], ["8", 13, "LOC"]]}
    project(run, "in.jsonl", [row], "Banco de España\n", "0-0 1-1 2-2\n", "-o out.spacy")
    [doc] = projected()
    assert [s.label_ for s in (*doc.ents, *doc.spans["labels_2"])] == ["ORG", "LOC"]
    assert "overlaps another" in run("project in.jsonl t.txt o.conll --links l.txt", 1).stderr


@pytest.mark.parametrize("format", ["spans", "conll"])
@pytest.mark.parametrize("text", ["Prime Minister", "Prime-Minister"])
def test_spans_that_are_apart_stay_apart(run, text, format):
    row = {"text": text, "spans": [[0, 5, "A"], [6, 14, "B"]]}
    links = "0-0 1-0\n" if " " in text else "0-0\n"
    result = project(run, "in.jsonl", [row], "Kanzler\n", links, f"--to {format}")
    assert "Placed 1 of 2" in result.stderr


def squad(context, *questions, title="T"):
    paragraphs = [{"context": context, "qas": list(questions)}]
    return {"version": "v2.0", "data": [{"title": title, "paragraphs": paragraphs}]}


def question(id, text, answer=None, start=None):
    answers = [{"text": answer, "answer_start": start}] if answer else []
    return {"id": id, "question": text, "answers": answers, "is_impossible": not answer}


@pytest.mark.parametrize("indent", [None, 2])
def test_squad(run, indent):
    english = [
        question("a", "Who?", "Ada", 0),
        question("b", "How?", "well", 9),
        question("c", "Why?"),
    ]
    german = [question("c", "Warum?"), question("b", "Wie?"), question("a", "Wer?", "wrong", 99)]
    corpus = json.dumps(squad("Ada sang\nwell", *english), indent=indent)
    translations = json.dumps(squad("Es sang\nAda", *german, title="U"), indent=indent)
    project(run, "in.json", corpus, translations, "0-2 1-1\n", "-o out.json --report lost.jsonl")
    expected = [question("a", "Wer?", "Ada", 8), question("c", "Warum?")]
    assert json.loads(read("out.json")) == squad("Es sang\nAda", *expected, title="U")
    assert [(x["label"], x["text"]) for x in rows("lost.jsonl")] == [("b", "well")]

    run("project in.json t.txt flat.jsonl --links l.txt")
    assert rows("flat.jsonl")[0]["answers"] == {"text": ["Ada"], "answer_start": [8]}
    write("t.txt", "Ada cantó\n" * 2)
    write("l.txt", "2-0\n" * 2)
    assert "stay in the source's" in run("project flat.jsonl t.txt out.jsonl --links l.txt").stderr
    assert [row["answers"]["answer_start"] for row in rows()] == [[0], []]


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.conll", "a O\nb O\n", "", "has no labels"),
        ("a.conll", "", "", "has no labels"),
        ("a.conllu", CATS, "", "--attr pos or --attr tag or --attr morph"),
        ("a.conll", "a B-X\n", "--attr morph", "has no morph values"),
        ("a.jsonl", [{"tokens": ["a"], "gold": [1]}], "", "has no labels"),
        ("a.jsonl", [{"text": "a", "label": "happy"}], "", "has no labels"),
        ("a.jsonl", [{"sentence": "a"}], "", 'line 1: expected "tokens"'),
        ("a.jsonl", [MARTA | {"ner_tags": [1]}], "", "each of the 4 tokens"),
        ("a.jsonl", [MARTA | {"ner_tags": [2, 0, 1, 4]}], "", "name the tags in order"),
        ("a.jsonl", [MARTA], "--labels O,B-PER", "the tag 5 has no name"),
        ("a.jsonl", [{"text": "ab", "spans": [[1, 3, "X"]]}], "", "1 to 3 is not a span"),
        (
            "a.jsonl",
            [{"text": "ab", "spans": [{"start": 0, "end": 1, "text": "b"}]}],
            "",
            "not 'b'",
        ),
        ("a.json", [squad("Ada", question("a", "?", "da", 0))], "", "paragraph 1: characters 0"),
        ("a.json", [squad("Ada", question("a", "?", "Ada", 0))], "", "as .json or .jsonl"),
        ("a.csv", "word,tag\na,B-X\n", "", "not a labelled dataset"),
        ("a.conll", "a B-X\n", "--one-to-one", "--attr pos"),
        ("a.conll", "a B-X\n", "--attr lemma", "pos, tag, morph, dep"),
        ("a.conll", "a B-X\n", "--report l.txt", "already an input"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(run, name, text, options, message):
    assert message in project(run, name, text, "x\n", "0-0\n", f"-o out.spacy {options}", 1).stderr
    assert not Path("out.spacy").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("en.conll de.txt", "--output"),
        ("en.conll -o out.spacy", "has no translation"),
        ("en.conll de.conll -o de.conll", "already an input"),
        ("en.conll de.txt -o out.xlsx", "cannot write out.xlsx"),
        ("en.conll de.txt -o out.txt", "cannot tell the format"),
    ],
)
def test_mistaken_files_are_named(run, command, message):
    assert message in run(f"project {command}", 1).stderr


def test_rows_are_written_before_the_input_ends(run):
    corpus = [MARTA] * 300 + [{"tokens": 5}]
    result = project(run, "in.jsonl", corpus, NUEVA[0] * 301, NUEVA[1] * 301, "--to jsonl", 1)
    assert result.stdout.count("\n") == 300 and "line 301" in result.stderr


def test_raw_text_is_aligned_when_there_are_no_links(run, tiny_pipeline):
    model = f"--model {tiny_pipeline} --threshold 0"
    run(f"project en.conll de.txt out.spacy {model}")
    assert [doc.text for doc in projected() if doc.ents] == ["New York sah Ada", "Tschüss"]
    write("in.jsonl", [{"text": "Ada, hi", "spans": [[0, 3, "PER"]]}])
    write("t.txt", "¡Ada!\n")
    run(f"project in.jsonl t.txt out.jsonl {model}")
    assert rows() == [{"text": "¡Ada!", "spans": [[1, 4, "PER"]]}]


def test_translations_that_look_like_another_format(run):
    corpus = "Subway B-X\n"
    project(run, "in.conll", corpus, "Die U-Bahn kommt\n", "0-1\n", "-o out.spacy")
    assert projected()[0].ents[0].text == "U-Bahn"
    assert (
        "whole pairs" in project(run, "in.conll", corpus, "a ||| b\n", "0-1\n", "--to hf", 1).stderr
    )
    assert '"|||"' in run("project in.conll t.txt --links l.txt --to hf --from text").stdout
