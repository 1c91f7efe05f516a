"""The dev sets on which presets are chosen, and their error rates."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import torch
from numpy.typing import NDArray

from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.inference import batches
from spacy_wordalign.nn.pairs import SURE, Decision, Pair

from ..corpora import gold
from .examples import Example, load

Sets = dict[str, list[Example]]
"""Dev pairs by `suite/set`."""

Predictions = dict[str, list[tuple[NDArray, NDArray]]]
"""For each pair of each set, the probabilities and the gold grid."""


def dev_sets(corpus: Path, every: int = 1) -> Sets:
    records = {f"xl-wa/{name}": pairs for name, pairs in gold.xl_wa("dev").items()}
    records |= {f"helfi/{x}": pairs[:: len(pairs) // 390] for x, pairs in gold.helfi("dev").items()}
    sets = {name: [Example.from_record(x, ("", "")) for x in xs] for name, xs in records.items()}
    paraphrases = gold.multimwa("mtref-dev")[:400]
    sets["mtref/all"] = [Example.from_record(x, ("", ""), possible=1) for x in paraphrases]
    for pair in load(corpus / "labelled.pickle")["dev"]:
        sets.setdefault(f"ntrex/{pair.languages[1]}", []).append(pair)
    return {name: pairs[::every] for name, pairs in sets.items()}


def probabilities(model: Aligner, pairs: Sequence[Pair]) -> list[NDArray]:
    found: dict[int, Decision] = {}
    with torch.no_grad():
        for indices in batches(model, pairs):
            decisions = model.decide([pairs[index] for index in indices], model.default_threshold)
            found.update(zip(indices, decisions, strict=True))
    return [found[index].probabilities.cpu().numpy() for index in range(len(pairs))]


def predict(model: Aligner, sets: Sets) -> Predictions:
    model.eval()
    predictions = {}
    for name, examples in sets.items():
        pairs, grids = zip(*(x.encode(model.encoder.tokenizer) for x in examples), strict=True)
        predictions[name] = list(zip(probabilities(model, pairs), grids, strict=True))
    return predictions


def error_rates(predictions: Predictions, threshold: float = 0.5) -> dict[str, float]:
    """Each suite's mean AER in percent, and under "mean" the mean of the suites."""
    suites: dict[str, list[float]] = {}
    for name, grids in predictions.items():
        hits = total = 0
        for scores, wanted in grids:
            found, sure = wanted[scores > threshold], int((wanted == SURE).sum())
            hits += int((found == SURE).sum() + (found > 0).sum())
            total += len(found) + sure
        suites.setdefault(name.split("/")[0], []).append(100 - 100 * hits / total)
    errors = {suite: mean(values) for suite, values in suites.items()}
    return errors | {"mean": mean(errors.values())}
