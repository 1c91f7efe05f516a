"""How likely two runs of segments are to translate each other, from their words and lengths.

Scores are log-likelihood ratios against unrelated text, in the manner of Moore (2002), "Fast and
Accurate Sentence Alignment of Bilingual Corpora". Cosines of the encoder's piece embeddings stand
in for his word translation table, so no encoder pass is needed.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from ..aligner import Aligner
from ..pairs import Pair, Side
from .segments import Segment

Indices = NDArray[numpy.int64]

_SHARPNESS = 22.0
_SURE_COSINE = 0.45
_TRANSLATED_SHARE = 0.6
_WORD_WEIGHT = 0.5
_LENGTH_VARIANCE = 0.025
_SHORT_LENGTH_VARIANCE = 6.0
_UNRELATED_SPREAD = 0.8
_ODD_LENGTH_SHARE = 0.01
_EXCERPT_RATIO = 2.5
_SAMPLE_WORDS = 1500
_WORDS_AT_ONCE = 2048


class Text:
    """One side as bags of distinct words, a bag for each segment."""

    vectors: Tensor
    """[distinct words, width], of unit length."""
    chance: Tensor
    """For each distinct word, its mean affinity with the words of the other side."""

    def __init__(self, side: Side, segments: Sequence[Segment]) -> None:
        numbers: dict[tuple[str, tuple[int, ...]], int] = {}
        keys = zip(side.words, side.pieces, strict=True)
        self.words = numpy.array([numbers.setdefault(key, len(numbers)) for key in keys])
        self.distinct = side.select(numpy.unique(self.words, return_index=True)[1].tolist())
        self.bounds = numpy.array([0, *(segment.words.stop for segment in segments)])
        self.characters = numpy.add.reduceat([len(word) for word in side.words], self.bounds[:-1])

    def bags(self, segments: Indices) -> tuple[Tensor, Tensor]:
        """The distinct words of these segments, and their [segments, words] counts."""
        parts = [self.words[self.bounds[k] : self.bounds[k + 1]] for k in segments]
        words, columns = numpy.unique(numpy.concatenate(parts), return_inverse=True)
        counts = numpy.zeros((len(parts), len(words)), numpy.float32)
        rows = numpy.repeat(numpy.arange(len(parts)), [len(part) for part in parts])
        numpy.add.at(counts, (rows, columns), 1)
        return torch.from_numpy(words), torch.from_numpy(counts)

    def passages(self, segments: Indices, size: int) -> Tensor:
        """A unit vector for each run of `size` segments, in which rare words count most."""
        weights = torch.from_numpy(numpy.bincount(self.words)).float().rsqrt()
        sums = []
        for start, stop in pairwise([*range(0, len(segments), size), len(segments)]):
            words, counts = self.bags(segments[start:stop])
            sums.append((counts.sum(0).sqrt() * weights[words]) @ self.vectors[words])
        return functional.normalize(torch.stack(sums))


class Evidence:
    """Scores groups of a pair's segments. `ratio` is the target's length over the source's."""

    def __init__(
        self, model: Aligner, pair: Pair, source: Sequence[Segment], target: Sequence[Segment]
    ) -> None:
        self.source, self.target = Text(pair.source, source), Text(pair.target, target)
        distinct = Pair(self.source.distinct, self.target.distinct)
        vectors = _embed(model, distinct.source), _embed(model, distinct.target)
        if hasattr(model, "matching_vectors"):
            vectors = model.matching_vectors(distinct, *vectors)  # type: ignore[operator]
        self.source.vectors, self.target.vectors = vectors
        self.source.chance = _chance(self.source, self.target)
        self.target.chance = _chance(self.target, self.source)
        self.ratio = float(self.target.characters.sum() / self.source.characters.sum())
        pieces = len(pair.target.ids) / len(pair.source.ids)
        if max(pieces, 1 / pieces) > _EXCERPT_RATIO:  # a translation has about as many pieces
            self.ratio /= pieces

    def scores(self, rows: Indices, columns: Indices, shapes: Sequence[tuple[int, int]]) -> Tensor:
        """[shapes, rows, columns]: the score of the group that ends at each pair of segments.

        A shape counts the source and the target segments of a group, which are neighbours in
        `rows` and in `columns`. The score of a group that would start before them is arbitrary.
        """
        (left, by_row), (right, by_column) = self.source.bags(rows), self.target.bags(columns)
        affinity = _affinity(self.source.vectors[left], self.target.vectors[right])
        most = max(map(max, shapes))
        forward = _explained(affinity, self.source.chance[left], by_row, by_column, most)
        back = _explained(affinity.T, self.target.chance[right], by_column, by_row, most)
        down, across = (torch.tensor(sizes) - 1 for sizes in zip(*shapes, strict=True))
        words = _runs(forward, 1, most)[down, across] + _runs(back, 1, most)[across, down].mT
        source = _runs(torch.from_numpy(self.source.characters[rows]).float(), 0, most)
        target = _runs(torch.from_numpy(self.target.characters[columns]).float(), 0, most)
        lengths = _length_scores(source[down, :, None], target[across, None], self.ratio)
        return _WORD_WEIGHT * words + lengths


