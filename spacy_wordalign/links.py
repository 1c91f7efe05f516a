"""Links between the words of two texts, as plain immutable values."""

import copy
import math
import operator
import pkgutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast, overload

IndexPair = tuple[int, int]
TokenTexts = tuple[tuple[str, ...], tuple[str, ...]]
TokenLists = tuple[Sequence[str], Sequence[str]]
WordScores = tuple[tuple[float, ...], tuple[float, ...]]

# Drawing belongs to a higher layer, so notebooks reach it by name, and only when they ask.
_HTML_RENDERER = "spacy_wordalign.tasks.render:alignment_html"
# Probabilities summed in float32 can overshoot 1 by this much.
_ROUNDING = 1e-3
_SIDES = ("source", "target")
_NO_PAIRS: frozenset[IndexPair] = frozenset()


class Link(NamedTuple):
    """A source word's index, a target word's index, and the confidence in them, from 0 to 1."""

    source: int
    target: int
    score: float = 1.0


class WordAlignment(Sequence[Link]):
    """An immutable sequence of links, sorted by source index and then by target index.

    `links` are the sure links and `possible` the doubtful ones of gold data, each `(i, j)` or
    `(i, j, score)`. A pair in both is sure, and a repeated pair keeps its best score. Indices are
    checked against the lengths, where those are given. `words`, the two sides' token texts, gives
    the lengths too and lets a notebook draw the alignment. `word_scores` holds a model's
    `source_scores` and `target_scores`.

    Two alignments are equal when their links, link scores and possible links are.
    """

    __slots__ = ("_lengths", "_links", "_pairs", "_possible", "_score", "_word_scores", "_words")

    def __init__(
        self,
        links: Iterable[Sequence[Any]] = (),
        *,
        possible: Iterable[Sequence[Any]] = (),
        source_length: int | None = None,
        target_length: int | None = None,
        score: float | None = None,
        words: tuple[Sequence[str], Sequence[str]] | None = None,
        word_scores: Sequence[Sequence[float]] | None = None,
    ) -> None:
        self._words = None if words is None else (tuple(words[0]), tuple(words[1]))
        lengths = (source_length, target_length) if words is None else map(len, words)
        self._lengths: tuple[int | None, ...] = tuple(lengths)
        if isinstance(links, WordAlignment):
            same = zip(self._lengths, links._lengths, strict=True)
            if word_scores is None and all(new in (None, old) for new, old in same):
                word_scores = links.word_scores
            possible = [*possible, *(link for link in links if link[:2] in links.possible)]
            links = [link for link in links if link[:2] not in links.possible]
        sure = _best_scores(links)
        scores = _best_scores(possible) | sure
        # Plain tuples until someone asks for Links, and no set until someone asks for pairs.
        self._links = tuple([(i, j, scores[i, j]) for i, j in sorted(scores)])
        self._pairs: frozenset[IndexPair] | None = None
        self._possible = frozenset(scores.keys() - sure.keys())
        self._score = None if score is None else _probability(score)
        self._word_scores: WordScores | None = None
        if word_scores is not None:
            source, target = (tuple(map(_probability, side)) for side in word_scores)
            for name, length, side in zip(_SIDES, self._lengths, (source, target), strict=True):
                if length not in (None, len(side)):
                    raise ValueError(f"The {name} has {length} tokens, but {len(side)} scores.")
            self._word_scores, self._lengths = (source, target), (len(source), len(target))
        self._check_range()

    @classmethod
    def from_sorted(
        cls,
        links: Iterable[tuple[int, int, float]],
        words: TokenLists,
        word_scores: WordScores | None = None,
    ) -> "WordAlignment":
        """Sure links that are known to be valid, sorted and distinct. Nothing is checked."""
        self = cls.__new__(cls)
        self._links, self._words = tuple(links), (tuple(words[0]), tuple(words[1]))
        self._lengths = (len(words[0]), len(words[1]))
        self._pairs, self._possible, self._score = None, _NO_PAIRS, None
        self._word_scores = word_scores
        return self

    @property
    def triples(self) -> tuple[tuple[int, int, float], ...]:
        """Every `(i, j, score)`, without the cost of making Links."""
        return self._links

    @property
    def pairs(self) -> frozenset[IndexPair]:
        """Every linked `(i, j)`, sure or possible."""
        if self._pairs is None:
            self._pairs = frozenset([link[:2] for link in self._links])
        return self._pairs

    @property
    def sure(self) -> frozenset[IndexPair]:
        return self.pairs - self._possible if self._possible else self.pairs

    @property
    def possible(self) -> frozenset[IndexPair]:
        """The pairs that are possible but not sure. Predictions have none."""
        return self._possible

    @property
    def source_length(self) -> int | None:
        return self._lengths[0]

    @property
    def target_length(self) -> int | None:
        return self._lengths[1]

    @property
    def words(self) -> TokenTexts | None:
        """The source's and the target's token texts, if known."""
        return self._words

    @property
    def unaligned_source(self) -> tuple[int, ...]:
        """Source indices with no link; up to the last linked one if the length is unknown."""
        return self._unaligned(0)

    @property
    def unaligned_target(self) -> tuple[int, ...]:
        """Target indices with no link; up to the last linked one if the length is unknown."""
        return self._unaligned(1)

    @property
    def score(self) -> float:
        """How well the two texts correspond, from 0 to 1.

        Unless it was given, this is the mean, over the words of both sides, of each word's best
        link score. An unlinked word counts as 0, and a known whitespace token does not count.
        """
        if self._score is not None:
            return self._score
        scores: list[float] = []
        count = 0
        by_score = sorted(self._links, key=operator.itemgetter(2))
        for side in (0, 1):
            best = {link[side]: link[2] for link in by_score}
            scores += best.values()
            count += self._extent(side)
            if self._words and any(map(str.isspace, self._words[side])):
                count -= sum(w.isspace() and k not in best for k, w in enumerate(self._words[side]))
        return math.fsum(scores) / count if count else 0.0

    @property
    def word_scores(self) -> WordScores | None:
        """The two sides' scores if a model gave them, or None if they follow from the links."""
        return getattr(self, "_word_scores", None)  # a pickle of version 0.2 lacks it

    @property
    def source_scores(self) -> tuple[float, ...]:
        """For each source token, the probability that it has a counterpart, linked or not.

        Where no model gave that, it is the token's best link score, or 0.
        """
        return self._scores(0)

    @property
    def target_scores(self) -> tuple[float, ...]:
        """The same as `source_scores`, for the target's tokens."""
        return self._scores(1)

    @property
    def source_coverage(self) -> float:
        """How much of the source the target accounts for, from 0 to 1. Omissions lower it."""
        return coverage(self.source_scores, self._words and self._words[0])

    @property
    def target_coverage(self) -> float:
        """How much of the target the source accounts for, from 0 to 1. Additions lower it."""
        return coverage(self.target_scores, self._words and self._words[1])

    def phrases(self) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
        """The groups of words that links join, as `(source indices, target indices)`.

        Each linked word is in exactly one group. A side may have gaps, as "ne ... pas" does.
        """
        targets_of, sources_of = defaultdict(list), defaultdict(list)
        for i, j, _ in self._links:
            targets_of[i].append(j)
            sources_of[j].append(i)
        groups = []
        for first in list(targets_of):
            sources, targets, waiting = [], [], [first]
            while waiting:
                if (i := waiting.pop()) in targets_of:
                    sources.append(i)
                    for j in targets_of.pop(i):
                        if j in sources_of:
                            targets.append(j)
                            waiting += sources_of.pop(j)
            if sources:
                groups.append((tuple(sorted(sources)), tuple(sorted(targets))))
        return groups

    def with_words(self, source: Sequence[str], target: Sequence[str]) -> "WordAlignment":
        """The same links over these token texts, checked against their lengths."""
        lengths = (len(source), len(target))
        for name, known, length in zip(_SIDES, self._lengths, lengths, strict=True):
            if known not in (None, length):
                raise ValueError(
                    f"The alignment is for a {name} of {known} tokens, but this one has {length}."
                )
        other = copy.copy(self)
        other._words, other._lengths = (tuple(source), tuple(target)), lengths
        other._check_range()
        return other

    def to_pharaoh(self) -> str:
        """The links as `i-j`, or `ipj` where only possible, counted from 0."""
        if not (possible := self._possible):
            return " ".join([f"{i}-{j}" for i, j, _ in self._links])
        return " ".join(f"{i}{'p' if (i, j) in possible else '-'}{j}" for i, j, _ in self._links)

    @overload
    def __getitem__(self, index: int) -> Link: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Link, ...]: ...
    def __getitem__(self, index: int | slice) -> Link | tuple[Link, ...]:
        return self._named()[index]

    def __len__(self) -> int:
        return len(self._links)

    def __iter__(self) -> Iterator[Link]:
        return iter(self._named())

    def __contains__(self, item: object) -> bool:
        if isinstance(item, tuple) and len(item) == 2:
            return item in self.pairs
        return item in self._links

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WordAlignment):
            return NotImplemented
        return self._links == other._links and self._possible == other._possible

    def __hash__(self) -> int:
        return hash((self._links, self._possible))

    def __repr__(self) -> str:
        return f"<WordAlignment {self.to_pharaoh() or 'with no links'}>"

    def _repr_html_(self) -> str | None:
        if self._words is None:
            return None
        return pkgutil.resolve_name(_HTML_RENDERER)(self, *self._words)

    def _named(self) -> tuple[Link, ...]:
        if self._links and not isinstance(self._links[0], Link):
            self._links = tuple(map(Link._make, self._links))
        return cast(tuple[Link, ...], self._links)

    def _extent(self, side: int) -> int:
        length = self._lengths[side]
        if length is not None:
            return length
        return 1 + max((int(link[side]) for link in self._links), default=-1)

    def _scores(self, side: int) -> tuple[float, ...]:
        if given := self.word_scores:
            return given[side]
        best = {link[side]: link[2] for link in sorted(self._links, key=operator.itemgetter(2))}
        return tuple([best.get(k, 0.0) for k in range(self._extent(side))])

    def _unaligned(self, side: int) -> tuple[int, ...]:
        linked = {link[side] for link in self._links}
        return tuple(k for k in range(self._extent(side)) if k not in linked)

    def _check_range(self) -> None:
        for side, name in enumerate(_SIDES):
            length = self._lengths[side]
            for link in self._links:
                if length is not None and link[side] >= length:
                    raise ValueError(
                        f"Link {link[0]}-{link[1]} is out of range: the {name} has "
                        f"{length} tokens, and indices count from 0."
                    )


