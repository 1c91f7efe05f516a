import re
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoTokenizer

from spacy_wordalign.nn.encoder import pinned, pretrained
from spacy_wordalign.nn.encoder.bert import Bert
from spacy_wordalign.nn.encoder.pinned import REVISIONS
from spacy_wordalign.nn.encoder.pretrained import load_pretrained


@pytest.fixture
def folder(tiny_encoders, tmp_path):
    return shutil.copytree(tiny_encoders["wordpiece"], tmp_path / "encoder")


@pytest.mark.parametrize(
    ("rename", "mapped"),
    [
        (lambda key: "bert." + key, True),
        (
            lambda key: key.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"),
            False,
        ),
    ],
)
def test_other_layouts_of_a_checkpoint_give_the_same_weights(folder, rename, mapped):
    weights = {key: x.half() + 1 for key, x in load_file(folder / "model.safetensors").items()}
    save_file({rename(key): x for key, x in weights.items()}, folder / "model.safetensors")
    transformer, _ = load_pretrained(str(folder), None)
    assert isinstance(transformer, Bert) == mapped
    for key, x in transformer.state_dict().items():
        torch.testing.assert_close(x, weights[key].float())


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-40])
    with pytest.raises(ValueError, match=re.escape(f"{folder / name} is damaged")):
        load_pretrained(str(folder), None)


def test_an_interrupted_download_resumes_at_the_pinned_revision(folder, tmp_path, monkeypatch):
    name, failures = "FacebookAI/roberta-base", [RuntimeError("connection lost")]

    def download(repository, file, revision):
        assert (repository, revision) == (name, REVISIONS[name])
        if file == "tokenizer.json" and failures:
            raise failures.pop()
        return shutil.copy(folder / file, tmp_path)

    monkeypatch.setattr(pinned, "hf_hub_download", download)
    with pytest.raises(OSError, match=r"download failed.*connection lost"):
        load_pretrained(name, 1)
    assert len(load_pretrained(name, 1)[0].encoder.layer) == 1


def test_a_partly_cached_encoder_is_completed_at_the_users_revision(folder, monkeypatch):
    config, tokenizer = AutoConfig.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    asked = []

    def fetch(name, revision, local_files_only):
        asked.append((revision, local_files_only))
        if local_files_only:
            raise ValueError("Couldn't instantiate the backend tokenizer")
        return tokenizer

    monkeypatch.setattr(AutoConfig, "from_pretrained", lambda *_, **__: config)
    monkeypatch.setattr(AutoTokenizer, "from_pretrained", fetch)
    monkeypatch.setattr(pretrained, "cached_file", lambda _, file, **__: str(folder / file))
    assert load_pretrained("FacebookAI/roberta-base", None, "v2")[1] is tokenizer
    assert asked == [("v2", True), ("v2", False)]


def test_labses_quicker_tokenizer_is_its_own(default_nlp):
    name = "sentence-transformers/LaBSE"
    ours = default_nlp.get_pipe("word_aligner").module.encoder.tokenizer.pretrained
    file = pinned.hf_hub_download(name, "tokenizer.json", revision=REVISIONS[name])
    same = ours.backend_tokenizer.to_str() == Tokenizer.from_file(file).to_str()
    assert same  # apart, so that a failure prints no comparison of 10 MB
