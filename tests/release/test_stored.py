"""What users stored with a release opens, and gives the links and scores that it gave."""

import json
import pickle
import tarfile
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_wordalign import pair, read_records

LINKS = [(0, 0, 0.25), (1, 2, 0.75), (2, 1, 0.5)]


@pytest.fixture(scope="module")
def unpacked(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(release / "models.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def check(release, unpacked, monkeypatch):
    monkeypatch.chdir(unpacked)  # the preset files name their encoders by relative paths
    expected = json.loads((release / "links.json").read_text())

    def check(nlp, name):
        aligner = nlp.get_pipe("word_aligner")
        aligner.coverage.active = False
        for kind, aligner.threshold in [("all", 0.0), ("chosen", None)]:
            docs = [pair(Doc(nlp.vocab, a), Doc(nlp.vocab, b)) for a, b in expected["texts"]]
            assert any(expected[name][kind]), name
            for doc, links in zip(nlp.pipe(docs), expected[name][kind], strict=True):
                found = {link[:2]: link.score for link in doc._.alignment}
                assert found == pytest.approx({(i, j): x for i, j, x in links}, abs=2e-4), name

    return check


def stored(pattern):
    paths = sorted(Path().glob(pattern))
    assert paths
    return paths


def test_saved_pipelines(check, tmp_path):
    for folder in (path.parent for path in stored("*/config.cfg")):
        nlp = spacy.load(folder)
        check(nlp, folder.name)
        nlp.to_disk(tmp_path / folder)
        check(nlp.from_disk(tmp_path / folder), folder.name)


def test_pipelines_bytes(check):
    for path in stored("*.bytes"):
        config = spacy.util.load_config(Path(path.stem, "config.cfg"))
        nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        check(nlp.from_bytes(path.read_bytes()), path.stem)


def test_pickled_pipelines(check):
    for path in stored("*.pickle"):
        nlp = pickle.loads(path.read_bytes())
        check(nlp, path.stem)
        target = nlp(pair(nlp.make_doc("a"), "b, c"))._.target
        assert [token.text for token in target] == list("b,c")


def test_preset_files(check):
    nlp = spacy.blank("xx")
    for path in stored("*.safetensors"):
        nlp.add_pipe("word_aligner", config={"preset": path.name})
        check(nlp, path.name)
        nlp.remove_pipe("word_aligner")


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("doc.pickle", pickle.loads),
        ("doc.bytes", lambda data: Doc(Vocab()).from_bytes(data)),
        ("docs.spacy", lambda data: next(DocBin().from_bytes(data).get_docs(Vocab()))),
    ],
)
def test_a_stored_doc(release, name, load):
    doc = load((release / name).read_bytes())
    target = doc._.target
    assert (target.text, target.lang_, target.ents[0].text) == ("l'auto rouge", "fr", "auto")
    assert list(doc._.alignment) == LINKS
    assert doc._.alignment.possible == {(0, 0)}
    assert doc[2]._.aligned == [target[1]]


@pytest.mark.parametrize("name", ["records.jsonl", "docs.spacy"])
def test_stored_records(release, name):
    (record,) = read_records(release / name)
    assert (record.source, record.target) == (("a", "red", "car"), ("l'", "auto", "rouge"))
    assert list(record.alignment)[1:] == LINKS[1:]  # a record keeps no score for a possible link
    assert record.alignment.possible == {(0, 0)}
