"""Choose a config's [calibration] from the dev predictions that training left."""

from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from spacy_wordalign.metrics.calibration import BINS
from spacy_wordalign.nn.aligner import pad_gold
from spacy_wordalign.nn.batching import grid_batches
from spacy_wordalign.nn.grid_aligner import lift_best_links
from spacy_wordalign.nn.pairs import SURE
from spacy_wordalign.training.command import run

from .dev import Predictions
from .examples import load

Batches = list[tuple[str, Tensor, Tensor]]
"""A set's name, padded logits, and gold that is negative in the padding."""


class Setting(NamedTuple):
    """Each logit becomes scale * (logit - cut), and the model's `lift` is then applied."""

    scale: float
    cut: float
    lift: float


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
        logits = lift_best_links(setting.scale * (logits - setting.cut), gold >= 0, setting.lift)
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
    """In turn: the cut and lift with the lowest mean AER, and the best calibrated scale."""
    best = Setting(0.8, 0.0, 0.0)
    for _ in range(2):
        options = [Setting(best.scale, k / 4, lift) for k in range(-4, 7) for lift in lifts]
        best = min(options, key=lambda x: mean(measure(batches, x)[0].values()))
        options = [Setting(k / 10, best.cut, best.lift * k / 10 / best.scale) for k in range(4, 13)]
        best = min(options, key=lambda x: max(measure(batches, x)[1].values()))
    return best


def main(run_folder: Path, lift: bool = True, without: str = "") -> None:
    """Give --no-lift for BinaryAlign, which has no such setting. --without leaves out a suite."""
    predictions = load(run_folder / "dev.pickle")
    batches = pad({name: x for name, x in predictions.items() if name.split("/")[0] != without})
    best = choose(batches, (0, 1.5, 2.5, 3.5) if lift else (0,))
    for title, values in zip(("AER", "calibration error"), measure(batches, best), strict=True):
        print(f"# Dev {title}: {', '.join(f'{suite} {x:.3f}' for suite, x in values.items())}")
    print(f"[calibration]\nscale = {best.scale}\nshift = {-best.scale * best.cut + 0:.2f}")
    if lift:
        print(f"lift = {best.lift:.1f}")


if __name__ == "__main__":
    run(main)