def _embed(model: Aligner, words: Side) -> Tensor:
    """Each word's mean piece embedding, less the mean of all, which mostly tells the language."""
    table = model.encoder.transformer.get_input_embeddings()
    parts = []
    for start in range(0, len(words), _WORDS_AT_ONCE):
        part = words.select(range(start, min(start + _WORDS_AT_ONCE, len(words))))
        pieces = table(torch.tensor(part.ids, device=model.encoder.device)).float().cpu()
        sums = torch.zeros(len(part), pieces.shape[1])
        sums.index_add_(0, torch.tensor(part.owners), functional.normalize(pieces))
        parts.append(sums / torch.tensor([len(word) for word in part.pieces])[:, None])
    vectors = torch.cat(parts)
    return functional.normalize(vectors - vectors.mean(0))


def _affinity(left: Tensor, right: Tensor) -> Tensor:
    """From near 0 for unrelated words to 1 for sure translations."""
    return (left @ right.T).sub_(_SURE_COSINE).clamp_(max=0).mul_(_SHARPNESS).exp_()


def _chance(text: Text, other: Text) -> Tensor:
    """Common words have a high affinity by chance, and so are weak evidence."""
    sample = other.words
    if len(sample) > _SAMPLE_WORDS:
        sample = numpy.random.default_rng(0).choice(sample, _SAMPLE_WORDS, replace=False)
    words, counts = map(torch.from_numpy, numpy.unique(sample, return_counts=True))
    vectors, shares = other.vectors[words], counts / len(sample)
    parts = text.vectors.split(_WORDS_AT_ONCE)
    return torch.cat([_affinity(part, vectors) @ shares for part in parts])


def _explained(affinity: Tensor, chance: Tensor, own: Tensor, other: Tensor, most: int) -> Tensor:
    """[most, own segments, other segments]: how well each run opposite explains a segment's words.

    `affinity` is [own words, other words], and `own` and `other` are the segments' bags.
    """
    expected = (chance[:, None] * _runs(other.sum(1), 0, most)[:, None]).clamp_(max=1)
    lift = _runs(affinity @ other.T, 1, most).clamp_(max=1).div_(expected)
    return own @ lift.mul_(_TRANSLATED_SHARE).add_(1 - _TRANSLATED_SHARE).log_()


def _runs(values: Tensor, dim: int, most: int) -> Tensor:
    """Sums of the 1 to `most` items that end at each index of `dim`, along a new first axis."""
    sums = [values]
    for shift in range(1, most):
        sums.append(sums[-1] + values.roll(shift, dim))
    return torch.stack(sums)


def _length_scores(source: Tensor, target: Tensor, ratio: float) -> Tensor:
    """Translations keep the texts' ratio of lengths, the more closely the longer they are."""
    source, target = source * ratio**0.5, target / ratio**0.5
    spread = (_LENGTH_VARIANCE + _SHORT_LENGTH_VARIANCE / (source + target)).sqrt()
    deviation = (target / source).log() / spread
    density = _UNRELATED_SPREAD / spread * (-0.5 * deviation**2).exp()
    return (density + _ODD_LENGTH_SHARE).log()
