"""`wordalign project` on what annotation tools and treebanks hold."""

import json
from pathlib import Path

import pytest
from spacy.tokens import Doc, DocBin, Span
from spacy.training.converters import conllu_to_docs
from spacy.vocab import Vocab

FILES = {}

MARTA = {"id": "a", "text": "Marta loves Rome", "label": [[0, 5, "PER"], [12, 16, "LOC"]]}
BOB = {"id": "b", "text": "Bob sings", "label": [[0, 3, "PER"]]}
ROMA, CANTA = "Roma encanta a Marta", "Canta Bob"
ROMA_LINKS, CANTA_LINKS = "0-3 1-1 2-0\n", "0-1 1-0\n"
SPANISH = [
    {"id": "a", "text": ROMA, "label": [[15, 20, "PER"], [0, 4, "LOC"]]},
    {"id": "b", "text": CANTA, "label": [[6, 9, "PER"]]},
]
ROMA_TAGS = "Roma\tB-LOC\nencanta\tO\na\tO\nMarta\tB-PER\n\n"


@pytest.fixture
def project(run):
    """Each file is text, or rows to write as JSON Lines."""

    def project(corpus, translations=ROMA, links=ROMA_LINKS, options="--to jsonl", code=0):
        for name, data in {"in": corpus, "t": translations, "l": links}.items():
            if isinstance(data, list):
                data = "".join(json.dumps(row) + "\n" for row in data)
            Path(name).write_text(data or "", encoding="utf-8")
        return run(f"project in {'t' * bool(translations)} --links l {options}", code)

    return project


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def docs():
    return list(DocBin().from_disk("out.spacy").get_docs(Vocab()))


@pytest.mark.parametrize(
    ("translations", "options", "count"),
    [
        ("莫名其妙\n" * 2, "", 1),
        ("莫名其妙\n" * 2, "--target-lang en", 1),
        ("莫名其妙\n" * 2, "--target-lang zh", 0),
        ([{"tokens": ["莫名其妙"]}] * 2, "", 0),
    ],
)
def test_a_long_word_is_warned_of_only_if_cut_at_spaces(project, translations, options, count):
    result = project([MARTA, BOB], translations, "0-0\n0-0\n", f"--to jsonl {options}")
    assert result.stderr.count("is one token") == count


def test_rows_are_matched_by_id(project):
    corpus = [MARTA | {"id": 1}, BOB | {"id": 2}]
    shuffled = [{"id": "2", "text": CANTA}, {"id": 1.0, "text": ROMA}]
    found = rows(project(corpus, shuffled, ROMA_LINKS + CANTA_LINKS))
    assert found == [SPANISH[0] | {"id": 1}, SPANISH[1] | {"id": 2}]


@pytest.mark.parametrize(
    ("ours", "theirs", "message"),
    [
        ("ab", "ac", "in, line 2: t has no translation with the id 'b'"),
        ("ab", "aa", "t, line 2: the id 'a' is repeated"),
        ("aa", "ab", "in, line 2: the id 'a' is repeated"),
        ("ab", "abc", "t, line 3: in has no row with the id 'c'"),
        ("ab", ["a", None], "t, line 2 has no id"),
    ],
)
def test_ids_that_do_not_match_are_named(project, ours, theirs, message):
    files = [BOB | {"id": x} for x in ours], [{"id": x, "text": CANTA} for x in theirs]
    assert message in project(*files, CANTA_LINKS * 2, code=1).stderr
    if len(ours) == len(theirs):
        assert len(rows(project(*files, CANTA_LINKS * 2, "--to jsonl --ignore-ids"))) == 2


@pytest.mark.parametrize(
    ("field", "options"),
    [
        ({"translation": ROMA}, ""),
        ({"text_es": ROMA, "text_fr": "Non"}, "--target-lang es"),
        ({"translation": {"en": "No", "es": ROMA}}, "--target-lang es"),
        ({"spanish": ROMA}, "--columns text,spanish"),
    ],
)
@pytest.mark.parametrize("in_one_file", [False, True])
def test_the_translation_is_read_from_its_field(project, field, options, in_one_file):
    files = ([MARTA | field], None) if in_one_file else ([MARTA], [MARTA | field])
    assert project(*files, options=f"--to conll {options}").stdout == ROMA_TAGS


