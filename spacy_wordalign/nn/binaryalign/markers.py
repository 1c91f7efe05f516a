"""Two ways to get a logit for each target piece, given one marked source word.

Both take copies of pairs, and return the logits of all their target pieces, end to end.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..batching import join_ranges, to_device
from ..encoder.model import MARKER, Encoder
from ..encoder.wordpieces import Framed, WordTokenizer
from ..pairs import POSSIBLE, SURE, Pair

_READER_WIDTH = 96
_MARKS = ('"', "*", "|", "_")
# A model takes these rare signs for markers, and then links the word in "_word_" to every other.
# So a marked pass reads each of them as a common sign.
_STAND_INS = str.maketrans("_*|~^{}", "-'/-'()")


class Shared(NamedTuple):
    """What all marked copies of one direction of a pair have in common.

    `states` is [pieces, width], from the lower layers; the two texts start at its rows `source`
    and `target`. `cells` and `logits` are OnePass's [n, m, channels] and [n, m], if it ran.
    """

    states: Tensor
    source: int
    target: int
    cells: Tensor | None = None
    logits: Tensor | None = None

    def swapped(self) -> "Shared":
        cells, logits = (None if x is None else x.transpose(0, 1) for x in self[3:])  # type: ignore[union-attr]
        return Shared(self.states, self.target, self.source, cells, logits)


class Marked(NamedTuple):
    """One copy of a pair, with source word `word` marked. Training may mark `others` with it."""

    pair: Pair
    word: int
    shared: Shared | None = None
    others: tuple[int, ...] = ()

    def framed(self, tokenizer: WordTokenizer) -> Framed:
        """The encoder's input, with the marker on both sides of each marked word."""
        words = [tokenizer.respell(word, _STAND_INS) for word in self.pair.source.pieces]
        for word in (self.word, *self.others):
            words[word] = [MARKER, *words[word], MARKER]
        target = tokenizer.respell(self.pair.target.ids, _STAND_INS)
        return tokenizer.frame(tuple(chain.from_iterable(words)), target)

    @property
    def labels(self) -> NDArray:
        """For each target piece, its gold link to any of the marked words."""
        rows = self.pair.labels.numpy()[[self.word, *self.others]]
        known = numpy.where(rows == POSSIBLE, 0, rows).max(0)
        unsure = (rows == POSSIBLE).any(0) & (known < SURE)
        return numpy.where(unsure, POSSIBLE, known).take(self.pair.target.owners)

    @property
    def pieces(self) -> slice:
        """The marked word's pieces within the source."""
        start = self.pair.source.owners.index(self.word)
        return slice(start, start + len(self.pair.source.pieces[self.word]))


class TokenMarker(nn.Module):
    """The paper's procedure: a new token on both sides of the word, and a whole pass a word."""

    def __init__(self, encoder: Encoder, *, dropout: float) -> None:
        super().__init__()
        table = encoder.transformer.get_input_embeddings().weight
        # It starts as a blend of marks. A small random vector would drown in its position's.
        ids = list(encoder.tokenizer.encode(_MARKS).ids)
        self.marker = nn.Parameter(table[ids].detach().sum(0) / (0.75 * len(ids) ** 0.5))
        self.logit = nn.Sequential(nn.Dropout(dropout), nn.Linear(encoder.width, 1))
        nn.init.constant_(self.logit[1].bias, -3.0)  # type: ignore[arg-type]

    def forward(self, encoder: Encoder, copies: Sequence[Marked]) -> Tensor:
        inputs = [copy.framed(encoder.tokenizer) for copy in copies]
        logits = self.logit(encoder(inputs, [encoder.layers], self.marker)).flatten()
        offsets = numpy.cumsum([0, *(len(framed.ids) for framed in inputs[:-1])])
        starts = offsets + [framed.starts[1] for framed in inputs]
        targets = join_ranges(starts, [len(copy.pair.target.ids) for copy in copies])
        return logits[to_device(targets, logits.device)]


