import pytest
import torch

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
