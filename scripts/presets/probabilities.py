"""A model's probability for every word pair."""

from collections.abc import Sequence

import torch
from numpy.typing import NDArray

from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.inference import batches
from spacy_wordalign.nn.pairs import Decision, Pair


@torch.no_grad()
def probabilities(model: Aligner, pairs: Sequence[Pair]) -> list[NDArray]:
    found: dict[int, Decision] = {}
    for indices in batches(model.eval(), pairs):
        decisions = model.decide([pairs[index] for index in indices], model.default_threshold)
        found.update(zip(indices, decisions, strict=True))
    return [found[index].probabilities.cpu().numpy() for index in range(len(pairs))]
