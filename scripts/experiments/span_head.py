"""Alignment as question answering (Nagata et al. 2020), on BinaryAlign's marked encoder.

The trainer loads this file with --code, so it has no relative imports.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from spacy_wordalign.layers.wrapper import wrap
from spacy_wordalign.nn.binaryalign.markers import Marked, TokenMarker
from spacy_wordalign.nn.binaryalign.model import BinaryAlign
from spacy_wordalign.nn.blueprint import Blueprint, EncoderSettings
from spacy_wordalign.nn.encoder.model import Encoder
from spacy_wordalign.nn.pairs import SURE, Pair
from spacy_wordalign.nn.semicrf.paths import gold_runs

ARCHITECTURE = "span"


class SpanMarker(TokenMarker):
    """Start and end logits. Both include `logit`, so that Guidance helps them as it does links."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder, dropout=0.1)
        self.edges = nn.Linear(encoder.width, 2)

    def forward(self, encoder: Encoder, copies: Sequence[Marked]) -> Tensor:
        """For each copy in turn, a row for "no answer" and then one for each target word."""
        inputs = [copy.framed(encoder.tokenizer) for copy in copies]
        states = encoder(inputs, [encoder.layers], self.marker)[:, 0]
        logits = self.logit(states) + self.edges(states)
        rows = []
        for copy, framed, own in zip(
            copies, inputs, logits.split([len(x.ids) for x in inputs]), strict=True
        ):
            bounds = numpy.cumsum([framed.starts[1], *map(len, copy.pair.target.pieces)])
            starts, ends = (
                own[[0, *bounds[:-1].tolist()], 0],
                own[[0, *(bounds[1:] - 1).tolist()], 1],
            )
            rows.append(torch.stack([starts, ends], 1))
        return torch.cat(rows)


class SpanAlign(BinaryAlign):
    """Predicts one span, or none, for each marked word. Possible links train as no links."""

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
            copies += [every[k] for k in torch.randperm(len(every))[: self.marked_words].tolist()]
        total = 0.0
        for run in self._runs(copies, share=4):
            answers = self._answers(copies[run])
            loss = -torch.stack([x[gold_answer(copy), [0, 1]] for copy, x in answers]).sum()
            loss.backward()
            total += loss.item()
        return total

    def marked_rows(self, copies: Sequence[Marked]) -> list[NDArray]:
        runs = self._runs(copies, share=2)
        return [
            best_span(x.detach().exp().cpu()) for run in runs for _, x in self._answers(copies[run])
        ]

    def _answers(self, copies: Sequence[Marked]) -> Iterator[tuple[Marked, Tensor]]:
        """Each copy, with the [1 + m, 2] log probabilities of its answer's start and end."""
        logits = self.marker(self.encoder, copies).split([1 + len(x.pair.target) for x in copies])
        return zip(copies, (x.log_softmax(0) for x in logits), strict=True)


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