class VectorMarker(nn.Module):
    """Adds the marker as a vector to shared states, and runs only the top `layers` for each word.

    With OnePass's `channels`, each target piece is told what OnePass made of it and the marked
    word, and the result is a correction to OnePass's logit.
    """

    def __init__(
        self, encoder: Encoder, *, layers: int, channels: int | None, dropout: float
    ) -> None:
        super().__init__()
        self.start = encoder.layers - layers
        self.roles = nn.Embedding(4, encoder.width)  # special, source, marked, target
        self.roles.weight.data *= torch.tensor([0.0, 0.02, 0.2, 0.02])[:, None]
        self.dropout = nn.Dropout(dropout)
        self.piece = nn.Linear(encoder.width, _READER_WIDTH)
        self.product = nn.Linear(encoder.width, _READER_WIDTH, bias=False)
        self.word = nn.Linear(encoder.width, _READER_WIDTH, bias=False)
        # Sums over the encoder's width move far in one step. Unnormalised, they drown the rest.
        self.norm = nn.LayerNorm(_READER_WIDTH)
        nn.init.constant_(self.norm.weight, 0.3)
        self.likeness = nn.Linear(3, _READER_WIDTH)
        self.logit = nn.Linear(_READER_WIDTH, 1)
        nn.init.constant_(self.logit.bias, 0.0 if channels else -3.0)
        if channels:
            self.hint = nn.Linear(channels, encoder.width, bias=False)
            self.cell = nn.Linear(channels, _READER_WIDTH, bias=False)
            nn.init.zeros_(self.hint.weight)
            nn.init.zeros_(self.logit.weight)

    def forward(self, encoder: Encoder, copies: Sequence[Marked]) -> Tensor:
        inputs = [self._mark(copy) for copy in copies]
        lengths = [len(states) for states in inputs]
        outputs = encoder.resume(torch.cat(inputs), lengths, self.start)
        outputs = functional.layer_norm(outputs, outputs.shape[1:]).split(lengths)
        return torch.cat([self._read(*both) for both in zip(copies, outputs, strict=True)])

    def _mark(self, copy: Marked) -> Tensor:
        shared, pair = _shared(copy), copy.pair
        roles = torch.zeros(len(shared.states), dtype=torch.long, device=shared.states.device)
        roles[shared.source :][: len(pair.source.ids)] = 1
        roles[shared.source :][copy.pieces] = 2
        roles[shared.target :][: len(pair.target.ids)] = 3
        states = shared.states + self.roles(roles)
        if shared.cells is not None:
            hints = self.hint(shared.cells[copy.word])[list(pair.target.owners)]
            states[shared.target : shared.target + len(hints)] += hints
        return states

    def _read(self, copy: Marked, states: Tensor) -> Tensor:
        shared, owners = _shared(copy), list(copy.pair.target.owners)
        word = states[shared.source :][copy.pieces].mean(0)
        pieces = states[shared.target :][: len(owners)]
        cosine = functional.cosine_similarity(pieces, word[None])
        likeness = [2 * cosine, 2 * (20 * cosine).softmax(0), 4 * (cosine - cosine.max())]
        pieces, word = self.dropout(pieces), self.dropout(word)
        hidden = self.norm(self.piece(pieces) + self.product(pieces * word) + self.word(word))
        hidden = hidden + self.likeness(torch.stack(likeness, dim=1))
        if shared.cells is None or shared.logits is None:
            return self.logit(functional.gelu(hidden))[:, 0]
        hidden = hidden + self.cell(shared.cells[copy.word])[owners]
        return self.logit(functional.gelu(hidden))[:, 0] + shared.logits[copy.word][owners]


def _shared(copy: Marked) -> Shared:
    if copy.shared is None:
        raise ValueError("A vector marker needs the states of the lower layers.")
    return copy.shared
