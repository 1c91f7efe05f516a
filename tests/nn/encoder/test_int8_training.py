import pytest
import torch
from torch import nn

from spacy_wordalign.nn.encoder.adapters import AdaptedLinear
from spacy_wordalign.nn.encoder.precision import supports

pytestmark = pytest.mark.skipif(not supports("int8", torch.device("cpu")), reason="needs int8")


def outputs_and_gradients(linear, inputs):
    outputs = linear(inputs)
    weights = [inputs, *(x for x in linear.parameters() if x.requires_grad)]
    return outputs, *torch.autograd.grad(outputs.sin().sum(), weights)


@pytest.mark.parametrize("shape", [(40, 64), (4, 10, 64)])
@pytest.mark.parametrize("rank", [0, 3])
def test_outputs_and_gradients_are_near_the_exact_ones(shape, rank):
    torch.manual_seed(0)
    linear = AdaptedLinear(nn.Linear(64, 96).requires_grad_(False), rank=rank).train()
    if rank:
        nn.init.normal_(linear.up, std=0.3)
    inputs = torch.randn(shape, requires_grad=True)
    exact = outputs_and_gradients(linear, inputs)
    linear.trains_in_int8 = True
    for found, wanted in zip(outputs_and_gradients(linear, inputs), exact, strict=True):
        assert 0 < (found - wanted).norm() < 0.03 * wanted.norm()


def test_only_frozen_weights_train_in_int8(build):
    encoder = build("onepass").encoder
    encoder.set_precision("int8")
    assert not encoder.trains_in_int8
    encoder.mixed_precision = True
    encoder.set_precision("int8")
    assert encoder.trains_in_int8
    encoder.stack().requires_grad_(True)
    encoder.set_precision("int8")
    assert not encoder.trains_in_int8
