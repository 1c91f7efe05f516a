import pickle
import re
import shutil

import pytest
import spacy
from safetensors.torch import load_file

TEXTS = [(["a", "red", "car"], ["une", "voiture", "rouge"])]
FILES = [
    "blueprint.json",
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "weights.safetensors",
]


def build(architecture, folder):
    nlp = spacy.blank("xx")
    model = {"@architectures": f"spacy-wordalign.{architecture}", "encoder": str(folder)}
    nlp.add_pipe("word_aligner", config={"model": model, "threshold": 0.0})
    return nlp


def scores(nlp):
    return [link.score for link in nlp.get_pipe("word_aligner").align_words(TEXTS)[0]]


@pytest.mark.parametrize("architecture", ["BinaryAlign.v2", "Instant.v1"])
def test_every_way_of_storing_keeps_shared_weights_shared(architecture, tiny_encoders, tmp_path):
    nlp = build(architecture, tiny_encoders["bpe"])
    module = nlp.get_pipe("word_aligner").module
    nlp.to_disk(tmp_path)
    stored = load_file(tmp_path / "word_aligner/model/weights.safetensors")
    assert sum("word_embeddings" in name for name in stored) == 1
    from_bytes = build(architecture, tiny_encoders["bpe"]).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp))):
        loaded = copy.get_pipe("word_aligner").module.named_parameters()  # names each one once
        assert {name: x.requires_grad for name, x in loaded} == {
            name: x.requires_grad for name, x in module.named_parameters()
        }
        assert scores(copy) == pytest.approx(scores(nlp), abs=1e-5) != []


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_pipeline_names_the_file(tiny_pipeline, tmp_path, name):
    folder = shutil.copytree(tiny_pipeline, tmp_path / "copy")
    file = folder / "word_aligner/model" / name
    whole = file.read_bytes()
    for content in (whole[: len(whole) // 2], b"", *[b"{}"] * (name != "tokenizer_config.json")):
        file.write_bytes(content)
        with pytest.raises(ValueError, match=re.escape(f"{file} is damaged")):
            spacy.load(folder)
    file.unlink()
    with pytest.raises(FileNotFoundError, match=re.escape(str(file))):
        spacy.load(folder)
