import importlib
import json
import multiprocessing
import pickle
import shutil

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.package import package
from spacy.tokens import DocBin

from spacy_wordalign import pair


@pytest.fixture
def same_as(nlp, make_pairs, assert_same_links):
    return lambda other: assert_same_links(other.pipe(make_pairs(other)), nlp.pipe(make_pairs(nlp)))


def test_bytes(nlp, same_as):
    same_as(spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()))


def test_pickle(nlp, same_as):
    same_as(pickle.loads(pickle.dumps(nlp)))


def test_a_saved_pipeline_needs_no_encoder(tiny_config, make_pairs, assert_same_links, tmp_path):
    encoder = shutil.copytree(tiny_config["model"]["encoder"]["name"], tmp_path / "encoder")
    model = tiny_config["model"] | {"encoder": str(encoder)}
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config={"model": model, "threshold": 0.0})
    nlp.to_disk(tmp_path / "saved")
    expected = list(nlp.pipe(make_pairs(nlp)))
    shutil.rmtree(encoder)
    loaded = spacy.load(tmp_path / "saved")
    assert_same_links(loaded.pipe(make_pairs(loaded)), expected)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(nlp, make_pairs, assert_same_links, monkeypatch, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this platform cannot {method}")
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))

    def inputs():
        return [*make_pairs(nlp), pair(nlp.make_doc("red car"), "voiture rouge")]

    expected = list(nlp.pipe(inputs()))
    *docs, alone = nlp.pipe([*inputs(), "Alone"], n_process=2, batch_size=2)
    assert_same_links(docs, expected)
    assert [doc._.target.lang_ for doc in docs] == ["fr", "fr", "fr", "en"]
    assert alone._.alignment is None


def test_spacy_package(nlp, same_as, tmp_path, monkeypatch):
    nlp.to_disk(tmp_path / "saved")
    package(tmp_path / "saved", tmp_path, name="tiny", version="1.0.0", create_sdist=False)
    folder = tmp_path / "en_tiny-1.0.0"
    requirements = json.loads((folder / "meta.json").read_text())["requirements"]
    assert any(line.replace("_", "-").startswith("spacy-wordalign") for line in requirements)
    shutil.copy(folder / "meta.json", folder / "en_tiny")  # as its setup.py does
    monkeypatch.syspath_prepend(folder)
    same_as(importlib.import_module("en_tiny").load())


def test_spacy_evaluate_gives_the_true_score(nlp, tmp_path, caplog):
    doc = pair(nlp.make_doc("red car"), nlp.make_doc("voiture rouge"))
    doc._.alignment = [(0, 1), (1, 0)]
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "gold.spacy")
    nlp.to_disk(tmp_path / "saved")
    scores = evaluate(str(tmp_path / "saved"), tmp_path / "gold.spacy", per_component=True)
    expected = {"align_aer": 1 / 3, "align_p": 1 / 2, "align_r": 1, "align_f": 2 / 3}
    assert scores["word_aligner"] == pytest.approx(expected)
    assert "AER 33.33" in caplog.text
