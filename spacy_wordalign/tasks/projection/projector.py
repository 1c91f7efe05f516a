"""Where a source's spans and tokens lie in its target. This needs no Doc."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal

from ...links import WordAlignment
from ...tokenization.scripts import UNSPACED
from ...tokenization.text import Offsets, TokenizedText
from .edges import narrow
from .placement import LinkIndex, Placement, Weights
from .unspaced import Candidates

Reason = Literal["unaligned", "overlap"]

_WEIGHTS = Weights(further=0.8, doubt=0.85, shared=0.2, foreign=0.5, unlinked=0.1, reach=1)
# How far from its neighbours' links the copy of an unlinked span is looked for, in tokens.
_COPY_REACH = 100
USUAL_THRESHOLD = 0.5
_WEAKEST_GUESS = 0.25
_STOPS = frozenset(".,;:!?。，、；：！？")


class Projector:
    """An aligned pair. The work for a span does not grow with the length of the texts.

    Links below `threshold` are ignored.
    """

    def __init__(
        self,
        source: TokenizedText,
        target: TokenizedText,
        links: WordAlignment,
        threshold: float = 0.0,
    ) -> None:
        self.source, self.target, self._word_scores = source, target, links.word_scores
        self.index = LinkIndex(link for link in links if link.score >= threshold)

    def runs(self, spans: Sequence[range], *, allow_overlap: bool) -> list[Placement | Reason]:
        """The target tokens of each span, or why it has none.

        Unless overlap is allowed, the best supported span keeps a token that spans which are
        apart in the source dispute, and the others choose again.
        """
        wishes = [self._run(span, ()) for span in spans]
        found: list[Placement | Reason] = [wish or "unaligned" for wish in wishes]
        if allow_overlap:
            return found
        owners: dict[int, list[range]] = {}
        for _, k, wish in sorted((-wish.score, k, wish) for k, wish in enumerate(wishes) if wish):
            taken = _Rivals(owners, spans[k])
            place = self._run(spans[k], taken) if any(j in taken for j in wish.words) else wish
            found[k] = place or "overlap"
            for j in place.words if place else ():
                owners.setdefault(j, []).append(spans[k])
        return found

    def offsets(self, start: int, end: int) -> Offsets | None:
        """The target characters for `source.text[start:end]`, less the whitespace around it."""
        start, end = self.source.trimmed(start, end)
        span = self.source.run(start, end)
        if len(span) > 1 and self.source.words[span[-1]] in _STOPS:
            # The words before a full stop may not be the last of the translated sentence.
            mark, span = span[-1], span[:-1]
            if place := self._run(span, ()):
                first, last = self.narrow((start, self.source.ends[span[-1]]), place.words)
                for j in (place.words[-1], place.words.stop):
                    last = self.target.ends[j] if j in self.index.by_source[mark] else last
                return first, last
        place = self._run(span, ())
        return place and self.narrow((start, end), place.words)

    def narrow(self, offsets: Offsets, run: range) -> Offsets:
        """The characters of the target tokens `run` that stand for the source's `offsets`."""
        return narrow(self.source, self.target, self.index, offsets, run)

    def token_sources(self, *, one_to_one: bool) -> list[int | None]:
        """For each target token, its best linked source token."""
        words, rows = self.target.words, self.index.by_target
        if not one_to_one:
            return [max(rows[j], key=rows[j].__getitem__, default=None) for j in range(len(words))]
        # Of two equal links, the longer word is the likelier head: "chats", not "les".
        ranked = sorted((-s, -len(words[j]), i, j) for j in rows for i, s in rows[j].items())
        sources: list[int | None] = [None] * len(words)
        used = set()
        for *_, i, j in ranked:
            if sources[j] is None and i not in used:
                sources[j] = i
                used.add(i)
        return sources

    def _run(self, span: range, taken: Container[int]) -> Placement | None:
        if not span:
            return None
        source, target = self.source.words, self.target.words
        place = self.index.place(
            span,
            range(len(target)),
            taken=taken,
            weights=_WEIGHTS,
            opening=lambda j: _opening(source[span[0]], target[j]),
            closing=lambda j: _edge(source[span[-1]], target[j]),
        )
        if place is None:
            return self._unlinked_copy(span, taken) or self._guess(span, taken)
        start, stop = place.words.start, place.words.stop
        if any(map(UNSPACED.search, target[max(0, start - 1) : stop + 1])):
            run = Candidates(self.source, self.target, self.index, span, taken).best()
            return Placement(run, self.index.agreement(span, run))
        reach = len(self.source.text_of(span))
        return self.index.prefer_copy(
            span, place, self._copies(span, start - reach, stop + reach, taken)
        )

    def _unlinked_copy(self, span: range, taken: Container[int]) -> Placement | None:
        expected = self._expected_places[span.start]
        copies = self._copies(
            span, expected - _COPY_REACH, expected + _COPY_REACH + len(span), taken
        )
        free = (run for run in copies if not any(self.index.by_target[j] for j in run))
        nearest = min(free, key=lambda run: abs(run.start - expected), default=None)
        return None if nearest is None else Placement(nearest, 0.0)

    def _guess(self, span: range, taken: Container[int]) -> Placement | None:
        found = [x for i in span if (x := self._near_links.get(i)) and x.words[0] not in taken]
        return max(found, key=lambda place: place.score, default=None)

    @cached_property
    def _near_links(self) -> dict[int, Placement]:
        """The unlinked words that are each other's best candidate, and so have the same score."""
        if self._word_scores is None:
            return {}
        source, target = (
            [(k, x) for k, x in enumerate(scores) if x >= _WEAKEST_GUESS and not rows[k]]
            for scores, rows in zip(
                self._word_scores, (self.index.by_source, self.index.by_target), strict=True
            )
        )
        if any(score > USUAL_THRESHOLD for _, score in source):  # only sure links were asked for
            return {}
        counts = Counter(score for _, score in target)
        places = {x: Placement(range(j, j + 1), x) for j, x in target if counts[x] == 1}
        return {i: places[score] for i, score in source if score in places}

    def _copies(self, span: range, start: int, stop: int, taken: Container[int]) -> Iterator[range]:
        found = _spelling(
            self.target.words,
            self.source.words[span.start : span.stop],
            range(max(0, start), max(0, stop)),
        )
        return (run for run in found if not any(j in taken for j in run))

    @cached_property
    def _expected_places(self) -> list[int]:
        """For each source token, about where the last link before it says that it lies."""
        step = len(self.target.words) / len(self.source.words)
        places, place = [], 0.0
        for i in range(len(self.source.words)):
            row = self.index.by_source[i]
            place = max(row, key=row.__getitem__) if row else place
            places.append(round(place))
            place += step
        return places


