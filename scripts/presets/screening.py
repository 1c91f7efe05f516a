"""Choose a screened BinaryAlign's `doubt` and `screen_weight` on the dev sets."""

from pathlib import Path
from typing import Any

import numpy
import torch
from numpy.typing import NDArray

from spacy_wordalign.nn.binaryalign.screened import combine, words_to_mark
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.training.command import run

from ..experiments.fitting import print_row
from .dev import Predictions, dev_sets, error_rates
from .examples import save

Scored = dict[str, list[tuple[NDArray, NDArray, NDArray]]]
"""For each dev pair: the screen's logits, both directions' marked probabilities, and the gold."""

_DOUBTS = (0.1, 0.2, 0.3)
_WEIGHTS = (0.4, 0.5, 0.6, 0.7)


def _ever_marked(logits: NDArray) -> tuple[list[int], list[int]]:
    rows, columns = zip(*(words_to_mark(logits, x, "average") for x in _DOUBTS), strict=True)
    return sorted(set().union(*rows)), sorted(set().union(*columns))


@torch.no_grad()
def score(model: Any, corpus: Path, every: int) -> Scored:
    """Mark each word that any of the settings would."""
    scored: Scored = {}
    for name, examples in dev_sets(corpus, every).items():
        for example in examples:
            pair, gold = example.encode(model.encoder.tokenizer)
            (logits,) = model.screen.logits([pair])
            (marked,) = model.mark([pair], [_ever_marked(logits)])
            scored.setdefault(name, []).append((logits, marked, gold))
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


def main(
    corpus: Path, preset: str, device: str = "auto", every: int = 1, keep: Path | None = None
) -> None:
    """Print the dev AER of each setting. A doubt of 0.5 is the screen alone.

    --every N takes every Nth dev pair, and --keep names a file for the two models' scores.
    """
    scored = score(load_preset(preset, device), corpus, every)
    if keep:
        save(keep, scored)
    suites = [*dict.fromkeys(name.split("/")[0] for name in scored), "mean"]
    print_row("Doubt", "Screen's weight", "Words marked (%)", *suites, header=True)
    for doubt, weight in [(0.5, 1.0), *((x, y) for x in _DOUBTS for y in _WEIGHTS)]:
        predictions, share = simulate(scored, doubt, weight)
        errors = (f"{x:.2f}" for x in error_rates(predictions).values())
        print_row(str(doubt), str(weight), 100 * share, *errors)


if __name__ == "__main__":
    run(main)
