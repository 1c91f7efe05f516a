"""What the augmenter remembers of the pairs that it has seen, to make negative examples from."""

from collections import Counter, defaultdict, deque
from copy import deepcopy
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

import numpy
import torch
from numpy.typing import NDArray

from ..grids import GridPair

if TYPE_CHECKING:
    from ...nn.encoder.model import Encoder

_RECENT_PAIRS = 200  # of two languages
_MOST_WORDS = 8000  # of one language
_MOST_PIECES = 3  # A word in more pieces is one that the encoder hardly knows.
_FUNCTION_SHARE = 0.002  # of a language's running words
_ENGLISH = ("en", "eng")
_NEGATIONS = ("not", "n't", "n’t", "no", "never")


class Vocabulary:
    """One language's words, with a unit vector and the known translations of each."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.rows: dict[str, int] = {}
        self.vectors = numpy.zeros((0, 0), numpy.float32)
        self.translations: defaultdict[str, set[str]] = defaultdict(set)
        self.counts: Counter[str] = Counter()
        self.total = 0
        self.negations: list[str] = []

    def add(self, word: str, vector: NDArray) -> None:
        if (row := len(self.words)) == len(self.vectors):
            self.vectors = numpy.resize(self.vectors, (2 * row + 64, len(vector)))
        self.vectors[row], self.rows[word] = vector, row
        self.words.append(word)

    def vector(self, word: str) -> NDArray | None:
        return self.vectors[self.rows[word]] if word in self.rows else None

    def has_content(self, word: str) -> bool:
        return word in self.rows and self.counts[word.lower()] < 3 + _FUNCTION_SHARE * self.total

    def nearest(self, word: str, count: int) -> list[str]:
        distances = -(self.vectors[: len(self.words)] @ self.vectors[self.rows[word]])
        rows = distances.argpartition(min(count, len(distances) - 1))[:count]
        return [self.words[row] for row in sorted(rows, key=distances.__getitem__)]


class Memory:
    """A word's vector is the mean of its pieces in the encoder's table, less the table's centre."""

    def __init__(self, encoder: "Encoder") -> None:
        self._encoder = encoder
        self._recent: dict[tuple[str, str], deque[GridPair]] = {}
        self._seen: set[int] = set()
        self.vocabularies: defaultdict[str, Vocabulary] = defaultdict(Vocabulary)

    def other(self, pair: GridPair, random: Random) -> GridPair | None:
        """A recent pair of the same two languages, unless the one drawn has a similar source."""
        other = random.choice(self._recent.get(pair.languages) or [pair])
        words, others = ({w.lower() for w in x.source if w.isalpha()} for x in (pair, other))
        return other if 3 * len(words & others) < min(len(words), len(others)) else None

    def see(self, pair: GridPair) -> None:
        self._recent.setdefault(pair.languages, deque(maxlen=_RECENT_PAIRS)).append(pair)
        if (key := hash((pair.source, pair.target))) in self._seen:
            return
        self._seen.add(key)
        for side in (pair, pair.swapped()):
            vocabulary, strong = self.vocabularies[side.languages[0]], side.strong
            vocabulary.counts.update(map(str.lower, side.source))
            vocabulary.total += len(side.source)
            for i, j in zip(*(axis.tolist() for axis in strong.nonzero()), strict=True):
                word, translation = side.source[i].lower(), side.target[j].lower()
                vocabulary.translations[word].add(translation)
                is_negation = side.languages[1] in _ENGLISH and translation in _NEGATIONS
                if is_negation and strong[i].sum() == strong[:, j].sum() == 1:
                    vocabulary.negations.append(word)
            new = [x for x in dict.fromkeys(side.source) if x not in vocabulary.rows]
            self._add_words(vocabulary, [x for x in new if x[:1].isalpha()])
            if side.languages[0] in _ENGLISH:
                vocabulary.negations = list(_NEGATIONS)

    def _add_words(self, vocabulary: Vocabulary, words: list[str]) -> None:
        if not words or len(vocabulary.words) >= _MOST_WORDS:
            return
        side = self._encoder.tokenizer.encode(words)
        side = side.select([k for k, x in enumerate(side.pieces) if len(x) <= _MOST_PIECES])
        if len(side):
            starts = numpy.cumsum([0, *map(len, side.pieces[:-1])])
            sums = numpy.add.reduceat(self._look_up(side.ids) - self._centre, starts)
            sums /= numpy.linalg.norm(sums, axis=1, keepdims=True) + 1e-9
            for position, vector in zip(side.positions, sums, strict=True):
                vocabulary.add(words[position], vector)

    @cached_property
    def _table(self) -> torch.nn.Embedding:
        """On the CPU, since each look-up on a GPU would wait for it."""
        table = self._encoder.transformer.get_input_embeddings()
        return table if table.weight.is_cpu else deepcopy(table).cpu()

    @cached_property
    def _centre(self) -> NDArray:
        rows = len(self._table.weight)
        return self._look_up(tuple(range(0, rows, rows // 2000 + 1))).mean(0)

    @torch.no_grad()
    def _look_up(self, ids: tuple[int, ...]) -> NDArray:
        return self._table(torch.tensor(ids)).float().numpy()
