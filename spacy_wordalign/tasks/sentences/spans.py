"""The sentence pairs of an aligned Doc."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ...tokenization.sentences import starts_in_doc
from ..aligned import target_and_links
from .grouping import group_sentences

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span


class SentencePair(NamedTuple):
    """Whole sentences that correspond. One side is None where text has no counterpart."""

    source: Span | None
    target: Span | None
    score: float


def sentence_pairs(doc: Doc) -> list[SentencePair]:
    """Every sentence of an aligned Doc and of its target, each in one pair, in the source's order.

    Sentence boundaries that a Doc has are kept. Where it has none, ICU finds them.
    """
    target, alignment = target_and_links(doc)
    pairs = []
    for group in group_sentences(alignment, (starts_in_doc(doc), starts_in_doc(target))):
        sides = zip((doc, target), group.tokens, strict=True)
        left, right = (side[run.start : run.stop] if run else None for side, run in sides)
        pairs.append(SentencePair(left, right, group.score))
    return pairs
