import pytest
import torch
from thinc.api import Adam

from spacy_wordalign.layers.optimizer import TorchStepper
from spacy_wordalign.layers.soap import create_soap


class Weights:
    def __init__(self, gradient):
        names = ("head.bias", "encoder.up", "screen.encoder.up")
        self.by_name = {name: torch.nn.Parameter(torch.zeros(1)) for name in names}
        for weight in self.by_name.values():
            weight.grad = torch.tensor([gradient])

    def trained_parameters(self):
        return self.by_name.items()

    def values(self):
        return [weight.item() for weight in self.by_name.values()]


@pytest.mark.parametrize("create", [Adam, create_soap])
def test_every_encoder_gets_the_encoders_rate(create):
    model = Weights(-0.1)
    TorchStepper(model, 0.25).step(create(0.1))
    assert model.values() == pytest.approx([0.1, 0.025, 0.025], rel=1e-3)


@pytest.mark.parametrize("gradient", [torch.nan, torch.inf])
def test_a_gradient_that_is_not_finite_changes_nothing(gradient):
    model = Weights(gradient)
    with pytest.raises(FloatingPointError, match="not finite"):
        TorchStepper(model, 0.25).step(Adam(0.1))
    assert model.values() == [0, 0, 0]


def fit(optimizer, shape, steps=60):
    """The error left in a regression whose inputs are far stronger in some mixed directions."""
    torch.manual_seed(0)
    width, model = shape[1:].numel(), Weights(0.0)
    mixing = torch.logspace(0, -2, width)[:, None] * torch.linalg.qr(torch.randn(width, width)).Q
    inputs, wanted = torch.randn(2 * width, width) @ mixing, 0.1 * torch.randn(shape)
    model.by_name = {"head.weight": (weight := torch.nn.Parameter(torch.zeros(shape)))}
    stepper = TorchStepper(model, 1.0)
    for _ in range(steps):
        ((weight - wanted).flatten(1) @ inputs.T).square().mean().backward()
        stepper.step(optimizer)
    return float((weight.detach() - wanted).norm() / wanted.norm())


@pytest.mark.parametrize("shape", [(8, 24), (6, 2, 3, 3), (900, 24)])
def test_soap_learns_the_weak_directions_that_adam_misses(shape):
    shape = torch.Size(shape)
    assert fit(create_soap(0.01), shape) < 0.6 * fit(Adam(0.01), shape)