def coverage(scores: Sequence[float], words: Sequence[str] | None) -> float:
    """The mean of one side's scores, each weighted by its word's length if the words are known.

    Punctuation counts only on a side that has nothing else, and an empty side has 0.
    """
    weights = [1] * len(scores)
    if words:
        weights = [len(x) if x.isalnum() or any(map(str.isalnum, x)) else 0 for x in words]
        weights = weights if any(weights) else [len(x.strip()) for x in words]
    return math.fsum(map(operator.mul, weights, scores)) / (sum(weights) or 1)


def _best_scores(links: Iterable[Sequence[Any]]) -> dict[IndexPair, float]:
    scores: dict[IndexPair, float] = {}
    for link in links:
        try:
            scored: Sequence[Any] = link if len(link) == 3 else (*link, 1.0)
            i, j, score = scored
            pair = operator.index(i), operator.index(j)
        except (TypeError, ValueError):
            raise ValueError(
                f"A link is (i, j) or (i, j, score), with whole numbers i and j, not {link!r}."
            ) from None
        if pair[0] < 0 or pair[1] < 0:
            raise ValueError(f"Link {pair} has a negative index.")
        scores[pair] = max(_probability(score), scores.get(pair, 0.0))
    return scores


def _probability(score: Any) -> float:
    try:
        if 0.0 <= score <= 1.0 + _ROUNDING:
            return min(float(score), 1.0)
    except TypeError:
        pass
    raise ValueError(f"A score is a number from 0 to 1, not {score!r}.")
