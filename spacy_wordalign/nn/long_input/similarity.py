"""How well runs of segments cover each other's words, before any are linked.

Coverage is a log-likelihood ratio against unrelated text, in the manner of Moore (2002), "Fast and
Accurate Sentence Alignment of Bilingual Corpora". Cosines stand in for his translation table: those
of the encoder's states for the words in their sentences.
"""

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy
import torch
from torch import Tensor
from torch.nn import functional

from ..aligner import Aligner
from ..encoder.model import Encoder
from ..pairs import Pair, Side
from .matching import BLOCK, Weights, runs
from .path import Indices, Scores

_SHARPNESS = 10.0
_TRANSLATED_SHARE = 0.6
# A short text says little of a word's affinity by chance, so it is padded with unrelated words.
_PRIOR_WORDS, _PRIOR_AFFINITY = 200, 0.01
# The cosine of a sure translation, and what a word is worth as evidence. In context, the words of
# a sentence are more alike, and less independent.
_IN_CONTEXT = 0.7, 1.0
_ALONE = 0.45, 1.5
_AT_ONCE = 1024  # words to embed, segments to compare, or segments whose states are kept


class Similarity:
    """`bounds` has, for each side, the word at which each segment starts and the last one ends."""

    weights = Weights(coverage=0.35, word=0.0, length=1.7, ending=2.0, join=1.55, group=-0.2)
    jump = 9.0

    def __init__(self, model: Aligner, pair: Pair, bounds: Sequence[Indices]) -> None:
        self._texts = source, target = [
            _Text(model.encoder, side, own) for side, own in zip(pair[:2], bounds, strict=True)
        ]
        if has_table := hasattr(model, "matching_vectors"):
            source.vectors, target.vectors = model.matching_vectors(  # type: ignore[operator]
                Pair(source.distinct, target.distinct), source.vectors, target.vectors
            )
        # An adapted model's table of translations knows words that its encoder may not.
        self._in_context = model.encoder.layers > 0 and not has_table
        self.anchors = _mutual_nearest(source.summaries(), target.summaries())
        self.sizes: Sequence[Scores] = [numpy.diff(own).astype(float) for own in bounds]

    def coverage(self, rows: Indices, columns: Indices) -> Sequence[Scores]:
        """Affinity runs from near 0 for unrelated words to 1 for sure translations."""
        sides = list(zip(self._texts, (rows, columns), self.sizes, strict=True))
        left, right = (x.in_context(at) if self._in_context else x.alone(at) for x, at, _ in sides)
        sure, worth = _IN_CONTEXT if self._in_context else _ALONE
        affinity = (left @ right.T).div_(sure).sub_(1).clamp_(max=0).mul_(_SHARPNESS).exp_().numpy()
        down, across = (sizes[at].astype(int) for _, at, sizes in sides)
        return [
            worth * _explained(*x) for x in ((affinity, down, across), (affinity.T, across, down))
        ]


class _Text:
    """The vectors of one side's words. Their mean is taken off, as it mostly tells the language."""

    def __init__(self, encoder: Encoder, side: Side, bounds: Indices) -> None:
        numbers: dict[tuple[str, tuple[int, ...]], int] = {}
        keys = zip(side.words, side.pieces, strict=True)
        self._words = numpy.array([numbers.setdefault(key, len(numbers)) for key in keys])
        self._encoder, self._side = encoder, side
        self._segments = [range(*ends) for ends in pairwise(bounds)]
        self._states: dict[int, Tensor] = {}
        self.distinct = side.select(numpy.unique(self._words, return_index=True)[1].tolist())
        self.vectors = _centred(_embed(encoder, self.distinct))

    def summaries(self) -> Tensor:
        """A unit vector for each segment, in which rare words count most."""
        weighted = self.vectors * torch.from_numpy(numpy.bincount(self._words))[:, None].rsqrt()
        starts = torch.tensor([words.start for words in self._segments])
        sums = functional.embedding_bag(torch.from_numpy(self._words), weighted, starts)
        return functional.normalize(sums)

    def alone(self, segments: Indices) -> Tensor:
        return self.vectors[self._words[[i for k in segments for i in self._segments[k]]]]

    def in_context(self, segments: Indices) -> Tensor:
        """Only the latest segments' states are kept, so memory does not grow with the text."""
        wanted = {k: self._states.pop(k, None) for k in segments.tolist()}
        new = [k for k, states in wanted.items() if states is None]
        found = _encode(self._encoder, [self._side.select(self._segments[k]) for k in new])
        for k in list(islice(self._states, max(len(self._states) - _AT_ONCE, 0))):
            del self._states[k]
        self._states |= {k: x for k, x in wanted.items() if x is not None}
        self._states.update(zip(new, found, strict=True))
        return _centred(torch.cat([self._states[k] for k in segments.tolist()]))


def _embed(encoder: Encoder, words: Side) -> Tensor:
    table, parts = encoder.transformer.get_input_embeddings(), []
    for start in range(0, len(words), _AT_ONCE):
        part = words.select(range(len(words))[start : start + _AT_ONCE])
        pieces = table(torch.tensor(part.ids, device=encoder.device)).float().cpu()
        parts.append(_by_word(part, functional.normalize(pieces)))
    return torch.cat(parts)


def _encode(encoder: Encoder, segments: Sequence[Side]) -> list[Tensor]:
    """Each segment's [words, width] states in the top layer, of unit length."""
    if not segments:
        return []
    framed = [encoder.tokenizer.frame(side.ids) for side in segments]
    inputs = sorted(dict.fromkeys(framed), key=lambda x: len(x.ids))
    states = encoder(inputs, [encoder.layers])[:, 0].cpu().split([len(x.ids) for x in inputs])
    found = dict(zip(inputs, states, strict=True))
    return [
        functional.normalize(_by_word(side, found[x][x.starts[0] :][: len(side.ids)]))
        for side, x in zip(segments, framed, strict=True)
    ]


def _by_word(side: Side, pieces: Tensor) -> Tensor:
    """The mean of each word's pieces."""
    sums = torch.zeros(len(side), pieces.shape[1]).index_add_(0, torch.tensor(side.owners), pieces)
    return sums / torch.tensor([len(word) for word in side.pieces])[:, None]


def _centred(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors - vectors.mean(0))


def _mutual_nearest(source: Tensor, target: Tensor) -> Indices:
    nearest, best, owners = [], torch.full([len(target)], -2.0), torch.zeros(len(target)).long()
    for start in range(0, len(source), 4 * BLOCK):
        cosines = source[start : start + 4 * BLOCK] @ target.T
        nearest.append(cosines.argmax(1))
        highest, rows = cosines.max(0)
        best, owners = best.maximum(highest), torch.where(highest > best, rows + start, owners)
    pairs = torch.stack([torch.arange(len(source)), torch.cat(nearest)], 1)
    return pairs[owners[pairs[:, 1]] == pairs[:, 0]].numpy()


def _explained(affinity: Scores, own: Indices, other: Indices) -> Scores:
    """Common words have a high affinity by chance, and so are weak evidence."""
    found = numpy.add.reduceat(affinity, other.cumsum() - other, 1)
    chance = (found.sum(1, keepdims=True) + _PRIOR_AFFINITY) / float(other.sum() + _PRIOR_WORDS)
    expected = (chance * runs(other.astype(numpy.float32), 0)[:, None]).clip(max=1)
    lift = runs(found, 1).clip(max=1) / expected
    ratios = numpy.log(_TRANSLATED_SHARE * lift + (1 - _TRANSLATED_SHARE))
    return numpy.add.reduceat(ratios, own.cumsum() - own, 1)
