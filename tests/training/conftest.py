import pytest
import spacy


@pytest.fixture(scope="session")
def tiny_preset(tiny_pipeline, tmp_path_factory):
    path = tmp_path_factory.mktemp("preset") / "tiny.safetensors"
    spacy.load(tiny_pipeline).get_pipe("word_aligner").save_preset(path)
    return path
