"""A vector for each word that does not depend on its sentence, and so can be cached."""

from collections.abc import Collection, Sequence
from itertools import islice
from threading import Lock

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..batching import runs_under, to_device
from ..encoder.adapters import AdaptedLinear

Pieces = tuple[int, ...]

POOLS = 2
_HIDDEN = 128
_PLACES = 4
_CACHED_WORDS = 98_304
# Each new shape makes oneDNN compile a kernel, and large temporaries fragment the heap.
_PIECES_A_CALL, _PIECES_A_STEP = 512, 32
_CACHE_LOCK = Lock()


class _Slots(dict[Pieces, int]):
    """Numbers the words in the order in which they are first looked up."""

    def __missing__(self, word: Pieces) -> int:
        self[word] = slot = len(self)
        return slot


class WordVectors(nn.Module):
    """Two weighted means of a word's pieces, `width` wide and of unit length, and its traits.

    The means say what the word means, and may weigh its stem and its affixes differently. The
    `traits` numbers say what kind of word it is, for the layers that look along the sentence.
    """

    def __init__(self, table_width: int, width: int, traits: int, dropout: float) -> None:
        super().__init__()
        self.size = POOLS * width + traits
        self.centre = nn.Parameter(torch.zeros(table_width))
        self.meaning = AdaptedLinear(nn.Linear(table_width, width, bias=False), rank=0)
        nn.init.orthogonal_(self.meaning.weight)
        self.dropout = nn.Dropout(dropout)
        self.hidden = AdaptedLinear(nn.Linear(table_width, _HIDDEN), rank=0)
        self.place = nn.Embedding(2 * _PLACES, _HIDDEN)  # a piece's index, and whether it is last
        nn.init.normal_(self.place.weight, std=0.1)
        self.weights = nn.Linear(_HIDDEN, POOLS)
        self.traits = nn.Linear(_HIDDEN, traits)
        self._slots = _Slots()
        self._cache = torch.empty(0)
        self.register_load_state_dict_post_hook(lambda module, _: module._slots.clear())

    def set_precision(self, precision: str) -> None:
        """The number type of the products with the piece vectors, which are most of the work."""
        self._slots.clear()
        for linear in (self.meaning, self.hidden):
            linear.precision = precision
            linear.unmerge()

    def train(self, mode: bool = True) -> "WordVectors":
        self._slots.clear()
        return super().train(mode)

    def forward(self, table: nn.Module, words: Sequence[Pieces]) -> list[Tensor]:
        """The words' means and their traits. Inference computes only those that it has not kept."""

        def take(vectors: Tensor, rows: NDArray) -> list[Tensor]:
            index = to_device(rows, vectors.device)
            parts = vectors.tensor_split([self.size - self.traits.out_features], 1)
            return [part.index_select(0, index) for part in parts]

        if not self._caches(words):
            slots = _Slots()
            rows = numpy.array([slots[word] for word in words])
            return take(self._compute(table, list(slots)), rows)
        with _CACHE_LOCK:
            rows = self._cached_rows(table, words)
            return take(self._cache, rows)

    def expect(self, table: nn.Module, words: Collection[Pieces]) -> None:
        """Cache the words of many batches at once, which takes fewer and fuller products."""
        if self._caches(words):
            with _CACHE_LOCK:
                self._cached_rows(table, words)

    def _caches(self, words: Collection[Pieces]) -> bool:
        return not (self.training or torch.is_grad_enabled() or len(words) > _CACHED_WORDS)

    @torch.inference_mode(False)
    @torch.no_grad()
    def _cached_rows(self, table: nn.Module, words: Collection[Pieces]) -> NDArray:
        slots, device = self._slots, self.centre.device
        if not len(self._cache) or self._cache.device != device:
            # NumPy asks for huge pages, which take a quarter of the time to fill.
            empty = numpy.full((_CACHED_WORDS, self.size), 0, numpy.float32)
            self._cache = torch.from_numpy(empty).to(device)
            slots.clear()
        if len(slots) + len(words) > _CACHED_WORDS:
            slots.clear()
        start = len(slots)
        rows = numpy.fromiter(map(slots.__getitem__, words), numpy.int64, len(words))
        new = list(islice(reversed(slots), len(slots) - start))[::-1]
        budget = _PIECES_A_CALL if device.type == "cpu" else _CACHED_WORDS
        try:
            for run in runs_under(list(map(len, new)), budget):
                filler = [(0,)] * (-sum(map(len, new[run])) % _PIECES_A_STEP)
                vectors = self._compute(table, new[run] + filler)
                self._cache[start:][run] = vectors[: len(vectors) - len(filler)]
        except BaseException:
            slots.clear()  # or the new words would keep rows that were never written
            raise
        return rows

    def _compute(self, table: nn.Module, words: Sequence[Pieces]) -> Tensor:
        lengths = numpy.array([len(word) for word in words])
        owners = numpy.repeat(numpy.arange(len(words)), lengths)
        index = numpy.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]
        places = 2 * index.clip(max=_PLACES - 1) + (index == lengths[owners] - 1)
        columns = numpy.stack([[piece for word in words for piece in word], places, owners])
        ids, place, owner = to_device(columns, self.centre.device)
        pieces = table(ids)
        pieces = self.dropout(functional.layer_norm(pieces, pieces.shape[1:]) - self.centre)
        meanings, hidden = self.meaning.jointly([self.hidden], pieces)
        hidden = functional.gelu(hidden + self.place(place))
        meanings = self.weights(hidden).sigmoid()[:, :, None] * meanings[:, None]
        values = torch.cat([meanings.flatten(1), self.traits(hidden)], 1)
        sums = values.new_zeros(len(words), self.size).index_add_(0, owner, values)
        means, traits = sums.split([meanings[0].numel(), self.traits.out_features], 1)
        means = functional.normalize(means.unflatten(1, (POOLS, -1)), dim=2, eps=1e-6)
        return torch.cat([means.flatten(1), functional.layer_norm(traits, traits.shape[1:])], 1)
