import itertools
import multiprocessing
import sys
import time

import numpy
import pytest
import torch

from scripts.presets.recipes import Recipe, build
from scripts.presets.updates import Updater
from spacy_wordalign.nn.blueprint import Blueprint, EncoderSettings
from spacy_wordalign.nn.pairs import Pair

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Assistants are forked.")


@pytest.fixture
def updater(tiny_encoders):
    torch.manual_seed(0)
    blueprint = Blueprint("binaryalign", EncoderSettings(str(tiny_encoders["wordpiece"])))
    return Updater(build(blueprint).train(), Recipe(blueprint, 10, 10, 1, 0.01, 1, {}, {}))


def test_an_assistants_steps_reach_the_weights_and_end_with_the_block(updater):
    side = updater.model.encoder.tokenizer.encode(["a", "red", "car"])
    batch = [(Pair(side, side), numpy.eye(3, dtype=numpy.float32))]
    bias = updater.model.marker.logit[1].bias
    before = bias.item()
    with updater.assisted(1, lambda seed: itertools.repeat(batch)):
        for _ in range(1200):
            if updater.steps >= 3:
                break
            time.sleep(0.1)
    steps = int(updater.steps)
    assert steps >= 3
    assert bias.item() > before + 0.015  # A third of the cells are links, and it began at 5%.
    time.sleep(0.2)
    assert updater.steps == steps


def test_an_assistant_that_stops_is_reported(updater):
    others = set(multiprocessing.active_children())
    with (
        pytest.raises(RuntimeError, match="An assistant stopped"),
        updater.assisted(1, lambda seed: []),
    ):
        (assistant,) = set(multiprocessing.active_children()) - others
        assistant.join()
