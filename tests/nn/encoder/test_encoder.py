import subprocess
import sys

import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from spacy_wordalign import WordAlignment
from spacy_wordalign.nn.devices import find_device
from spacy_wordalign.nn.encoder.pretrained import load_pretrained
from spacy_wordalign.nn.limits import MAX_WORD_PIECES
from spacy_wordalign.nn.runner import align, learn

KINDS = ["wordpiece", "sentencepiece", "bpe"]


def inputs(encoder):
    ids = [encoder.tokenizer.encode(text.split()).ids for text in ("a red car", "Le chien dort .")]
    frame = encoder.tokenizer.frame
    return [frame(ids[0]), frame(ids[0]), frame(*ids), frame(ids[1])]


@pytest.mark.parametrize("kind", KINDS)
def test_packed_and_merged_layers_equal_the_plain_model(build, plain, kind):
    encoder = build("onepass", kind).encoder
    with torch.no_grad():
        fast = encoder(inputs(encoder), [0, 1, 2])
    encoder.transformer, encoder.packs = plain(encoder), False
    torch.testing.assert_close(fast, encoder(inputs(encoder), [0, 1, 2]), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_a_framed_pair_is_what_the_tokenizer_would_make(build, kind):
    tokenizer = build("onepass", kind).encoder.tokenizer
    source, target = tokenizer.encode(["red", "car"]), tokenizer.encode(["voiture"])
    blank = " " if kind == "bpe" else ""
    expected = tokenizer.pretrained(f"{blank}red car", f"{blank}voiture")["input_ids"]
    framed = tokenizer.frame(source.ids, target.ids)
    assert list(framed.ids) == expected
    assert framed.ids[framed.starts[1] :][: len(target.ids)] == target.ids


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_words(build, kind):
    tokenizer = build("onepass", kind).encoder.tokenizer
    words = ["a", " ", "\u200b", "\u00ad", "", "[SEP]", "</s>", "x-" * 5000, "🪁", "\ud800x"]
    side = tokenizer.encode(words)
    assert side.positions == (0, 5, 6, 7, 8, 9)
    assert tokenizer.pretrained.sep_token_id not in side.ids
    assert max(map(len, side.pieces)) == MAX_WORD_PIECES
    assert tokenizer.encode(["the\u0301"]) == tokenizer.encode(["thé"])
    assert tokenizer.encode(["RED", "CAR"]) == tokenizer.encode(["red", "car"])


def test_unknown_share(build):
    assert build("onepass").encoder.tokenizer.unknown_share(["car", "слово", " "]) == 0.5


def test_merged_adapters_follow_new_weights(build):
    encoder = build("onepass").encoder
    with torch.no_grad():
        before = encoder(inputs(encoder), [2])
        ups = {name: 2 * x for name, x in encoder.state_dict().items() if name.endswith(".up")}
        encoder.load_state_dict(ups, strict=False)
        assert not torch.allclose(before, encoder(inputs(encoder), [2]), atol=1e-3)


@pytest.mark.parametrize("family", ["distilbert", "deberta-v2", "mpnet", "electra"])
@pytest.mark.parametrize("architecture", ["onepass", "binaryalign"])
def test_other_families_align_and_learn(build, tiny_encoders, tmp_path, family, architecture):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoders["wordpiece"])
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = AutoConfig.for_model(family, vocab_size=len(tokenizer), intermediate_size=16, **sizes)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = build(architecture, str(tmp_path))
    texts = [(["red", "car"], ["voiture", "rouge"])]
    assert len(align(model, texts, threshold=0.0)[0]) == 4
    learn(model, texts, [WordAlignment([(0, 1)])])
    assert all(x.grad.any() for name, x in model.trained_parameters() if "down" in name)


def test_layers_are_cut_and_checked(tiny_encoders):
    transformer, _ = load_pretrained(str(tiny_encoders["bpe"]), 1)
    assert len(transformer.encoder.layer) == 1
    with pytest.raises(ValueError, match="`layers` is 3"):
        load_pretrained(str(tiny_encoders["bpe"]), 3)


def test_a_failed_download_says_what_to_do(monkeypatch):
    def refuse(*args, **kwargs):
        raise OSError("no route")

    monkeypatch.setattr(AutoConfig, "from_pretrained", refuse)
    with pytest.raises(OSError, match=r"'some/model'.*nlp\.to_disk.*no route"):
        load_pretrained("some/model", None)


def test_devices():
    assert find_device("auto").type in ("cuda", "mps", "cpu")
    with pytest.raises(ValueError, match="finds no such device"):
        find_device("cuda:99")
    with pytest.raises(ValueError, match="must be cpu"):
        find_device("gpu")


def test_the_models_need_no_spacy():
    blocked = "import sys; sys.modules.update(spacy=None, thinc=None)"
    modules = "import spacy_wordalign.nn.binaryalign.model, spacy_wordalign.nn.runner"
    assert subprocess.run([sys.executable, "-c", f"{blocked}\n{modules}"]).returncode == 0


def test_packed_layers_drop_attention_in_training_only(build):
    encoder = build("onepass").encoder
    for layer in encoder.stack():
        layer.attention.self.dropout.p = 0.5
    for training in (False, True):
        encoder.train(training)
        first, second = (encoder(inputs(encoder), [2]) for _ in range(2))
        assert first.equal(second) != training


def test_mixed_precision_follows_the_hardware(build, monkeypatch):
    encoder = build("onepass").encoder.train()
    exact = encoder(inputs(encoder), [2])
    encoder.mixed_precision = True
    for has_it in (False, True):
        monkeypatch.setattr("spacy_wordalign.nn.encoder.model.supports", lambda *_, x=has_it: x)
        mixed = encoder(inputs(encoder), [2])
        assert mixed.equal(exact) != has_it
        torch.testing.assert_close(mixed, exact, atol=0.2, rtol=0.1)
