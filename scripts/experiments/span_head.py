"""Alignment as question answering (Nagata et al. 2020), on BinaryAlign's marked encoder.

The trainer loads this file with --code, so it has no relative imports.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from spacy_wordalign.layers.wrapper import wrap
from spacy_wordalign.nn.batching import pad_rows, to_device
from spacy_wordalign.nn.binaryalign.markers import Marked, TokenMarker
from spacy_wordalign.nn.binaryalign.model import BinaryAlign
from spacy_wordalign.nn.blueprint import Blueprint, EncoderSettings
from spacy_wordalign.nn.encoder.model import Encoder
from spacy_wordalign.nn.pairs import POSSIBLE, SURE, Pair
from spacy_wordalign.nn.semicrf.paths import gold_runs

ARCHITECTURE = "span"


class SpanMarker(TokenMarker):
    """Start and end logits. Both include `logit`, so they start from what the warm-up learned."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder, dropout=0.1)
        self.edges = nn.Linear(encoder.width, 2, bias=False)
        nn.init.zeros_(self.edges.weight)

    def forward(self, encoder: Encoder, copies: Sequence[Marked]) -> Tensor:
        """[copies, 2, 1 + m] log probabilities: of "no answer", and then of each target word."""
        inputs = [copy.framed(encoder.tokenizer) for copy in copies]
        states = encoder(inputs, [encoder.layers], self.marker)[:, 0]
        logits = self.logit(states) + self.edges(states)
        rows, offset = [], 0
        for copy, framed in zip(copies, inputs, strict=True):
            first = offset + framed.starts[1]
            bounds = list(accumulate(map(len, copy.pair.target.pieces), initial=first))
            rows += [[offset, *bounds[:-1]], [offset, *(x - 1 for x in bounds[1:])]]
            offset += len(framed.ids)
        at = to_device(pad_rows(rows, -1), logits.device).unflatten(0, (-1, 2))
        edge = torch.arange(2, device=at.device)[:, None]
        return logits[at.clamp(min=0), edge].masked_fill(at < 0, -torch.inf).log_softmax(2)


class SpanAlign(BinaryAlign):
    """Predicts one span, or none, for each marked word. It learns from sure links alone."""

    def __init__(self, encoder: Encoder, *, marked_words: int | None) -> None:
        super().__init__(encoder, marked_words=marked_words)
        self.marker = SpanMarker(encoder)

    @property
    def default_threshold(self) -> float:
        return 0.4

    def backpropagate(self, pairs: Sequence[Pair]) -> float:
        copies = []
        for pair in pairs:
            every = [Marked(x, i) for x in (pair, pair.swapped()) for i in range(len(x.source))]
            every = [x for x in every if has_answer(x)]
            copies += [every[k] for k in torch.randperm(len(every))[: self.marked_words].tolist()]
        total = 0.0
        for run in self._runs(copies, share=4):
            answers = self.marker(self.encoder, copies[run])
            gold = to_device(numpy.array(list(map(gold_answer, copies[run]))), answers.device)
            loss = -answers.gather(2, gold[..., None]).sum()
            loss.backward()
            total += loss.item()
        return total

    def marked_rows(self, copies: Sequence[Marked]) -> list[NDArray]:
        runs = (self.marker(self.encoder, copies[run]) for run in self._runs(copies, share=2))
        answers = (answer for run in runs for answer in run.detach().exp().cpu())
        return [
            best_span(answer.T[: 1 + len(copy.pair.target)])
            for copy, answer in zip(copies, answers, strict=True)
        ]


def has_answer(copy: Marked) -> bool:
    """A word with only possible links is left out, as they are from BinaryAlign's loss."""
    row = copy.pair.labels[copy.word]
    return bool((row == SURE).any() or not (row == POSSIBLE).any())


def gold_answer(copy: Marked) -> list[int]:
    """The first and last word, counted from 1, of the longest run of links. No link is [0, 0]."""
    (run,) = gold_runs(copy.pair.labels[[copy.word]] == SURE, len(copy.pair.target))
    return [run[0] + 1, run[0] + run[1]] if run else [0, 0]


def best_span(edges: Tensor) -> NDArray:
    """The likeliest answer's probability on each of its words, from [1 + m, 2] probabilities."""
    spans = torch.outer(*edges.T).triu()
    spans[0, 1:] = 0
    first, last = divmod(int(spans.argmax()), len(spans))
    row = numpy.zeros(len(spans), numpy.float32)
    row[first : last + 1] = float(spans.max())
    return row[1:]


class SpanBlueprint(Blueprint):
    """Builds a class that the package does not know."""

    def overridden(self, overrides: dict[str, Any]) -> Blueprint:
        return SpanBlueprint(self.architecture, self.encoder, self.settings | overrides)

    def assemble(self, transformer: Any, tokenizer: Any) -> SpanAlign:
        encoder = Blueprint("binaryalign", self.encoder).assemble(transformer, tokenizer).encoder
        return SpanAlign(encoder, **self.settings).eval()


@registry.architectures("experiments.SpanAlign.v1")
def build_span_aligner(encoder: EncoderSettings, marked_words: int | None = None) -> Model:
    return wrap(SpanBlueprint(ARCHITECTURE, encoder, {"marked_words": marked_words}))
