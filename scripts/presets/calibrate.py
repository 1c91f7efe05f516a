"""The last step of a rebuild: calibrate a trained pipeline on dev, and write it as a preset."""

from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy
import spacy
import torch
from numpy.typing import NDArray
from torch import Tensor

from spacy_wordalign.layers.wrapper import shim_of
from spacy_wordalign.metrics.calibration import BINS
from spacy_wordalign.nn.aligner import Aligner, pad_gold
from spacy_wordalign.nn.batching import grid_batches
from spacy_wordalign.nn.grid_aligner import lift_best_links
from spacy_wordalign.nn.pairs import SURE, Pair
from spacy_wordalign.presets.files import load_weights, preset_path
from spacy_wordalign.training.command import run
from spacy_wordalign.training.corpus import dev_sets
from spacy_wordalign.training.grids import GridPair

from .probabilities import probabilities

# These suites have many possible links, which count as right, so any model seems too modest there.
_LENIENT = ("czenali", "ntrex")
_TOLERATED_GAP = 0.035

Predictions = dict[str, list[tuple[NDArray, NDArray]]]
"""For each pair of each `suite/set`, the probabilities and the gold grid."""

Batches = list[tuple[str, Tensor, Tensor]]
"""A set's name, padded logits, and gold that is negative in the padding."""


class Setting(NamedTuple):
    """Each logit becomes scale * (logit - cut), and `lift` is the model's `cautious_lift`."""

    scale: float
    cut: float
    lift: float


def predict(model: Aligner, dev: Path, without: str) -> Predictions:
    predictions, encode = {}, model.encoder.tokenizer.encode
    for name, records in dev_sets(dev).items():
        if name.split("/")[0] != without:
            pairs = [Pair(encode(x.source), encode(x.target)) for x in records]
            golds = [
                GridPair.from_record(x).grid[numpy.ix_(source.positions, target.positions)]
                for x, (source, target, _) in zip(records, pairs, strict=True)
            ]
            predictions[name] = list(zip(probabilities(model, pairs), golds, strict=True))
    return predictions


def pad(predictions: Predictions) -> Batches:
    batches = []
    for name, grids in predictions.items():
        for indices in grid_batches([gold.shape for _, gold in grids], 50_000):
            scores, golds = ([torch.tensor(grids[k][part]) for k in indices] for part in (0, 1))
            shape = torch.empty(len(indices), *numpy.max([x.shape for x in golds], 0))
            batches.append((name, pad_gold(scores, shape).logit(1e-6), pad_gold(golds, shape)))
    return batches


def measure(batches: Batches, setting: Setting) -> tuple[dict[str, float], dict[str, float]]:
    """Each suite's mean AER in percent, and its calibration error."""
    hits, totals, links = Counter[str](), Counter[str](), Counter[str]()
    gaps: dict[str, Tensor] = defaultdict(lambda: torch.zeros(BINS + 1))
    for name, logits, gold in batches:
        logits = lift_best_links(setting.scale * (logits - setting.cut), gold >= 0, 0, setting.lift)
        scores, found = logits[logits > 0].sigmoid(), gold[logits > 0]
        hits[name] += int((found == SURE).sum() + (found > 0).sum())
        totals[name] += len(found) + int((gold == SURE).sum())
        suite = name.split("/")[0]
        gaps[suite].index_add_(0, (scores * BINS).long(), (found > 0).float() - scores)
        links[suite] += len(found)
    errors = {
        suite: mean(100 - 100 * hits[x] / totals[x] for x in totals if x.startswith(f"{suite}/"))
        for suite in gaps
    }
    return errors, {x: float(gap.abs().sum()) / max(links[x], 1) for x, gap in gaps.items()}


def choose(batches: Batches, lifts: tuple[float, ...]) -> Setting:
    """The lowest mean AER among the settings that are well calibrated."""

    def cost(setting: Setting) -> float:
        errors, gaps = measure(batches, setting)
        worst = max(gap for suite, gap in gaps.items() if suite not in _LENIENT)
        return mean(errors.values()) + 100 * max(worst - _TOLERATED_GAP, 0)

    best = Setting(0.8, 0.0, 0.0)
    for _ in range(2):
        best = min((Setting(best.scale, k / 4, x) for k in range(-4, 7) for x in lifts), key=cost)
        best = min((best._replace(scale=k / 10) for k in range(4, 15)), key=cost)
    return best


@torch.no_grad()
def rescale(logit: Any, scale: float, shift: float) -> None:
    """Make a linear layer give scale * x + shift in place of x."""
    logit.weight.mul_(scale)
    logit.bias.mul_(scale).add_(shift)


@torch.no_grad()
def average_with(model: Aligner, preset: str) -> None:
    """Move the weights halfway back to those of `preset`, which undoes some overfitting."""
    trained = {name: x.clone() for name, x in model.preset_state().items()}
    load_weights(model, preset_path(preset))
    for name, weight in model.trained_parameters():
        weight.lerp_(trained[name], 0.5)


def main(
    pipeline: Path,
    dev: Path,
    output: Path,
    without: str = "",
    device: str = "auto",
    average: bool = False,
) -> None:
    """Write a OnePass or Instant PIPELINE as the preset file OUTPUT, calibrated on the sets in DEV.

    The scale and shift go into the last layer's weights. --without leaves out a suite. --average
    first takes the mean of the weights and those of its `paths.start`, if it has one.
    """
    nlp = spacy.load(pipeline, config={"components.word_aligner.device": device})
    aligner: Any = nlp.get_pipe("word_aligner")
    model, shim = aligner.module, shim_of(aligner.model)
    if average and (start := nlp.config["paths"]["start"]):
        average_with(model, start)
    batches = pad(predict(model, dev, without))
    best = choose(batches, tuple(range(7)))
    for title, values in zip(("AER", "calibration error"), measure(batches, best), strict=True):
        print(f"Dev {title}: {', '.join(f'{suite} {x:.3f}' for suite, x in values.items())}")
    rescale(getattr(model, "head", model).logit, best.scale, -best.scale * best.cut)
    shim.adopt(model, shim.blueprint.overridden({"cautious_lift": round(best.lift, 2)}))
    aligner.save_preset(output)
    print(f"{output}: {best}, {output.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    run(main)
