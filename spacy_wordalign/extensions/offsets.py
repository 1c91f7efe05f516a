"""Links tied to character offsets, so that they follow merged and split tokens."""

import struct
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from ..links import WordAlignment

# Each token's start and length in characters, packed so that comparing two of them is quick.
Offsets = bytes
_DTYPE = "<u4"
_TOKEN = struct.Struct("<II")


class _View:
    """An alignment over one tokenisation of the two sides."""

    def __init__(self, alignment: WordAlignment, offsets: tuple[Offsets, Offsets]) -> None:
        self.alignment, self.offsets = alignment, offsets

    @cached_property
    def linked(self) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
        """For each side, the other side's indices that each token is linked to."""
        sides: tuple[dict[int, list[int]], dict[int, list[int]]] = ({}, {})
        for i, j, _ in self.alignment.triples:
            sides[0].setdefault(i, []).append(j)
            sides[1].setdefault(j, []).append(i)
        return sides

    def holds(self, side: int, doc: Doc, indices: Iterable[int]) -> bool:
        """Whether these tokens still lie where they lay."""
        offsets = self.offsets[side]
        return all(
            i < len(doc)
            and offsets[_TOKEN.size * i : _TOKEN.size * (i + 1)]
            == _TOKEN.pack(doc[i].idx, len(doc[i]))
            for i in indices
        )


class OffsetLinks:
    """An alignment, and where the two sides' tokens lay when it was set."""

    def __init__(self, alignment: WordAlignment, offsets: tuple[Offsets, Offsets]) -> None:
        self._alignment = alignment
        self._offsets = offsets
        self._latest = None if alignment.words is None else _View(alignment, offsets)

    @classmethod
    def attach(cls, alignment: WordAlignment, source: Doc, target: Doc) -> "OffsetLinks":
        alignment = alignment.with_words(_words(source), _words(target))
        return cls(alignment, (_offsets(source), _offsets(target)))

    def over(self, source: Doc, target: Doc) -> WordAlignment:
        """The links over the Docs' present tokens.

        A merged token has the links of all its parts and the best of their scores. Each part of a
        split one has all its links, and its score.
        """
        return self._view(source, target).alignment

    def linked(self, docs: tuple[Doc, Doc], side: int, tokens: range) -> list[int]:
        """The indices on the other side that some tokens of one side are linked to.

        Its time does not depend on the Docs' lengths: if these tokens and the linked ones have not
        moved, retokenising elsewhere has not changed the answer.
        """
        view, other = self._latest, 1 - side
        if view is not None and view.holds(side, docs[side], tokens):
            found = [k for i in tokens for k in view.linked[side].get(i, ())]
            if view.holds(other, docs[other], found):
                return found
        linked = self._view(*docs).linked[side]
        return [k for i in tokens for k in linked.get(i, ())]

    def _view(self, source: Doc, target: Doc) -> _View:
        offsets = (_offsets(source), _offsets(target))
        latest = self._latest
        if latest is None or latest.offsets != offsets:
            alignment = self._alignment
            if offsets != self._offsets:
                overlaps = list(map(_overlaps, self._offsets, offsets))
                scores = alignment.word_scores
                lengths = len(source), len(target)
                moved = scores and list(map(_moved_scores, scores, overlaps, lengths))
                alignment = remap(alignment, *overlaps, word_scores=moved)
            alignment = alignment.with_words(_words(source), _words(target))
            latest = self._latest = _View(alignment, offsets)
        return latest

    def to_dict(self) -> dict[str, Any]:
        alignment = self._alignment
        return {
            "links": [tuple(link) for link in alignment if link[:2] not in alignment.possible],
            "possible": [tuple(link) for link in alignment if link[:2] in alignment.possible],
            "score": alignment.score,
            "word_scores": alignment.word_scores,
            "source_offsets": self._offsets[0],
            "target_offsets": self._offsets[1],
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "OffsetLinks":
        alignment = WordAlignment(
            data["links"],
            possible=data["possible"],
            score=data["score"],
            word_scores=data.get("word_scores"),
        )
        return cls(alignment, (data["source_offsets"], data["target_offsets"]))


def remap(
    alignment: WordAlignment,
    sources: Sequence[Sequence[int]],
    targets: Sequence[Sequence[int]],
    *,
    word_scores: Sequence[Sequence[float]] | None = None,
) -> WordAlignment:
    """Carry links to another tokenisation, given the new indices of each old token."""
    sure: list[tuple[int, int, float]] = []
    possible: list[tuple[int, int, float]] = []
    for i, j, score in alignment:
        links = possible if (i, j) in alignment.possible else sure
        links.extend((new_i, new_j, score) for new_i in sources[i] for new_j in targets[j])
    return WordAlignment(sure, possible=possible, score=alignment.score, word_scores=word_scores)


def _moved_scores(scores: Sequence[float], overlaps: Sequence[range], length: int) -> list[float]:
    moved = [0.0] * length
    for score, indices in zip(scores, overlaps, strict=True):
        for index in indices:
            moved[index] = max(moved[index], score)
    return moved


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
