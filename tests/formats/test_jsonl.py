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
        ({"version": "2.3"}, {"version": 2, "input_version": "2.3"}),
        ({"version": 3, "input_version": 4}, {"input_input_version": 3, "input_version": 4}),
        ({"version": 2, "score": 0.5}, {"input_version": 2, "score": 0.5}),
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


SCORED = {"version": 2, "source": ["a", "car"], "target": ["b"], "links": [[0, 0, 0.75]]}
SCORED |= {"source_scores": [0.75, 0.25], "target_scores": [0.75]}


def test_word_scores_survive_conversion(read):
    (record,) = read("a.jsonl", json.dumps(SCORED))
    assert record.alignment.source_coverage == 0.375 and not record.extra
    line = render(record)
    assert (SCORED | {"source_coverage": 0.375}).items() <= json.loads(line).items()
    assert render(*read("a.jsonl", line)) == line


def test_in_version_1_the_new_keys_are_the_users_own(read):
    (record,) = read("a.jsonl", json.dumps(SCORED | {"version": 1}))
    assert record.alignment.source_scores == (0.75, 0)
    data = json.loads(render(record))
    assert data["input_source_scores"] == [0.75, 0.25] and "source_scores" not in data


@pytest.mark.parametrize(
    ("scores", "message"),
    [([0.5], "2 tokens, but 1 scores"), ([2, 0], "source_scores"), (None, "source_scores")],
)
def test_word_scores_that_do_not_fit_are_named(read, scores, message):
    with pytest.raises(InputError, match=f"line 1.*{message}"):
        read("a.jsonl", json.dumps(SCORED | {"source_scores": scores}))