def test_a_copy_of_the_source_is_reported(project):
    assert "--columns text,mine" in project([MARTA], [MARTA | {"mine": ROMA}], code=1).stderr
    result = project([MARTA], [MARTA], "0-0 2-2\n")
    assert "1 of 1 translations are a copy of their source; the first is t, line 1" in result.stderr
    lacking = [MARTA | {"translation": ROMA}, BOB]
    assert 'line 2: expected "translation"' in project([MARTA, BOB], lacking, code=1).stderr


@pytest.mark.parametrize("translations", [f"x\n\n{ROMA}\n", [{"id": "a", "text": ROMA}]])
def test_rejected_and_ignored_rows_are_left_out(project, translations):
    corpus = [
        MARTA | {"answer": "reject"},
        BOB | {"answer": "ignore"},
        MARTA | {"answer": "accept"},
    ]
    result = project(corpus, translations, "0-0\n\n" + ROMA_LINKS, "--to conll")
    assert result.stdout == ROMA_TAGS
    assert "Placed 2 of 2 spans. Left out 1 rejected row, 1 ignored row." in result.stderr


def region(id, start, end, text, **value):
    value = {"start": start, "end": end, "text": text} | value
    return {"id": id, "from_name": "label", "to_name": "text", "value": value}


RESULTS = [
    region("x", 0, 5, "Marta", labels=["PER"]),
    region("y", 12, 16, "Rome", labels=["LOC"]),
    region("y", 12, 16, "Rome", choices=["city"]),
    {"from_id": "x", "to_id": "y", "type": "relation"},
    {"from_name": "mood", "value": {"choices": ["happy"]}},
]
TASK = {
    "id": 7,
    "data": {"text": MARTA["text"]},
    "annotations": [{"result": RESULTS}, {"result": [], "was_cancelled": True}],
    "predictions": [{"result": [region("z", 6, 11, "loves", labels=["BAD"])]}],
}


@pytest.mark.parametrize("indent", [None, 2])
def test_label_studio_tasks(project, indent):
    export = json.dumps(
        [{"id": 6, "data": {"text": "New"}, "annotations": []}, TASK], indent=indent
    )
    files = export, f"Nuevo\n{ROMA}\n", "\n" + ROMA_LINKS
    result = project(*files, "--to conll")
    assert result.stdout == ROMA_TAGS
    assert "1 unannotated row" in result.stderr and "left out the relations" in result.stderr
    assert "left out predictions" in project(*files, "-o out.json").stderr
    moved = [
        region("x", 15, 20, "Marta", labels=["PER"]),
        region("y", 0, 4, "Roma", labels=["LOC"]),
        region("y", 0, 4, "Roma", choices=["city"]),
    ]
    expected = {"id": 7, "data": {"text": ROMA}, "annotations": [{"result": moved + RESULTS[3:]}]}
    assert json.loads(Path("out.json").read_text()) == [expected]
    project(*files, "-o out.spacy")
    assert [doc.cats for doc in docs()] == [{"happy": 1.0}]


@pytest.mark.parametrize("key", ["label", "ner"])
def test_label_studio_rows(project, key):
    row = {"text": MARTA["text"], key: [x["value"] for x in RESULTS[:2]], "annotation_id": 3}
    assert project(json.dumps([row]), options="--to conll").stdout == ROMA_TAGS


def prodigy(text, *spans):
    """Each span is one token's index and a label."""
    tokens = [{"text": x, "start": (k := text.index(x)), "end": k + len(x)} for x in text.split()]
    tokens = [x | {"id": k, "ws": x["end"] < len(text)} for k, x in enumerate(tokens)]
    head, child = items = [
        {"start": tokens[k]["start"], "end": tokens[k]["end"], "token_start": k, "token_end": k}
        | {"label": label}
        for k, label in spans
    ]
    relation = {"head": spans[0][0], "child": spans[1][0], "head_span": head, "child_span": child}
    return {"text": text, "tokens": tokens, "spans": items[:1], "relations": [relation]}


