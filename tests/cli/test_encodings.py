import json
from pathlib import Path

import pytest

FILES = {"utf8": "café\n", "links": "0-0\n", "tags.conll": "café B-LOC\n"}


@pytest.fixture(autouse=True)
def other_encodings(run):
    Path("latin").write_text("café\n", encoding="cp1252")
    Path("marked.csv").write_text("source,target\ncafé,café\n", encoding="utf-8-sig")
    Path("wide").write_text("0-0\n", encoding="utf-16")


@pytest.mark.parametrize(
    "arguments",
    [
        "utf8 --target latin --encoding utf-8,cp1252",
        "latin --target utf8 --encoding 'cp1252, UTF8'",
        "utf8 --target latin --links wide --encoding ,cp1252",
        "latin --target latin --links links --encoding cp1252",
        "marked.csv --encoding utf-8",
    ],
)
def test_each_file_has_its_own_encoding(run, arguments):
    data = json.loads(run(f"convert {arguments}").stdout)
    assert data["source"] == data["target"] == ["café"]


def test_other_commands_take_two_encodings(run, tiny_pipeline):
    assert json.loads(run("score links wide --encoding utf-8,utf-16 --json").stdout)["aer"] == 0
    for command in (
        "project tags.conll latin --links links --to conll",
        f"sentences utf8 latin --model {tiny_pipeline}",
    ):
        output = run(f"{command} --encoding utf-8,cp1252").stdout
        assert "café" in output and "Ã" not in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("marked.csv --encoding utf-8,cp1252", "only one file"),
        ("utf8 --target latin --encoding utf-8,cp9", "'cp9' is not a known encoding"),
        ("utf8 --target latin --encoding cp1252,utf-8", "latin, line 1"),
    ],
)
def test_encodings_that_do_not_fit_are_named(run, arguments, message):
    assert message in run(f"convert {arguments}", code=1).stderr
