"""One text of a pair, as the checks see it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Offsets = tuple[int, int]


class Fault(NamedTuple):
    """A finding, with characters in the place of Spans. Either side may be None."""

    kind: str
    source: Offsets | None
    target: Offsets | None
    score: float
    message: str


class Side:
    """A text, its tokens' character offsets, and each token's links to the other text."""

    def __init__(
        self,
        text: str,
        offsets: Sequence[Offsets],
        lang: str | None,
        links: Iterable[tuple[int, int, float]],
    ) -> None:
        self.text, self.offsets, self.lang = text, offsets, lang
        self.words = [text[start:end] for start, end in offsets]
        self.links: list[dict[int, float]] = [{} for _ in offsets]
        for own, other, score in links:
            self.links[own][other] = score

    def tokens(self, start: int, end: int) -> range:
        """The tokens that overlap some characters."""
        first = bisect_right(self.offsets, start, key=lambda token: token[1])
        return range(first, bisect_left(self.offsets, end, key=lambda token: token[0]))

    def linked(self, start: int, end: int) -> set[int]:
        """The other text's tokens that these characters are linked to."""
        return {other for own in self.tokens(start, end) for other in self.links[own]}
