import pickle

import pytest
import spacy
import torch
from spacy.training import Example

from spacy_wordalign import pair

MODELS = {
    "onepass": ("OnePass", {"channels": 16, "blocks": 1}),
    "binaryalign": ("BinaryAlign", {"dropout": 0.0}),
    "binaryalign-top": ("BinaryAlign", {"marked_layers": 1, "dropout": 0.0}),
    "binaryalign-doubt": ("BinaryAlign", {"marked_layers": 1, "doubt": 0.01, "channels": 16}),
    "binaryalign-screened": ("BinaryAlign", {"dropout": 0.0, "screen": {"channels": 16}}),
    "instant": ("Instant", {"width": 32, "blocks": 2}),
    "semicrf": ("SemiCRF", {"span_width": None, "both_orders": True}),
    "semicrf-words": ("SemiCRF", {"word_features": True, "channels": 16, "blocks": 1}),
}
GOLD = [
    ("She bought a red car", "Elle a acheté une voiture rouge", [0, 1, 1, 2, 4, 3]),
    ("The dog sleeps", "Le chien dort", [0, 1, 2]),
]


def build(name, folder, **encoder):
    architecture, settings = MODELS[name]
    encoder |= {"@architectures": "spacy-wordalign.Encoder.v1", "name": str(folder)}
    version = 2 if "screen" in settings else 1
    model = {"@architectures": f"spacy-wordalign.{architecture}.v{version}", "encoder": encoder}
    torch.manual_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config={"model": model | settings})
    return nlp


def docs(nlp):
    return [pair(nlp.make_doc(source), nlp.make_doc(target)) for source, target, _ in GOLD]


def examples(nlp):
    references = docs(nlp)
    for doc, (_, _, sources) in zip(references, GOLD, strict=True):
        doc._.alignment = [(i, j) for j, i in enumerate(sources)]
    return [Example(*both) for both in zip(docs(nlp), references, strict=True)]


def train(nlp, steps):
    sgd = nlp.create_optimizer()
    sgd.learn_rate = 0.005
    for _ in range(steps):
        nlp.update(examples(nlp), sgd=sgd)


def scored_links(nlp):
    return [{link[:2]: link.score for link in doc._.alignment} for doc in nlp.pipe(docs(nlp))]


@pytest.mark.parametrize("name", MODELS)
def test_overfits_and_survives_every_way_of_storing(name, tiny_encoders, tmp_path):
    nlp = build(name, tiny_encoders["wordpiece"], rank=0, rate_scale=0.5)
    assert nlp.get_pipe("word_aligner").model.name.startswith(name.split("-")[0])
    gold = [eg.reference._.alignment.pairs for eg in examples(nlp)]
    for _ in range(20):
        train(nlp, 20)
        if [set(links) for links in scored_links(nlp)] == gold:
            break
    expected = scored_links(nlp)
    assert [set(links) for links in expected] == gold

    nlp.to_disk(tmp_path / "pipeline")
    from_bytes = build(name, tiny_encoders["wordpiece"]).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path / "pipeline"), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert scored_links(copy) == [pytest.approx(links, abs=1e-5) for links in expected]


@pytest.mark.parametrize("kind", ["wordpiece", "sentencepiece", "bpe"])
def test_a_loaded_pipeline_trains_its_adapters_alone(kind, tiny_encoders, tmp_path):
    nlp = build("onepass", tiny_encoders[kind], tuned_layers=1)
    nlp.to_disk(tmp_path)
    for loaded in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        encoder = loaded.get_pipe("word_aligner").module.encoder
        before = {name: x.clone() for name, x in encoder.named_parameters()}
        train(loaded, 2)
        changed = {name for name, x in encoder.named_parameters() if not x.equal(before[name])}
        assert changed
        assert all(".layer.1." in name and name.endswith(("up", "down")) for name in changed)


def test_a_pipeline_can_be_saved_over_the_files_it_came_from(tiny_encoders, tmp_path):
    build("onepass", tiny_encoders["wordpiece"]).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    train(nlp, 30)
    nlp.to_disk(tmp_path)
    assert any(scored_links(nlp))
    assert scored_links(spacy.load(tmp_path)) == scored_links(nlp)


def test_path_probabilities_need_a_semicrf(tiny_encoders):
    nlp = build("semicrf", tiny_encoders["bpe"])
    aligner = nlp.get_pipe("word_aligner")
    before = aligner.path_log_probabilities(docs(nlp))
    train(nlp, 30)
    for old, new in zip(before, aligner.path_log_probabilities(docs(nlp)), strict=True):
        assert max(old) < min(new) <= 0
    other = build("onepass", tiny_encoders["bpe"]).get_pipe("word_aligner")
    with pytest.raises(ValueError, match="Only a semi-CRF"):
        other.path_log_probabilities(docs(nlp))
