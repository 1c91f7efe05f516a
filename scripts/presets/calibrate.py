"""Choose a config's [calibration] from the dev predictions that training left."""

from pathlib import Path
from statistics import mean

import numpy
from numpy.typing import NDArray

from spacy_wordalign.metrics.calibration import BINS
from spacy_wordalign.nn.binaryalign.screened import sigmoid
from spacy_wordalign.training.command import run

from .dev import Predictions, error_rates
from .examples import load


def choose(predictions: Predictions) -> tuple[float, float]:
    """The shift puts the lowest error at a threshold of 0.5, and the scale calibrates scores."""
    cuts = numpy.arange(-1.5, 1.51, 0.125)
    cut = min(cuts, key=lambda x: error_rates(predictions, float(sigmoid(x)))["mean"])
    suites: dict[str, list[tuple[NDArray, NDArray]]] = {}
    for name, grids in predictions.items():
        for scores, gold in grids:
            chosen = scores > sigmoid(cut)
            links = scores[chosen].clip(max=1 - 1e-6)
            found = numpy.log(links / (1 - links)) - cut, gold[chosen] > 0
            suites.setdefault(name.split("/")[0], []).append(found)
    joined = [tuple(map(numpy.concatenate, zip(*found, strict=True))) for found in suites.values()]

    def error(scale: float) -> float:
        return mean(_calibration_error(sigmoid(scale * logits), right) for logits, right in joined)

    scale = min((k / 20 for k in range(8, 31)), key=error)
    return scale, round(float(-scale * cut), 2)


def _calibration_error(scores: NDArray, right: NDArray) -> float:
    bins = (scores * BINS).astype(int).clip(max=BINS - 1)
    return float(abs(numpy.bincount(bins, right - scores)).sum() / len(scores))


def main(run_folder: Path) -> None:
    predictions = load(run_folder / "dev.pickle")
    scale, shift = choose(predictions)
    errors = error_rates(predictions, float(sigmoid(numpy.array(-shift / scale))))
    print(f"# Dev AER: {', '.join(f'{suite} {aer:.2f}' for suite, aer in errors.items())}")
    print(f"[calibration]\nscale = {scale}\nshift = {shift}")


if __name__ == "__main__":
    run(main)
