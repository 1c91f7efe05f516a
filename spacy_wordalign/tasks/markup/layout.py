"""Giving each element a range of the target: inside its parent's, and apart from its siblings'."""

from collections.abc import Container
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ...links import WordAlignment
from ...tokenization.text import TokenizedText
from ..projection.placement import LinkIndex, Placement, Weights, copies
from . import edges
from .codes import is_variable
from .element import Element
from .gaps import GapFinder

_WEIGHTS = Weights(further=0.8, doubt=0.6, shared=0.2, foreign=0.6, unlinked=0.25, reach=8)
# The scores of placements that no link supports.
_ONLY_COPY, _GUESS = 0.75, 0.25


class Place(NamedTuple):
    """Characters of the target, and the confidence in them."""

    start: int
    end: int
    score: float


class Layout:
    def __init__(self, source: TokenizedText, target: TokenizedText, links: WordAlignment) -> None:
        self.source, self.target = source, target
        self.index = LinkIndex(links)

    def arrange(self, root: Element) -> dict[Element, Place]:
        places = {root: Place(0, len(self.target.text), 1.0)}
        for parent in root.walk():
            if parent.children:
                places.update(self._children(parent, places[parent]))
        return places

    def _children(self, parent: Element, outer: Place) -> dict[Element, Place]:
        whole, room = self._words(parent), self.target.run(outer.start, outer.end)
        gaps = GapFinder(self.source, self.target, self.index, whole, room)
        filled = [child for child in parent.children if self._words(child)]
        if not room:
            runs = {}
        elif len(filled) == 1 and self._words(filled[0]) == whole:
            runs = {filled[0]: Placement(room, outer.score)}
        else:
            runs = self._runs(filled, gaps)
            if runs and sum(len(self._words(child)) for child in filled) == len(whole):
                runs = self._tiled(runs, room)
        places = {child: self._characters(child, run) for child, run in runs.items()}
        for child in runs:
            if (child.start, child.end) == (parent.start, parent.end):
                places[child] = outer  # with the white space at both ends
        inner = {cut for run in runs.values() for cut in run.words[1:]}
        cuts = [cut for cut in range(room.start, room.stop + 1) if cut not in inner]
        last = outer.start
        for child in parent.children:
            if child in places:
                continue
            i = self._words(child).start
            if not room:
                position, score = outer.start, outer.score * (i == whole.start)
            elif (
                i == whole.start
            ):  # white space that is outside the tag, such as a newline, stays so
                position = min(
                    outer.start + child.start - parent.start, self.target.starts[room[0]]
                )
                score = outer.score
            elif i == whole.stop:
                position = max(outer.end - parent.end + child.start, self.target.ends[room[-1]])
                score = outer.score
            else:
                cut, score = gaps.best(i, cuts, variable=is_variable(child))
                position = self._offset(child, cut, room)
            if self._words(child):  # its words were left out
                score = 0.0
            elif not is_variable(child):  # other empty tags keep their order: they may be pairs
                score = score if position >= last else min(score, _GUESS)
                position = last = max(last, position)
            places[child] = Place(position, position, score)
        return places

    def _runs(self, children: list[Element], gaps: GapFinder) -> dict[Element, Placement]:
        """Children choose their words, the best supported first."""
        wishes = {child: self._place(child, gaps.room, ()) for child in children}
        scores = {child: wish.score if wish else -1.0 for child, wish in wishes.items()}
        runs = {}
        taken: set[int] = set()
        for child in sorted(children, key=scores.__getitem__, reverse=True):
            wish = wishes[child]
            if wish and not taken.isdisjoint(wish.words):
                wish = self._place(child, gaps.room, taken)
            if run := wish or self._guess(self._words(child), gaps, taken):
                runs[child] = run
                taken.update(run.words)
        return runs

    def _place(self, element: Element, room: range, taken: Container[int]) -> Placement | None:
        span = self._words(element)
        place = self.index.place(
            span,
            room,
            taken=taken,
            weights=_WEIGHTS,
            opening=partial(edges.opening, self.source, span[0], self.target),
            closing=partial(edges.closing, self.source, span[-1], self.target),
        )
        if place is None:
            return None
        start, stop = place.words.start - len(span) + 1, place.words.stop + len(span) - 1
        around = range(max(start, room.start), min(stop, room.stop))
        return self.index.prefer_copy(span, place, self._copies(span, around, taken))

    def _copies(self, span: range, within: range, taken: Container[int]) -> list[range]:
        name = self.source.words[span.start : span.stop]
        return list(copies(name, self.target.words, within, taken))

    def _guess(self, span: range, gaps: GapFinder, taken: set[int]) -> Placement | None:
        """For words with no link: a copy of them, or the words between their neighbours' links."""
        near = gaps.near(span.start)
        if found := self._copies(span, near, taken):
            cut = gaps.best(span.start, range(near.start, near.stop + 1)).cut
            nearest = min(found, key=lambda run: max(run.start - cut, cut - run.stop))
            return Placement(nearest, _ONLY_COPY if len(found) == 1 else _GUESS)
        before, after = self.index.by_source[span.start - 1], self.index.by_source[span.stop]
        first, last = span.start == gaps.whole.start, span.stop == gaps.whole.stop
        start = gaps.room.start if first else max(before, default=len(self.target.words)) + 1
        stop = gaps.room.stop if last else min(after, default=0)
        if not near.start <= start < stop <= near.stop:
            return None
        between = range(start, stop)
        if any(j in taken or self.index.by_target[j] for j in between):
            return None
        words = [j for j in between if any(map(str.isalnum, self.target.words[j]))]
        return Placement(range(words[0], words[-1] + 1), _GUESS) if words else None

    def _tiled(self, runs: dict[Element, Placement], room: range) -> dict[Element, Placement]:
        """Where the parent has no text of its own, as in a list, leave it none in the target."""
        children = sorted(runs, key=lambda child: runs[child].words.start)
        bounds = [room.start]
        for before, after in pairwise(children):
            gap = range(runs[before].words.stop, runs[after].words.start + 1)
            bounds.append(max(gap, key=partial(self._seam, before, after)))
        bounds.append(room.stop)
        return {
            child: Placement(range(start, stop), runs[child].score)
            for child, (start, stop) in zip(children, pairwise(bounds), strict=True)
        }

    def _seam(self, before: Element, after: Element, cut: int) -> float:
        return edges.closing(
            self.source, self._words(before)[-1], self.target, cut - 1
        ) + edges.opening(self.source, self._words(after)[0], self.target, cut)

    def _characters(self, element: Element, run: Placement) -> Place:
        return Place(self.target.starts[run.words[0]], self.target.ends[run.words[-1]], run.score)

    def _offset(self, element: Element, cut: int, room: range) -> int:
        """A tag that follows a space in the source follows a space in the target too."""
        if cut == room.start:
            return self.target.starts[cut]
        end = self.target.ends[cut - 1]
        if cut == room.stop or not self.source.text[element.start - 1].isspace():
            return end
        between_spaces = self.source.text[element.start].isspace()
        return min(end + 1, self.target.starts[cut]) if between_spaces else self.target.starts[cut]

    def _words(self, element: Element) -> range:
        return self.source.run(element.start, element.end)
