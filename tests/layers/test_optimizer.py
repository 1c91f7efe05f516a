import pytest
import torch
from thinc.api import Adam

from spacy_wordalign.layers.optimizer import TorchStepper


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


def test_every_encoder_gets_the_encoders_rate():
    model = Weights(-0.1)
    TorchStepper(model, 0.25).step(Adam(0.1))
    assert model.values() == pytest.approx([0.1, 0.025, 0.025], rel=1e-3)


@pytest.mark.parametrize("gradient", [torch.nan, torch.inf])
def test_a_gradient_that_is_not_finite_changes_nothing(gradient):
    model = Weights(gradient)
    with pytest.raises(FloatingPointError, match="not finite"):
        TorchStepper(model, 0.25).step(Adam(0.1))
    assert model.values() == [0, 0, 0]
