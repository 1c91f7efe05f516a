"""A span's boundaries in scripts without spaces, such as Chinese, Japanese and Thai.

A word breaker cuts a name or a term there into several tokens, and only some of them get a link.
So the runs around the linked tokens are ranked by a linear model, which also sees their length
and their neighbours. `benchmarks.tasks.fit_boundaries` fits its weights.
"""

from collections import defaultdict
from collections.abc import Container
from itertools import product
from typing import NamedTuple

import numpy
import regex

from ...tokenization.scripts import KANA, KATAKANA, SOUTHEAST_ASIAN
from ...tokenization.text import TokenizedText
from .placement import LinkIndex, Weights

_ONE_SCRIPT = regex.compile(
    rf"\p{{Han}}{{2}}|\p{{Hiragana}}{{2}}|[{KATAKANA}]{{2}}|[{SOUTHEAST_ASIAN}]{{2}}"
)
_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(f"[{KANA}]")
_LETTER = regex.compile(r"[\p{L}\p{N}]")
_LETTER_OR_MARK = regex.compile(r"[\p{L}\p{N}\p{M}]")
_ONE_LETTER = regex.compile(rf"[{SOUTHEAST_ASIAN}]\p{{M}}*")
_OPENING = regex.compile(r"[\p{Ps}\p{Pi}]")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}]")

_REACH = 7  # tokens by which an edge may move
_TYPICAL_SCORE = 0.75
_EVERY_LINK = Weights(further=0.8, doubt=0.3, shared=0.2, foreign=0.5, unlinked=0.05, reach=0)


class Features(NamedTuple):
    # Summed over the run's tokens.
    best_link: float = 0  # the scores of the source words whose best link it is
    own: float = 0  # linked to the span only
    own_score: float = 0
    shared: float = 0  # linked outside the span as well
    foreign: float = 0  # the score of its link, which is outside the span
    unlinked: float = 0
    unlinked_too: float = 0  # unlinked, times the share of the span's words that are
    # Summed over the run's two edges.
    punctuation: float = 0  # where the source has a word
    unlinked_edge: float = 0
    unlinked_han: float = 0  # or kana: these are words of their own, and mostly particles
    unlinked_sure: float = 0  # times how well the span's words are linked
    takes_unit: float = 0  # the unlinked token is a Han character after a number
    mid_text: float = 0  # with no space, punctuation or change of script there
    mid_name: float = 0  # likewise, next to an unlinked token, and the source is capitalised
    leaves_letter: float = 0  # likewise, next to a lone letter
    takes_letter: float = 0  # likewise, and the first token is a lone letter
    anchored: float = 0  # the next token is linked to the source's next word
    leaves_unit: float = 0  # between a number and a Han character such as 年 or 个
    # Of the whole run.
    short: float = 0  # the log of the ratio of the lengths
    long: float = 0
    short_name: float = 0
    more_spaces: float = 0
    unbalanced: float = 0  # opens or closes a bracket that the source does not
    enclosed: float = 0  # lies in brackets, and the source does not
    copy: float = 0


WEIGHTS = Features(
    best_link=0.6,
    own=2.5,
    own_score=1.5,
    shared=2.0,
    foreign=-3.4,
    unlinked=-0.1,
    unlinked_too=0.4,
    punctuation=-2.5,
    unlinked_edge=-1.3,
    unlinked_han=0.1,
    unlinked_sure=-1.6,
    takes_unit=3.6,
    mid_text=-1.5,
    mid_name=-0.4,
    leaves_letter=-0.4,
    takes_letter=-1.4,
    anchored=1.1,
    leaves_unit=-2.0,
    short=-2.1,
    long=-2.1,
    short_name=-1.2,
    more_spaces=-0.2,
    unbalanced=-3.1,
    enclosed=-2.9,
    copy=1.6,
)


