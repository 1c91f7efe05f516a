"""The editor's `checked` mark speaks of the links that were checked, and of no others."""

import json

import pytest

PAIR = {"source": ["red", "car"], "target": ["voiture", "rouge"], "links": [[0, 1]]}


def lines(*rows):
    return "".join(json.dumps(PAIR | row) + "\n" for row in rows)


FILES = {
    "edited.jsonl": lines({"version": 1, "checked": True}, {"version": 1, "checked": False}),
    "own.jsonl": lines({"checked": True}, {"checked": "by Ada"}),
    "other.links": "1-0\n1-0\n",
}


def marks(result):
    rows = map(json.loads, result.stdout.splitlines())
    return [{key: value for key, value in row.items() if "checked" in key} for row in rows]


@pytest.mark.parametrize(
    ("command", "first"),
    [
        ("convert edited.jsonl", True),
        ("convert edited.jsonl --links other.links", False),
        ("symmetrize edited.jsonl other.links", False),
        ("align edited.jsonl --model {} --threshold 0", False),
    ],
)
def test_other_links_clear_the_mark(run, tiny_pipeline, command, first):
    result = run(f"{command.format(tiny_pipeline)} --output-format jsonl")
    assert marks(result) == [{"checked": first}, {"checked": False}]


def test_a_field_of_the_users_is_kept_and_never_becomes_the_mark(run, tiny_pipeline):
    result = run(f"align own.jsonl --model {tiny_pipeline} --threshold 0 --output-format jsonl")
    assert marks(result) == [{"input_checked": True}, {"checked": "by Ada"}]


def test_evaluate_warns_of_the_unchecked_pairs_that_it_scores(run, tiny_pipeline):
    command = f"evaluate edited.jsonl --model {tiny_pipeline} --threshold 0"
    assert "1 of the 2 pairs in edited.jsonl were not checked" in run(command).stderr
    assert "not checked" not in run(f"{command} --limit 1").stderr