def test_prodigy_gets_new_tokens_and_relations(project):
    row = prodigy(MARTA["text"], (0, "PER"), (2, None)) | {"_input_hash": 5}
    result = project([row], "Roma le encanta Marta")
    assert rows(result) == [prodigy("Roma le encanta Marta", (3, "PER"), (0, None))]
    result = project([row], links="0-3\n")
    assert rows(result)[0]["relations"] == [] and "left out some relations" in result.stderr


def test_relations_by_id_need_both_their_spans(project):
    entities = [
        {"id": 1, "start_offset": 0, "end_offset": 5, "label": "PER"},
        {"id": 2, "start_offset": 12, "end_offset": 16, "label": "LOC"},
    ]
    relations = [{"id": 9, "from_id": 1, "to_id": 2, "type": "loves"}]
    row = {"text": MARTA["text"], "entities": entities, "relations": relations}
    assert rows(project([row]))[0]["relations"] == relations
    assert rows(project([row], links="0-3\n"))[0]["relations"] == []


@pytest.mark.parametrize(
    ("start", "more", "is_utf16"),
    [
        (3, {"text": "Bob"}, False),
        (5, {"text": "Bob"}, True),
        (3, {}, False),
        (5, {}, True),
    ],
)
def test_offsets_after_an_emoji(project, start, more, is_utf16):
    row = {"text": "😀😀 Bob sings", "spans": [{"start": start, "end": start + 3} | more]}
    result = project([row], "😀 Canta Bob", "1-2 2-1\n")
    assert rows(result)[0]["spans"] == [{"start": 8, "end": 11} | more]
    assert ("UTF-16" in result.stderr) == is_utf16


def test_prodigys_tokens_show_how_it_counted(project):
    tokens = [{"text": word} for word in ("😀", "北京", "很", "大")]
    span = {"start": 2, "end": 4, "token_start": 1, "token_end": 1, "label": "LOC"}
    row = {"text": "😀北京很大", "tokens": tokens, "spans": [span]}
    result = project([row], "Big Beijing", "1-1\n", "--to conll --source-lang und")
    assert result.stdout == "Big\tO\nBeijing\tB-LOC\n\n" and "UTF-16" in result.stderr


def test_nothing_that_counts_the_source_is_copied(project):
    stale = {
        "subj_start": 0,
        "heads": [2, 0, 2],
        "clusters": [[[0, 1], [2, 3]]],
        "events": [{"trigger": {"start": 6, "end": 11}}],
        "chunks": [[0, 1, "NP"]],
        "lemmas": ["Marta", "love", "Rome"],
    }
    kept = {"idx": 2, "topics": ["travel"], "start_time": 0.5, "start": 1700000000}
    row = MARTA | stale | kept | {"verbs": [[6, 11, "V"]], "meta": {"by": "x", "charOffset": 6}}
    result = project([row])
    assert rows(result) == [SPANISH[0] | kept | {"verbs": [[5, 12, "V"]], "meta": {"by": "x"}}]
    assert all(f"left out {key}:" in result.stderr for key in [*stale, "meta.charOffset"])
    assert "left out verbs" in project([row], options="--to conll").stderr
    project([row], options="-o out.spacy")
    [doc] = docs()
    assert [span.text for span in doc.spans["verbs"]] == ["encanta"]


def test_token_indices_do_not_pass_for_characters(project):
    row = {"text": MARTA["text"], "tokens": MARTA["text"].split(), "spans": [[2, 3, "LOC"]]}
    assert "seems to count tokens" in project([row], code=1).stderr


def test_labels_of_the_whole_text_are_kept(project, run):
    doc = Doc(Vocab(), words=MARTA["text"].split())
    doc.ents, doc.cats = [Span(doc, 0, 1, "PER")], {"love": 1.0, "war": 0.0}
    project([MARTA | {"cats": doc.cats}], options="-o out.spacy")
    assert docs()[0].cats == doc.cats
    DocBin(docs=[doc]).to_disk("in.spacy")
    run("project in.spacy t --links l -o out.spacy")
    assert docs()[0].cats == doc.cats
    assert rows(run("project in.spacy t --links l --to spans"))[0]["cats"] == doc.cats
    corpus = [MARTA | {"accept": ["love"]}, BOB | {"accept": ["music"]}]
    project(corpus, f"{ROMA}\n{CANTA}\n", ROMA_LINKS + CANTA_LINKS, "-o out.spacy")
    assert [doc.cats for doc in docs()] == [{"love": 1, "music": 0}, {"love": 0, "music": 1}]