class Candidates:
    """The runs that begin and end near the tokens linked to `span`, with their features."""

    def __init__(
        self,
        source: TokenizedText,
        target: TokenizedText,
        index: LinkIndex,
        span: range,
        taken: Container[int],
    ) -> None:
        self._source, self._target, self._index, self._span = source, target, index, span
        words = [word for i in span if _LETTER.search(word := source.words[i])]
        self._is_name = bool(words) and words[0][0].isupper() and words[-1][0].isupper()
        self._unlinked_share = sum(not index.by_source[i] for i in span) / len(span)
        self._best_links: defaultdict[int, float] = defaultdict(float)
        for i in span:
            if row := index.by_source[i]:
                self._best_links[max(row, key=row.__getitem__)] += max(row.values())
        everything = range(len(target.words))
        core = index.place(
            span, everything, taken=taken, weights=_EVERY_LINK, opening=_free, closing=_free
        )
        if core is None:
            raise ValueError("The span has no link to a free token.")
        start, stop = first, last = core.words.start, core.words.stop
        while first > max(0, start - _REACH) and first - 1 not in taken:
            first -= 1
        while last < min(len(everything), stop + _REACH) and last not in taken:
            last += 1
        self._window = range(first, last)
        starts = range(first, min(stop, start + _REACH))
        stops = range(max(start + 1, stop - _REACH), last + 1)
        self.runs = [range(a, b) for a, b in product(starts, stops) if a < b]

    def best(self) -> range:
        return self.runs[int(numpy.argmax(self.features() @ numpy.array(WEIGHTS)))]

    def features(self) -> numpy.ndarray:
        """Shape (runs, features)."""
        source, target, span = self._source, self._target, self._span
        starts = {a: self._edge(a, -1) for a in {run[0] for run in self.runs}}
        ends = {b: self._edge(b, 1) for b in {run[-1] for run in self.runs}}
        edges = numpy.array([(starts[run[0]], ends[run[-1]]) for run in self.runs]).sum(axis=1)
        tokens = self._summed([self._token(j) for j in self._window])
        sizes = self._summed([_size(target, j) for j in self._window])
        width, depth, _ = numpy.sum([_size(source, i) for i in span], axis=0)
        ratios = numpy.log((sizes[:, 0] + 2) / (width + 2))
        text, in_brackets = source.text_of(span), _is_enclosed(source, span)
        wholes = [
            Features(
                short=max(0, -ratio),
                long=max(0, ratio),
                short_name=max(0, -ratio) * self._is_name,
                more_spaces=size[2] - bool(target.gap_before(run[0])) > len(span) - 1,
                unbalanced=size[1] != depth,
                enclosed=_is_enclosed(target, run) and not in_brackets,
                copy=target.text_of(run) == text,
            )
            for run, ratio, size in zip(self.runs, ratios.tolist(), sizes.tolist(), strict=True)
        ]
        return tokens + edges + numpy.array(wholes)

    def _summed(self, rows: list[tuple[float, ...]]) -> numpy.ndarray:
        """For each run, the sum of its tokens' rows, given a row for each token of the window."""
        totals = numpy.cumsum([[0.0] * len(rows[0]), *rows], axis=0)
        bounds = numpy.array([(run.start, run.stop) for run in self.runs]) - self._window.start
        return totals[bounds[:, 1]] - totals[bounds[:, 0]]

    def _scores(self, j: int) -> tuple[float, float]:
        """The token's best link into the span, and its best link out of it."""
        row = self._index.by_target[j].items()
        inside = max((score for i, score in row if i in self._span), default=0.0)
        return inside, max((score for i, score in row if i not in self._span), default=0.0)

    def _token(self, j: int) -> Features:
        inside, outside = self._scores(j)
        found = Features(best_link=self._best_links[j])
        if not _LETTER_OR_MARK.search(self._target.words[j]):
            return found
        if inside and outside:
            return found._replace(shared=1)
        if inside:
            return found._replace(own=1, own_score=inside - _TYPICAL_SCORE)
        if outside:
            return Features(foreign=outside)
        return Features(unlinked=1, unlinked_too=self._unlinked_share)

    def _edge(self, j: int, outwards: int) -> Features:
        target, i = self._target, self._span[0 if outwards < 0 else -1]
        word = target.words[j]
        is_word = bool(_LETTER_OR_MARK.search(word))
        unlinked = is_word and not self._index.by_target[j]
        found = Features(
            punctuation=not is_word and bool(_LETTER.search(self._source.words[i])),
            unlinked_edge=unlinked,
            unlinked_han=unlinked and bool(_HAN.match(word) or _KANA.match(word)),
            unlinked_sure=unlinked
            * (sum(self._best_links.values()) / len(self._span) - _TYPICAL_SCORE),
            takes_unit=unlinked and outwards > 0 and _is_unit(target, j),
        )
        beside = j + outwards
        if not 0 <= beside < len(target.words):
            return found
        inside, outside = self._scores(beside)
        joined = bool(_ONE_SCRIPT.match(target.text, target.starts[max(j, beside)] - 1))
        return found._replace(
            mid_text=joined,
            mid_name=joined and self._is_name and not inside and not outside,
            leaves_letter=joined
            and not outside
            and bool(_ONE_LETTER.fullmatch(target.words[beside])),
            takes_letter=joined and outwards < 0 and bool(_ONE_LETTER.fullmatch(word)),
            anchored=i + outwards in self._index.by_target[beside],
            leaves_unit=outwards > 0 and not outside and _is_unit(target, beside),
        )


def _size(side: TokenizedText, k: int) -> tuple[float, ...]:
    """A token's width, the brackets that it opens, and the space before it.

    Widths are about equal in any script: a Han character stands for three letters.
    """
    word = side.words[k]
    letters, han, kana, opening, closing = (
        len(kind.findall(word)) for kind in (_LETTER_OR_MARK, _HAN, _KANA, _OPENING, _CLOSING)
    )
    return letters + 2 * han + 0.6 * kana, opening - closing, bool(side.gap_before(k))


def _is_unit(side: TokenizedText, k: int) -> bool:
    return k > 0 and side.words[k - 1][-1].isnumeric() and bool(_HAN.fullmatch(side.words[k]))


def _is_enclosed(side: TokenizedText, run: range) -> bool:
    if run.start == 0 or run.stop == len(side.words):
        return False
    before, after = side.words[run.start - 1], side.words[run.stop]
    return bool(_OPENING.match(before) and _CLOSING.match(after)) or before == after == '"'


def _free(j: int) -> float:
    return 0.0
