"""One text of a pair, with its links to the other."""

from collections.abc import Iterable

from ...tokenization.text import TokenizedText


class LinkedText(TokenizedText):
    """`links` has, for each token, the other text's tokens that it is linked to, with scores."""

    def __init__(self, text: TokenizedText, links: Iterable[tuple[int, int, float]]) -> None:
        super().__init__(text.text, text.offsets, text.lang)
        self.links: list[dict[int, float]] = [{} for _ in text.offsets]
        for own, other, score in links:
            self.links[own][other] = score

    def linked(self, start: int, end: int) -> set[int]:
        """The other text's tokens that these characters are linked to."""
        return {other for own in self.run(start, end) for other in self.links[own]}
