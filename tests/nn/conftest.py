import pytest
import torch
from transformers import AutoModel

from spacy_wordalign.nn.blueprint import Blueprint, EncoderSettings
from spacy_wordalign.nn.encoder.pretrained import load_pretrained


@pytest.fixture
def build(tiny_encoders):
    """Makes a tiny model whose adapters and heads are all random, so that each of them counts."""

    def make(architecture, kind="wordpiece", **settings):
        torch.manual_seed(0)
        folder = str(tiny_encoders.get(kind, kind))
        blueprint = Blueprint(architecture, EncoderSettings(folder), settings)
        model = blueprint.assemble(*load_pretrained(folder, None))
        for _, weight in model.trained_parameters():
            weight.data += 0.1 * torch.randn_like(weight)
        return model

    return make


@pytest.fixture
def plain():
    """Makes the Hugging Face model that has an encoder's weights, with its adapters merged."""

    def make(encoder):
        weights = encoder.transformer.state_dict()
        for name in [key.removesuffix("up") for key in weights if key.endswith(".up")]:
            change = weights.pop(name + "up") @ weights.pop(name + "down")
            weights[name + "weight"] = weights[name + "weight"] + change
        model = AutoModel.from_config(encoder.config, add_pooling_layer=False)
        model.load_state_dict(weights)
        return model.eval()

    return make