class _Rivals:
    """The target words held by spans that do not overlap `span` in the source."""

    def __init__(self, owners: dict[int, list[range]], span: range) -> None:
        self.owners, self.span = owners, span

    def __contains__(self, j: Any) -> bool:
        return any(
            other.stop <= self.span.start or self.span.stop <= other.start
            for other in self.owners.get(j, ())
        )


def _spelling(tokens: Sequence[str], words: Sequence[str], within: range) -> Iterator[range]:
    """The runs of `tokens` that spell `words`, however those are cut."""
    wanted, part = "".join(words), tokens[within.start : within.stop]
    cuts = {at: k for k, at in enumerate(accumulate(map(len, part), initial=0), within.start)}
    text = "".join(part)
    at = text.find(wanted)
    while at >= 0:
        if at in cuts and at + len(wanted) in cuts:
            yield range(cuts[at], cuts[at + len(wanted)])
        at = text.find(wanted, at + 1)


def _opening(source: str, target: str) -> float:
    """A name starts with a lower-case word only for a best link, and not for an added article."""
    return _edge(source, target) - 0.2 * (source[:1].isupper() and target[:1].islower())


def _edge(source: str, target: str) -> float:
    """A span that ends in a word on one side should not end in punctuation on the other."""
    return -2.0 if any(map(str.isalnum, source)) and not any(map(str.isalnum, target)) else 0.0
