"""Sentence pairs from word links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log
from statistics import median
from typing import NamedTuple

from ...links import WordAlignment

_ENOUGH_SHARE = 0.25
_ENOUGH_WORDS = 2.0
_MOST_ENCLOSED = 2
_TOO_FEW_TO_TELL = 3.5
_TOO_FEW_TO_ATTACH = 2.0
_BETTER_FIT = 0.1
_WEAK_SHARE = 0.1

Runs = tuple[range, range]


class Group(NamedTuple):
    """Sentence numbers and token indices on each side. A side with no counterpart has none."""

    sentences: Runs
    tokens: Runs
    score: float


class _Side:
    """The sentences of one text. Only words count as evidence, where a sentence has any."""

    def __init__(self, words: Sequence[str], starts: Sequence[int]) -> None:
        self.words = words
        self.bounds = [0, *(k for k in starts if 0 < k < len(words)), len(words)] if words else [0]
        self.sentence_of: dict[int, int] = {}
        self.sizes = []
        for number, run in enumerate(range(*ends) for ends in pairwise(self.bounds)):
            counted = [k for k in run if any(map(str.isalnum, words[k]))] or run
            self.sentence_of.update(dict.fromkeys(counted, number))
            self.sizes.append(len(counted))
        self.owners: list[Runs | None] = [None] * len(self.sizes)

    def tokens(self, sentences: range) -> range:
        return range(self.bounds[sentences.start], self.bounds[sentences.stop])

    def length(self, sentences: range) -> int:
        return sum(len(self.words[k]) for k in self.tokens(sentences)) or 1


def group_sentences(
    alignment: WordAlignment, starts: tuple[Sequence[int], Sequence[int]]
) -> list[Group]:
    """Every sentence in exactly one group, in the source's order.

    `starts` holds, for each side, the rising indices of the tokens that start a sentence.
    """
    assert alignment.words is not None
    sides = tuple(map(_Side, alignment.words, starts))
    edges = _edges(alignment, sides)
    usual = _usual_share(edges, sides)
    strong = [
        edge
        for edge, linked in sorted(edges.items(), key=lambda item: -sum(item[1]))
        if min(linked) >= _ENOUGH_WORDS
        or any(linked[k] >= _ENOUGH_SHARE * usual * sides[k].sizes[edge[k]] for k in (0, 1))
    ]
    for edge in strong * 2:  # later edges can fill the gap for which one was refused
        _join(sides, edge)
    _fill_gaps(sides, edges, usual)
    _attach_by_length(sides, usual)
    return _scored(list(_in_order(sides)), sides, alignment)


def _edges(alignment: WordAlignment, sides: Sequence[_Side]) -> dict[tuple[int, int], list[float]]:
    """For two sentences, how many words of each link to the other, by their best scores."""
    best: dict[tuple[int, int, int, int], float] = {}
    for i, j, score in alignment.triples:
        s, t = sides[0].sentence_of.get(i), sides[1].sentence_of.get(j)
        if s is not None and t is not None:
            for key in (s, t, 0, i), (s, t, 1, j):
                best[key] = max(score, best.get(key, 0.0))
    edges: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0.0, 0.0])
    for (s, t, side, _), score in best.items():
        edges[s, t][side] += score
    return dict(edges)


def _usual_share(edges: dict[tuple[int, int], list[float]], sides: Sequence[_Side]) -> float:
    """The linked share of a typical sentence, which is lower in a less familiar language."""
    shares: dict[tuple[int, int], float] = defaultdict(float)
    for edge, linked in edges.items():
        for side, sentence in enumerate(edge):
            shares[side, sentence] += linked[side] / sides[side].sizes[sentence]
    return min(median(shares.values() or [1.0]), 1.0) or 1.0


def _join(sides: Sequence[_Side], edge: tuple[int, int]) -> None:
    """Put two sentences in one group, unless that would take in much that lies between them."""
    parts = {(range(edge[0], edge[0] + 1), range(edge[1], edge[1] + 1))}
    wanted = None
    while True:
        runs = [
            range(min(x[k].start for x in parts), max(x[k].stop for x in parts)) for k in (0, 1)
        ]
        if wanted is not None and sum(map(len, runs)) > wanted + _MOST_ENCLOSED:
            return
        held = {side.owners[k] for side, run in zip(sides, runs, strict=True) for k in run}
        if not (more := {group for group in held if group} - parts):
            break
        parts |= more
        wanted = wanted or sum(len({n for x in parts for n in x[k]}) for k in (0, 1))
    for side, run in zip(sides, runs, strict=True):
        side.owners[run.start : run.stop] = [(runs[0], runs[1])] * len(run)


def _fill_gaps(
    sides: Sequence[_Side], edges: dict[tuple[int, int], list[float]], usual: float
) -> None:
    """Order pairs what the links left open: sentences that are short, or weakly linked."""
    source, target = sides
    groups = [group for group in dict.fromkeys(source.owners) if group]
    corners = [(0, 0, 1), (len(source.sizes) - 1, len(target.sizes) - 1, -1)]
    corners += [(rows.stop, columns.stop, 1) for rows, columns in groups]
    corners += [(rows.start - 1, columns.start - 1, -1) for rows, columns in groups]
    for s, t, step in corners:
        while 0 <= s < len(source.sizes) and 0 <= t < len(target.sizes):
            sizes = source.sizes[s], target.sizes[t]
            share = sum(edges.get((s, t), ())) / sum(sizes) / usual
            plausible = max(sizes) * usual <= _TOO_FEW_TO_TELL or share >= _WEAK_SHARE
            if source.owners[s] or target.owners[t] or not plausible:
                break
            _join(sides, (s, t))
            s, t = s + step, t + step


def _attach_by_length(sides: Sequence[_Side], usual: float) -> None:
    """A sentence too short to be sure of a link joins a neighbour whose side lacks its length."""
    groups = [group for group in dict.fromkeys(sides[0].owners) if group]
    if not groups:
        return
    ratio = median(sides[1].length(columns) / sides[0].length(rows) for rows, columns in groups)
    for k, side in enumerate(sides):
        for sentence, size in enumerate(side.sizes):
            if side.owners[sentence] or size * usual > _TOO_FEW_TO_ATTACH:
                continue
            options = []
            for group in filter(None, side.owners[max(sentence - 1, 0) : sentence + 2]):
                wanted = sides[1 - k].length(group[1 - k]) * (ratio if k else 1 / ratio)
                now = side.length(group[k])
                then = now + side.length(range(sentence, sentence + 1))
                gain = abs(log(now / wanted)) - abs(log(then / wanted))
                options.append((gain, group[1 - k].start))
            gain, partner = max(options, default=(0.0, 0))
            if gain >= _BETTER_FIT:
                _join(sides, (partner, sentence) if k else (sentence, partner))


def _in_order(sides: Sequence[_Side]) -> Iterator[Runs]:
    """A target sentence with no counterpart comes after the group of the one before it."""
    source, target = sides

    def unmatched_from(t: int) -> Iterator[Runs]:
        while t < len(target.owners) and not target.owners[t]:
            yield range(0), range(t, t + 1)
            t += 1

    yield from unmatched_from(0)
    for s, group in enumerate(source.owners):
        if group is None:
            yield range(s, s + 1), range(0)
        elif s == group[0].start:
            yield group
            yield from unmatched_from(group[1].stop)


def _scored(groups: list[Runs], sides: Sequence[_Side], alignment: WordAlignment) -> list[Group]:
    """A group's score is that of its own links, as `WordAlignment.score` defines it."""
    tokens = [(sides[0].tokens(rows), sides[1].tokens(columns)) for rows, columns in groups]
    columns_of = {i: columns for rows, columns in tokens for i in rows}
    best = [[0.0] * len(side.words) for side in sides]
    for i, j, score in alignment.triples:
        if j in columns_of[i]:
            best[0][i], best[1][j] = max(best[0][i], score), max(best[1][j], score)
    scored = []
    for sentences, runs in zip(groups, tokens, strict=True):
        scores = [best[k][n] for k in (0, 1) for n in runs[k] if not sides[k].words[n].isspace()]
        scored.append(Group(sentences, runs, sum(scores) / max(len(scores), 1)))
    return scored
