"""Running every check on one pair."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...links import WordAlignment
from ...tokenization.text import Offsets, TokenizedText
from ..aligned import target_and_links
from .fault import Fault
from .linked_text import LinkedText
from .numbers import number_faults
from .omissions import omissions_and_additions
from .placeholders import placeholder_faults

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


def check(doc: Doc) -> list[Finding]:
    """The omissions, additions, changed numbers and lost placeholders of an aligned Doc."""
    target, links = target_and_links(doc)
    texts = TokenizedText.from_doc(doc), TokenizedText.from_doc(target)

    def span(side: Doc, offsets: Offsets | None) -> Span | None:
        return None if offsets is None else side.char_span(*offsets, alignment_mode="expand")

    return [
        Finding(fault.kind, span(doc, fault.source), span(target, fault.target), fault.score)
        for fault in find_faults(*texts, links)
    ]


def find_faults(
    source: TokenizedText,
    target: TokenizedText,
    links: WordAlignment,
    inline_codes: tuple[Sequence[str], Sequence[str]] = ((), ()),
) -> list[Fault]:
    """In the order of `KINDS`, and then of the text. A reader took `inline_codes` out of each."""
    left = LinkedText(source, links)
    right = LinkedText(target, ((j, i, score) for i, j, score in links))
    faults = list(omissions_and_additions(left, right))
    faults += placeholder_faults(left, right, inline_codes)
    # A number that is lost or added along with a clause or a placeholder is no finding of its own.
    lost = {k for fault in faults if fault.source for k in range(*fault.source)}
    added = {k for fault in faults if fault.target for k in range(*fault.target)}
    for fault in number_faults(left, right):
        old, new = fault.source, fault.target
        if (old and new) or (old and old[0] not in lost) or (new and new[0] not in added):
            faults.append(fault)
    return sorted(faults, key=lambda f: (KINDS.index(f.kind), f.source or (), f.target or ()))
