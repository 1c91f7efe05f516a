import json

import pytest
import spacy
from spacy.cli.package import package

from spacy_wordalign.presets import NAMES, preset_path
from spacy_wordalign.training.output import save_output
from spacy_wordalign.training.terms import add_terms


@pytest.mark.parametrize("preset", NAMES)
def test_every_preset_has_the_licence_and_credits_of_its_card(preset):
    nlp = spacy.blank("en")
    add_terms(nlp, preset)
    card = " ".join(preset_path(preset).with_suffix(".md").read_text("utf-8").split())
    assert nlp.meta["license"] in card.partition("## Terms")[2]
    assert "MultiMWA" in nlp.meta["notes"] and "../" not in nlp.meta["notes"]


def test_a_pipeline_keeps_its_own_terms_and_gains_ours_once():
    nlp = spacy.blank("en")
    nlp.meta.update(license="MIT", sources=[{"name": "OntoNotes"}])
    add_terms(nlp, "default")
    once = dict(nlp.meta)
    add_terms(nlp, "default")
    assert nlp.meta == once
    assert (once["license"], len(once["sources"])) == ("MIT and CC BY-SA 4.0", 2)


def test_terms_pass_through_a_preset_file_into_a_package(tiny_pipeline, tmp_path):
    trained = spacy.load(tiny_pipeline)
    add_terms(trained, "default")
    save_output(trained, tmp_path / "mine.safetensors")
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config={"preset": str(tmp_path / "mine.safetensors")})
    nlp.to_disk(tmp_path / "pipeline")
    package(tmp_path / "pipeline", tmp_path, create_sdist=False)
    folder = tmp_path / "en_pipeline-0.0.0"
    assert json.loads((folder / "meta.json").read_text("utf-8"))["license"] == "CC BY-SA 4.0"
    assert "NTREX" in (folder / "README.md").read_text("utf-8")
