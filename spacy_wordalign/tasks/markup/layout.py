"""Giving each element a range of the target: inside its parent's, and apart from its siblings'."""

from collections.abc import Container, Iterable, Sequence
from functools import partial
from itertools import accumulate, groupby

from ...links import WordAlignment
from ..projection.placement import LinkIndex, Placement, Weights, copies
from . import edges
from .parse import Element
from .words import Words

_WEIGHTS = Weights(further=0.8, doubt=0.6, shared=0.2, foreign=0.6, unlinked=0.25, reach=8)


class Layout:
    def __init__(self, source: Words, target: Words, links: WordAlignment) -> None:
        self.source, self.target = source, target
        self.index = LinkIndex(links)

    def arrange(self, elements: Sequence[Element]) -> dict[Element, tuple[int, int]]:
        """The target characters of each element. Parents come first, and the root before all."""
        places = {elements[0]: (0, len(self.target.text))}
        for parent in elements:
            if parent.children:
                places.update(self._children(parent, *places[parent]))
        return places

    def _children(self, parent: Element, start: int, end: int) -> dict[Element, tuple[int, int]]:
        whole, room = self._words(parent), self.target.between(start, end)
        filled = [child for child in parent.children if self._words(child)]
        runs = self._runs(filled, whole, room) if room else {}
        if runs and sum(len(self._words(child)) for child in filled) == len(whole):
            runs = self._tiled(runs, room)
        places = {
            child: (self.target.starts[run[0]], self.target.ends[run[-1]])
            for child, run in runs.items()
        }
        for child in runs:
            if (child.start, child.end) == (parent.start, parent.end):
                places[child] = (start, end)  # with the white space at both ends
        inner = {cut for run in runs.values() for cut in run[1:]}
        cuts = [cut for cut in range(room.start, room.stop + 1) if cut not in inner]
        last = start
        for child in parent.children:
            if child in places:
                continue
            i = self._words(child).start
            if i == whole.start or not room:
                position = start
            elif i == whole.stop:
                position = end
            else:
                position = self._offset(child, self._cut(i, whole, room, cuts), room)
            last = max(last, position)  # empty tags keep their order, as they may come in pairs
            places[child] = (last, last)
        return places

    def _runs(self, children: list[Element], whole: range, room: range) -> dict[Element, range]:
        """Children choose their words, the best supported first."""
        if len(children) == 1 and self._words(children[0]) == whole:
            return {children[0]: room}
        wishes = {child: self._place(child, room, ()) for child in children}
        scores = {child: wish.score if wish else -1.0 for child, wish in wishes.items()}
        runs = {}
        taken: set[int] = set()
        for child in sorted(children, key=scores.__getitem__, reverse=True):
            wish = wishes[child]
            if wish and not taken.isdisjoint(wish.words):
                wish = self._place(child, room, taken)
            if run := wish.words if wish else self._guess(child, whole, room, taken):
                runs[child] = run
                taken.update(run)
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
        return place and self.index.prefer_copy(span, place, self._copies(span, room, taken))

    def _copies(self, span: range, room: range, taken: Container[int]) -> list[range]:
        name = self.source.words[span.start : span.stop]
        return list(copies(name, self.target.words, room, taken))

    def _guess(self, element: Element, whole: range, room: range, taken: set[int]) -> range | None:
        """For an element with no link: its own text, or else unlinked words near its place."""
        span = self._words(element)
        cut = self._cut(span.start, whole, room, range(room.start, room.stop + 1))

        def is_free(j: int) -> bool:
            word = self.target.words[j]
            return j not in taken and not self.index.by_target[j] and any(map(str.isalnum, word))

        gaps = [list(group) for free, group in groupby(room, is_free) if free]
        return min(
            self._copies(span, room, taken) or [range(gap[0], gap[-1] + 1) for gap in gaps],
            key=lambda run: max(run.start - cut, cut - run.stop),
            default=None,
        )

    def _tiled(self, runs: dict[Element, range], room: range) -> dict[Element, range]:
        """Where the parent has no text of its own, as in a list, leave it none in the target."""
        children = sorted(runs, key=lambda child: runs[child].start)
        bounds = [room.start]
        for before, after in zip(children, children[1:], strict=False):
            gap = range(runs[before].stop, runs[after].start + 1)
            bounds.append(max(gap, key=partial(self._seam, before, after)))
        bounds.append(room.stop)
        return {child: range(bounds[k], bounds[k + 1]) for k, child in enumerate(children)}

    def _seam(self, before: Element, after: Element, cut: int) -> float:
        return edges.closing(
            self.source, self._words(before)[-1], self.target, cut - 1
        ) + edges.opening(self.source, self._words(after)[0], self.target, cut)

    def _cut(self, i: int, whole: range, room: range, cuts: Iterable[int]) -> int:
        """The target gap that matches the gap before source word `i`: few links cross the two."""
        rows = [self.index.by_target[j] for j in room]
        lean = (sum(s if k >= i else -s for k, s in row.items() if k in whole) for row in rows)
        crossing = list(accumulate(lean, initial=0.0))
        expected = room.start + len(room) * (i - whole.start) / len(whole)

        def cost(cut: int) -> tuple[float, float]:
            beside = self.index.by_source[i - 1].get(cut - 1, 0) + self.index.by_source[i].get(
                cut, 0
            )
            splits = self.target.touches(cut) and not self.source.touches(i)
            return crossing[cut - room.start] - beside / 2 + splits / 2, abs(cut - expected)

        return min(cuts, key=cost)

    def _offset(self, element: Element, cut: int, room: range) -> int:
        """A tag that follows a space in the source follows the space in the target too."""
        spaced = self.source.text[element.start - 1].isspace()
        if cut == room.start or (spaced and cut < room.stop):
            return self.target.starts[cut]
        return self.target.ends[cut - 1]

    def _words(self, element: Element) -> range:
        return self.source.between(element.start, element.end)
