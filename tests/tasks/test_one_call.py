import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from typer.testing import CliRunner

from spacy_wordalign import align, check, project_offsets, render, to_json
from spacy_wordalign.cli import app
from spacy_wordalign.layers import shim

pytestmark = pytest.mark.filterwarnings("ignore::spacy_wordalign.errors.InputWarning")


@pytest.fixture
def preset(tiny_pipeline, tmp_path):
    """It links nearly every word pair."""
    aligner = spacy.load(tiny_pipeline).get_pipe("word_aligner")
    dict(aligner.module.named_parameters())["head.logit.bias"].data += 4
    aligner.save_preset(tmp_path / "tiny.safetensors")
    return str(tmp_path / "tiny.safetensors")


def test_the_json_is_the_command_lines(preset):
    source, target = "She didn't buy 😀 water.", "Non ha comprato l'acqua."
    doc = align(source, target, source_lang="en-GB", target_lang="ita", preset=preset)
    options = ["--source-lang", "en", "--target-lang", "it", "-p", preset, "-f", "jsonl"]
    line = CliRunner().invoke(app, ["align", *options], input=f"{source} ||| {target}").stdout
    assert doc._.alignment and to_json(doc) == json.loads(line)


@pytest.mark.parametrize(
    ("source", "target"), [(" a  red\ncar 😀 . ", "她买了一辆红色的车。"), ("car", ""), ("", " ")]
)
def test_offsets_are_slices_of_the_strings_as_given(preset, source, target):
    doc = align(source, target, preset=preset)
    data = to_json(doc)
    assert data["links"] == [[i, j, round(x, 6)] for i, j, x in doc._.alignment]
    for side, text in (("source", source), ("target", target)):
        assert data[f"{side}_text"] == text
        assert [text[a:b] for a, b in data[f"{side}_offsets"]] == data[side]
        assert len(data[f"{side}_scores"]) == len(data[side])
        assert max(map(len, data[side]), default=0) <= 3


def test_the_tasks_take_its_doc(preset):
    doc = align("3 cars", "4 voitures", preset=preset)
    assert "number" in [finding.kind for finding in check(doc)]
    assert project_offsets(doc, [(2, 6)]) != [None] and "voitures" in render(doc)


def test_threads_and_languages_share_the_weights_until_their_file_changes(preset, monkeypatch):
    built, build = [], shim.build
    monkeypatch.setattr(shim, "build", lambda *args: built.append(args) or build(*args))

    def call(lang):
        return to_json(align("red car", "l'auto rossa", target_lang=lang, preset=preset))

    languages = ["it", "nl", None, "it"] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(call, languages)) == list(map(call, languages))
    assert len(built) == 1
    os.utime(preset, (0, 0))
    call("it")
    assert len(built) == 2


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="target must be a str, not list"):
        align("a", ["b"])
    with pytest.raises(ValueError, match="Unknown preset 'best'"):
        align("a", "b", preset="best")
    with pytest.raises(ValueError, match="no target"):
        to_json(spacy.blank("xx")("a"))
