"""Aligning a paragraph or a document, a few sentences at a time."""

from collections.abc import Callable, Sequence

import numpy

from ...links import TokenLists
from ..aligner import Aligner
from ..pairs import Linked, Pair
from .cuts import Cuts, settle_cuts
from .matching import Matcher, Segments
from .regions import Box, link_boxes, takes
from .segments import Segment, most_sentences, segments_to_match, split_sentences
from .similarity import Similarity

SentenceStarts = tuple[Sequence[int] | None, Sequence[int] | None]
"""For each side, the indices of the tokens that start a sentence, or None if unknown."""

Sentences = list[list[range]]
"""Each side's sentences, as runs of words."""

_PARAGRAPH_SENTENCES = 4
_REPETITIVE_SHARE = 0.65
_LOOSE_JOIN = 0.1
_BOXES_A_STEP = 256


def sentences_to_match(
    model: Aligner, pair: Pair, tokens: TokenLists, starts: SentenceStarts
) -> Sentences | None:
    """None for a pair that is best aligned whole. For most, finding that out takes microseconds."""
    sides = pair.source, pair.target
    if fits := takes(model, pair):
        for side, given in zip(sides, starts, strict=True):
            if not _is_paragraph(pair, most_sentences(side) if given is None else len(given)):
                return None
        if not getattr(model, "splits_paragraphs", True):
            return None
    sentences = list(map(split_sentences, sides, tokens, starts))
    return None if fits and not _is_paragraph(pair, min(map(len, sentences))) else sentences


def link_document(
    model: Aligner,
    pair: Pair,
    sentences: Sentences,
    threshold: float,
    progress: Callable[[float], object] | None = None,
) -> dict[Box, Linked]:
    """The corresponding regions, with their links. `progress` hears the share that is done."""
    sides = pair.source, pair.target
    source, target = (
        segments_to_match(side, own, len(other), model.side_pieces)
        for side, own, other in zip(sides, sentences, reversed(sentences), strict=True)
    )
    tell = progress or (lambda _: None)
    groups = matcher(model, pair, source, target).groups(progress=lambda share: tell(share / 2))
    boxes = [Box(_words(source, group.source), _words(target, group.target)) for group in groups]
    cuts = list(map(_cuts, (source, target), sentences))
    boxes = list(dict.fromkeys(settle_cuts(model, pair, boxes, cuts)))
    links: dict[Box, Linked] = {}
    for start in range(0, len(boxes), _BOXES_A_STEP):
        links |= link_boxes(model, pair, boxes[start : start + _BOXES_A_STEP], threshold)
        tell((1 + len(links) / len(boxes)) / 2)
    return links


def matcher(
    model: Aligner, pair: Pair, source: Sequence[Segment], target: Sequence[Segment]
) -> Matcher:
    left, right = (
        Segments(
            side.words,
            numpy.array([0, *(x.words.stop for x in own)]),
            numpy.array([1.0, *(_LOOSE_JOIN if x.broken else 1.0 for x in own[:-1])]),
        )
        for side, own in ((pair.source, source), (pair.target, target))
    )
    return Matcher(left, right, Similarity(model, pair, (left.bounds, right.bounds)))


def _is_paragraph(pair: Pair, sentences: int) -> bool:
    """Models align two or three sentences well at once, unless those are alike."""
    if not 1 < sentences < _PARAGRAPH_SENTENCES:
        return sentences > 1
    sides = pair.source.words, pair.target.words
    return all(len(set(words)) <= _REPETITIVE_SHARE * len(words) for words in sides)


def _words(segments: Sequence[Segment], run: range) -> range:
    return range(segments[run[0]].words.start, segments[run[-1]].words.stop)


def _cuts(segments: Sequence[Segment], sentences: Sequence[range]) -> Cuts:
    loose = {segment.words.stop for segment in segments[:-1] if segment.broken}
    return Cuts(loose, likely={words.stop for words in sentences})