def test_bmes_is_kept_for_the_whole_file(project):
    corpus = "# intent = go\n# slots: 0:8:LOC\nNew B-LOC\nYork E-LOC\n\na B-X\nb M-X\nc E-X\n"
    result = project(corpus, "Nueva - York\nd\n", "0-0 1-2\n0-0 1-0 2-0\n", "--to conll")
    assert result.stdout == "# intent = go\nNueva\tB-LOC\n-\tM-LOC\nYork\tE-LOC\n\nd\tS-X\n\n"


def conllu(text, *words, id="s1"):
    """Each word is its ID, FORM, UPOS, HEAD, DEPREL and MISC, of which the last may be missing."""
    row = "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t{}\n"
    lines = "".join(row.format(*word.split(), *"____") for word in words)
    return f"# sent_id = {id}\n# text = {text}\n{lines}\n"


GOES = ("1 She PRON 2 nsubj", "2 goes VERB 0 root", "3 to ADP 5 case", "4 the DET 5 det")
MARKET = conllu("She goes to the market.", *GOES, "5 market NOUN 2 obl", "6 . PUNCT 2 punct")
VA = ["1 Elle PRON 2 nsubj", "2 va VERB 0 root", "3-4 au", "3 à ADP 5 case", "4 le DET 5 det"]
VA += ["5 marché NOUN 2 obl SpaceAfter=No", "6 . PUNCT 2 punct"]
SAME_ORDER = "0-0 1-1 2-2 3-3 4-4 5-5\n"


def test_a_tree_keeps_the_targets_multiword_tokens_and_text(project):
    bare = [" ".join([*x.split()[:2], "_ _ _", *x.split()[5:]]) for x in VA]
    files = MARKET, conllu("Elle  va au marché.", *bare), SAME_ORDER
    result = project(*files, "--attr dep --attr pos --to conllu")
    assert result.stdout == conllu("Elle  va au marché.", *VA)
    untitled = files[1].replace("# text = Elle  va au marché.\n", "")
    result = project(MARKET, untitled, SAME_ORDER, "--attr dep --attr pos --to conllu")
    assert result.stdout == conllu("Elle va au marché.", *VA)
    project(*files, "--attr dep -o out.spacy")
    converted = next(conllu_to_docs(result.stdout, no_print=True))
    assert [(x.head.i, x.dep_) for x in docs()[0]] == [(x.head.i, x.dep_) for x in converted]
    [row] = rows(project(*files, "--attr dep --to hf"))
    assert (row["id"], row["head"]) == ("s1", [2, 0, 5, 5, 2, 2])


def test_a_text_of_two_sentences_is_two_blocks(project):
    row = {"id": 4, "tokens": ["Go", "!", "Bob", "sings"], "head": [0, 1, 4, 0]}
    row["deprel"] = ["root", "punct", "nsubj", "root"]
    result = project([row], "Geh ! Bob singt", "0-0 1-1 2-2 3-3\n", "--attr dep --to conllu")
    first = conllu("Geh !", "1 Geh _ 0 root", "2 ! _ 1 punct", id="4-1")
    assert result.stdout == first + conllu(
        "Bob singt", "1 Bob _ 2 nsubj", "2 singt _ 0 root", id="4-2"
    )


def test_gaps_are_filled_from_the_same_word_elsewhere(project):
    corpus = conllu("Cats", "1 Cats NOUN 0 root", id="s0") + MARKET
    files = corpus, "Le petit chat\nElle va à le marché .\n", "0-0 0-2\n" + SAME_ORDER
    project(*files, "--attr pos --attr dep --one-to-one --fill -o out.spacy")
    assert [(x.pos_, x.dep_) for x in docs()[0]] == [("DET", "det"), ("", "dep"), ("NOUN", "ROOT")]


@pytest.mark.parametrize(
    ("word", "message"),
    [("5 market NOUN _ _", "'market' has no head"), ("5 market NOUN 9 obl", "'market' is 9")],
)
def test_a_broken_tree_is_named(project, word, message):
    result = project(conllu("x", *GOES, word), "a", "0-0\n", "--attr dep --to conllu", 1)
    assert "in, line 3" in result.stderr and message in result.stderr
