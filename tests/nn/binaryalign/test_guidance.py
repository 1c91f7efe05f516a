import pytest
import torch
from thinc.api import Adam

from spacy_wordalign.layers.optimizer import TorchStepper
from spacy_wordalign.nn.binaryalign.guidance import Guidance
from spacy_wordalign.nn.binaryalign.markers import Marked
from spacy_wordalign.nn.blueprint import Blueprint, EncoderSettings
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.presets.loading import build

SOURCE, TARGET = ["a", "red", "car", "in", "the", "garden"], ["The", "dog", "sleeps", "a", "car"]
LINKS = [4, 2, 0, 5, 1]  # each target word's source word


def model_and_pair(tiny_encoders):
    torch.manual_seed(0)
    encoder = EncoderSettings(str(tiny_encoders["wordpiece"]))
    model = build(Blueprint("binaryalign", encoder, {"dropout": 0.0, "marked_words": 3}))
    sides = map(model.encoder.tokenizer.encode, (SOURCE, TARGET))
    return model.train(), Pair(*sides, torch.eye(6)[:, LINKS])


def test_the_guided_head_learns_to_attend_along_the_links(tiny_encoders):
    model, pair = model_and_pair(tiny_encoders)
    Guidance(model, [[1, 1]])
    stepper = TorchStepper(model, 1.0)
    for _ in range(400):
        model.backpropagate([pair])
        stepper.step(Adam(0.002))
    encoder = model.eval().encoder
    framed = Marked(pair, 5).framed(encoder.tokenizer)
    states = encoder([framed], [1], model.marker.marker)[:, 0]
    attention = encoder.stack()[1].attention.self
    query, key = (
        linear(states).unflatten(1, (attention.num_attention_heads, -1))[:, 1]
        for linear in (attention.query, attention.key)
    )
    assert len(pair.source.ids) + len(pair.target.ids) == 11
    attended = (query @ key.T)[framed.starts[1] :][:5].argmax(1)
    assert attended.tolist() == [5, 3, 1, 7, 2]  # after [CLS], and word 5 after its marker


def test_a_head_that_the_encoder_lacks_is_refused(tiny_encoders):
    with pytest.raises(ValueError, match="head from 0 to 1"):
        Guidance(model_and_pair(tiny_encoders)[0], [[1, 2]])


def test_at_no_strength_the_gradient_is_the_link_loss_alone(tiny_encoders):
    gradients = []
    for strength in (None, 0.0, 1.0):
        model, pair = model_and_pair(tiny_encoders)
        if strength is not None:
            Guidance(model, [[1, 0]]).strength = strength
        model.backpropagate([pair])
        gradients.append(model.marker.marker.grad)
    torch.testing.assert_close(gradients[0], gradients[1])
    assert not torch.allclose(gradients[0], gradients[2])
