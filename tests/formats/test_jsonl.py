import json
from dataclasses import replace

import pytest

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats.jsonl import render
from spacy_wordalign.links import WordAlignment

PAIR = {"source": "a", "target": "b"}


@pytest.mark.parametrize(
    ("own", "kept"),
    [
        ({"version": "2.3"}, {"version": 1, "input_version": "2.3"}),
        ({"version": 3, "input_version": 4}, {"input_input_version": 3, "input_version": 4}),
        ({"score": 87, "error": "none"}, {"score": 87, "error": "none"}),
        ({"score": 0.5, "links": "0-0"}, {"input_score": 0.5, "score": 1}),
        ({"source_text": "wiki"}, {"input_source_text": "wiki", "source_text": "a"}),
    ],
)
def test_own_keys_survive_any_number_of_conversions(read, own, kept):
    line = render(*read("a.jsonl", json.dumps(PAIR | own)))
    assert kept.items() <= json.loads(line).items()
    assert render(*read("a.jsonl", line)) == line


def test_an_own_score_stands_beside_the_aligners(read):
    (record,) = read("a.jsonl", json.dumps(PAIR | {"score": 0.87}))
    data = json.loads(render(replace(record, alignment=WordAlignment([(0, 0, 0.5)]))))
    assert (data["input_score"], data["score"]) == (0.87, 0.5)


@pytest.mark.parametrize(
    "data",
    [
        {"Source": "a", "Target": "b"},
        {"source": "wiki", "source_text": "a", "target_text": "b"},
        {"source": "wiki", "text": "a", "translation": "b"},
        {"source_lang": "en", "input": "a", "output": "b"},
        PAIR | {"source_text": " a", "target_text": "b"},
    ],
)
def test_the_sides_are_found_under_other_keys(read, texts, data):
    assert texts(read("a.jsonl", json.dumps(data))) == [("a", "b")]


@pytest.mark.parametrize(
    "keys", [("source_text", "target_text"), ("input", "output"), ("left", "right")]
)
def test_two_pairs_of_keys_are_a_question(read, texts, keys):
    line = json.dumps({"source": "en", "target": "fr", keys[0]: "a b", keys[1]: "c d"})
    with pytest.raises(InputError, match="--columns"):
        read("a.jsonl", line)
    assert texts(read("a.jsonl", line, columns=keys)) == [("a b", "c d")]
