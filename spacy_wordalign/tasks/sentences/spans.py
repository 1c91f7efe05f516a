"""The sentence pairs of an aligned Doc."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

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
    for group in group_sentences(alignment, (sentence_starts(doc), sentence_starts(target))):
        sides = zip((doc, target), group.tokens, strict=True)
        left, right = (side[run.start : run.stop] if run else None for side, run in sides)
        pairs.append(SentencePair(left, right, group.score))
    return pairs


def sentence_starts(doc: Doc) -> list[int]:
    """A Doc's own boundaries, or ICU's. Whitespace alone is no sentence."""
    from ...tokenization.sentences import starts_among_tokens, starts_in_text

    if doc.has_annotation("SENT_START"):
        starts = [sentence.start for sentence in doc.sents]
    elif all(token.whitespace_ for token in doc[:-1]):  # made from a list of words
        starts = starts_among_tokens([token.text for token in doc])
    else:
        words = [(token.idx, token.idx + len(token)) for token in doc]
        starts = starts_in_text(doc.text, words, doc.lang_ or None)
    visible = [a for a, b in pairwise([*starts, len(doc)]) if not doc[a:b].text.isspace()]
    return [0, *visible[1:]]
