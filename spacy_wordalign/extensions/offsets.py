"""Links tied to character offsets, so that they follow merged and split tokens."""

from collections.abc import Sequence
from typing import Any

import numpy
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from ..links import WordAlignment

# Each token's start and length in characters, packed so that comparing two of them is quick.
Offsets = bytes
_DTYPE = "<u4"


class OffsetLinks:
    """An alignment, and where the two sides' tokens lay when it was set."""

    def __init__(self, alignment: WordAlignment, offsets: tuple[Offsets, Offsets]) -> None:
        self._alignment = alignment
        self._offsets = offsets
        self._latest = None if alignment.words is None else (offsets, alignment)

    @classmethod
    def attach(cls, alignment: WordAlignment, source: Doc, target: Doc) -> "OffsetLinks":
        alignment = alignment.with_words(_words(source), _words(target))
        return cls(alignment, (_offsets(source), _offsets(target)))

    def over(self, source: Doc, target: Doc) -> WordAlignment:
        """The links over the Docs' present tokens.

        A merged token has the links of all its parts, and each part of a split one has them all.
        """
        offsets = (_offsets(source), _offsets(target))
        latest = self._latest
        if latest is None or latest[0] != offsets:
            alignment = self._alignment
            if offsets != self._offsets:
                alignment = remap(alignment, *map(_overlaps, self._offsets, offsets))
            latest = self._latest = (offsets, alignment.with_words(_words(source), _words(target)))
        return latest[1]

    def to_dict(self) -> dict[str, Any]:
        alignment = self._alignment
        return {
            "links": [tuple(link) for link in alignment if link[:2] not in alignment.possible],
            "possible": [tuple(link) for link in alignment if link[:2] in alignment.possible],
            "score": alignment.score,
            "source_offsets": self._offsets[0],
            "target_offsets": self._offsets[1],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "OffsetLinks":
        alignment = WordAlignment(data["links"], possible=data["possible"], score=data["score"])
        return cls(alignment, (data["source_offsets"], data["target_offsets"]))


def remap(
    alignment: WordAlignment, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
) -> WordAlignment:
    """Carry links to another tokenisation, given the new indices of each old token."""
    sure: list[tuple[int, int, float]] = []
    possible: list[tuple[int, int, float]] = []
    for i, j, score in alignment:
        links = possible if (i, j) in alignment.possible else sure
        links.extend((new_i, new_j, score) for new_i in sources[i] for new_j in targets[j])
    return WordAlignment(sure, possible=possible, score=alignment.score)


def _words(doc: Doc) -> list[str]:
    return [token.text for token in doc]


def _offsets(doc: Doc) -> Offsets:
    return doc.to_array([IDX, LENGTH]).astype(_DTYPE).tobytes()


def _overlaps(old: Offsets, new: Offsets) -> list[range]:
    """For each old token, the new tokens that share a character with it."""
    (old_starts, old_lengths), (starts, lengths) = (
        numpy.frombuffer(offsets, _DTYPE).reshape(-1, 2).T for offsets in (old, new)
    )
    first = numpy.searchsorted(starts + lengths, old_starts, side="right")
    last = numpy.searchsorted(starts, old_starts + old_lengths, side="left")
    return [range(*ends) for ends in numpy.column_stack([first, last]).tolist()]
