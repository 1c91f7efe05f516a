"""Choose a screened BinaryAlign's `doubt` and `screen_weight` on the dev sets."""

from pathlib import Path
from typing import Any

import numpy
import torch
from numpy.typing import NDArray

from spacy_wordalign.nn.binaryalign.screened import combine, words_to_mark
from spacy_wordalign.nn.inference import batches
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.training.command import run

from ..experiments.fitting import print_row
from .dev import Predictions, dev_sets, error_rates

Scored = dict[str, list[tuple[NDArray, NDArray, NDArray]]]
"""For each dev pair: the screen's logits, both directions' marked probabilities, and the gold."""


@torch.no_grad()
def score_everything(model: Any, corpus: Path) -> Scored:
    scored: Scored = {}
    for name, examples in dev_sets(corpus).items():
        pairs, golds = zip(*(x.encode(model.encoder.tokenizer) for x in examples), strict=True)
        for indices in batches(model, pairs):
            batch = [pairs[index] for index in indices]
            marked = map(numpy.stack, model.directions(batch))
            parts = model.screen.logits(batch), marked, (golds[index] for index in indices)
            scored.setdefault(name, []).extend(zip(*parts, strict=True))
    return scored


def simulate(scored: Scored, doubt: float, weight: float) -> tuple[Predictions, float]:
    """What the model would predict with these settings, and the share of words that it marks."""
    predictions: Predictions = {}
    marked_words = words = 0
    for name, pairs in scored.items():
        for logits, marked, gold in pairs:
            rows, columns = words_to_mark(logits, doubt, "average")
            kept = numpy.full_like(marked, numpy.nan)
            kept[0][rows], kept[1][:, columns] = marked[0][rows], marked[1][:, columns]
            predictions.setdefault(name, []).append(
                (numpy.mean(combine(logits, kept, weight), 0), gold)
            )
            marked_words += len(rows) + len(columns)
            words += sum(logits.shape)
    return predictions, marked_words / words


def main(corpus: Path, preset: str, device: str = "auto") -> None:
    """Print the dev AER of each setting. A doubt of 0.5 is the screen alone."""
    scored = score_everything(load_preset(preset, device, screen_weight=0), corpus)
    suites = [*dict.fromkeys(name.split("/")[0] for name in scored), "mean"]
    print_row("Doubt", "Screen's weight", "Words marked (%)", *suites, header=True)
    settings = [(0.5, 1.0), (0.0, 0.0)]
    settings += [
        (doubt, weight) for doubt in (0, 0.1, 0.2, 0.3) for weight in (0.2, 0.35, 0.5, 0.65)
    ]
    for doubt, weight in settings:
        predictions, share = simulate(scored, doubt, weight)
        errors = (f"{x:.2f}" for x in error_rates(predictions).values())
        print_row(str(doubt), str(weight), 100 * share, *errors)


if __name__ == "__main__":
    run(main)
