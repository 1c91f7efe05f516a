"""Running every check on one pair."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...links import WordAlignment
from ..aligned import target_and_links
from .numbers import number_faults
from .omissions import omissions_and_additions
from .placeholders import placeholder_faults
from .side import Fault, Offsets, Side

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

KINDS = ("omission", "addition", "number", "placeholder")


class Finding(NamedTuple):
    """Something that may be wrong with a translation.

    kind: "omission", "addition", "number" or "placeholder".
    source, target: the tokens concerned, or None on the side that lacks them.
    score: the strength of the evidence, from 0.5 to 1. It is not a probability.
    """

    kind: str
    source: Span | None
    target: Span | None
    score: float


class Text(NamedTuple):
    """A text, its tokens' character offsets, its language, and the codes taken out of it."""

    text: str
    offsets: Sequence[Offsets]
    lang: str | None
    inline_codes: Sequence[str] = ()


def check(doc: Doc) -> list[Finding]:
    """The omissions, additions, changed numbers and lost placeholders of an aligned Doc."""
    target, links = target_and_links(doc)
    texts = (Text(d.text, [(t.idx, t.idx + len(t)) for t in d], d.lang_) for d in (doc, target))

    def span(side: Doc, offsets: Offsets | None) -> Span | None:
        return None if offsets is None else side.char_span(*offsets, alignment_mode="expand")

    return [
        Finding(fault.kind, span(doc, fault.source), span(target, fault.target), fault.score)
        for fault in find_faults(next(texts), next(texts), links)
    ]


def find_faults(source: Text, target: Text, links: WordAlignment) -> list[Fault]:
    """In the order of `KINDS`, and then of the text."""
    left = Side(*source[:3], links)
    right = Side(*target[:3], ((j, i, score) for i, j, score in links))
    faults = list(omissions_and_additions(left, right))
    stretches = [[f[side] for f in faults if f[side]] for side in (1, 2)]
    for fault in number_faults(left, right):
        # A number inside an omitted or added stretch is reported with that stretch.
        side, offsets = (0, fault.source) if fault.source else (1, fault.target)
        if (fault.source and fault.target) or not _within(offsets, stretches[side]):
            faults.append(fault)
    faults += placeholder_faults(left, right, (source.inline_codes, target.inline_codes))
    return sorted(faults, key=lambda f: (KINDS.index(f.kind), f.source or (), f.target or ()))


def _within(offsets: Offsets | None, stretches: list) -> bool:
    return any(offsets and start <= offsets[0] < end for start, end in stretches)
