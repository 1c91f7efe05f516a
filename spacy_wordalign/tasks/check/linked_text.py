"""One text of a pair, with its links to the other."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import regex

from ...tokenization.text import Offsets, TokenizedText

_LETTER = regex.compile(r"[\p{L}\p{N}]")
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hangul}]")


class LinkedText(TokenizedText):
    """A text whose tokens know their counterparts.

    links: for each token, the other text's tokens that it is linked to, with scores.
    scores: for each token, the probability that it has a counterpart.
    prose: the text with a line feed for each character of a placeholder, a tag or an address.
    """

    def __init__(
        self,
        text: TokenizedText,
        links: Iterable[tuple[int, int, float]],
        scores: Sequence[float],
        codes: Iterable[Offsets],
    ) -> None:
        super().__init__(text.text, text.offsets, text.lang)
        self.links: list[dict[int, float]] = [{} for _ in text.offsets]
        for own, other, score in links:
            self.links[own][other] = score
        self.scores = [*scores, *[0.0] * (len(text) - len(scores))]
        characters = list(text.text)
        for start, end in codes:
            characters[start:end] = "\n" * len(characters[start:end])
        self.prose = "".join(characters)

    @cached_property
    def plain_words(self) -> list[str]:
        """Each token in lower case, less what it has of a code."""
        return [self.prose[start:end].strip().lower() for start, end in self.offsets]

    @cached_property
    def lengths(self) -> list[float]:
        """Each token's letters and digits outside codes. A syllable's sign counts as more."""
        words = self.plain_words
        return [len(_LETTER.findall(x)) + 1.5 * len(_SYLLABLE.findall(x)) for x in words]

    def score(self, start: int, end: int) -> float:
        """The best score of the tokens at these characters, or 1 if there are none."""
        return max((self.scores[k] for k in self.run(start, end)), default=1.0)

    def linked(self, start: int, end: int) -> set[int]:
        """The other text's tokens that these characters are linked to."""
        return {other for own in self.run(start, end) for other in self.links[own]}
