"""Giving a translation the spans, token attributes and tree of its labelled source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import InputError
from ...formats.labelled.text import ENTITIES, LabelledSpan, LabelledText
from ...formats.labelled.writing import TOKEN_FORMATS
from ...links import WordAlignment
from ...tokenization.text import Offsets
from .projector import Projector, Reason
from .trees import Tree, best_tree, sentence_starts

_REPORT_VERSION = 1


class Labelled(NamedTuple):
    """A translation with its labels, and a line of the report for each span that has no place."""

    text: LabelledText
    unplaced: list[dict[str, Any]]


def label_translation(
    source: LabelledText,
    target: LabelledText,
    links: WordAlignment,
    *,
    format: str,
    attributes: Sequence[str] = (),
    one_to_one: bool = False,
    threshold: float = 0.0,
) -> Labelled:
    """Spans are whole tokens if `format` needs that, and otherwise characters.

    Links below `threshold` count for the tree alone.
    """
    projector = Projector(source.tokenized, target.tokenized, links, threshold)
    spans, unplaced = [], []
    placed: dict[Offsets, Offsets | None] = {}
    for group in source.groups:
        members = [span for span in source.spans if span.group == group]
        may_overlap = source.format == "squad" or (
            source.format == "spacy" and group != ENTITIES and format in ("spacy", "spans")
        )
        places = _places(projector, members, format in TOKEN_FORMATS, may_overlap)
        for span, place in zip(members, places, strict=True):
            placed.setdefault((span.start, span.end), None if isinstance(place, str) else place)
            if isinstance(place, str):
                unplaced.append(_report(span, place, source))
            else:
                spans.append(span._replace(start=place[0], end=place[1]))
    origins = projector.token_sources(one_to_one=one_to_one) if attributes else []
    values: dict[str, list[Any]] = {}
    for name in attributes:
        given = source.attributes.get(name)
        values[name] = [given[i] if given and i is not None else None for i in origins]
    text = replace(
        target,
        spans=spans,
        groups=source.groups,
        attributes=values,
        anchors=_anchors(projector, source, placed),
        scheme=source.scheme,
    )
    if "dep" in attributes:
        try:
            tree = Tree(source.heads(), [str(x or "") for x in source.attributes.get("dep", ())])
            text.sentences = target.sentences or sentence_starts(tree, target.tokenized)
            heads, values["dep"] = best_tree(tree, target.tokenized.words, text.sentences, links)
        except ValueError as error:
            raise InputError(f"{source.place}: {error}") from None
        values["head"] = [0 if head == j else head + 1 for j, head in enumerate(heads)]
    return Labelled(text, unplaced)


def _anchors(
    projector: Projector, source: LabelledText, placed: dict[Offsets, Offsets | None]
) -> dict[Any, Offsets]:
    """An anchor that is one of the spans goes where that span went."""
    places = (
        (key, placed[offsets] if offsets in placed else projector.offsets(*offsets))
        for key, offsets in source.anchors.items()
    )
    return {key: place for key, place in places if place}


def _places(
    projector: Projector, spans: list[LabelledSpan], whole_tokens: bool, may_overlap: bool
) -> list[Offsets | Reason]:
    """Spans that are apart in the source stay apart, unless they may overlap."""
    offsets = [projector.source.trimmed(span.start, span.end) for span in spans]
    places: list[Offsets | Reason] = []
    if not whole_tokens:
        places = [projector.offsets(*each) or "unaligned" for each in offsets]
        if may_overlap or next(_clashes(spans, places), None) is None:
            return places
    runs = [projector.source.run(span.start, span.end) for span in spans]
    found = projector.runs(runs, allow_overlap=may_overlap)
    places = [
        place
        if isinstance(place, str)
        else projector.target.offsets_of(place.words)
        if whole_tokens
        else projector.narrow(each, place.words)
        for each, place in zip(offsets, found, strict=True)
    ]
    for k in () if may_overlap else list(_clashes(spans, places)):  # parts of one source token
        places[k] = "overlap"
    return places


def _clashes(spans: list[LabelledSpan], places: list[Offsets | Reason]) -> Iterator[int]:
    """The spans whose place overlaps that of an earlier one which is apart in the source."""
    open_spans: list[tuple[int, LabelledSpan]] = []
    for (start, end), k in sorted((p, k) for k, p in enumerate(places) if not isinstance(p, str)):
        open_spans = [(stop, other) for stop, other in open_spans if stop > start]
        span = spans[k]
        if any(other.end <= span.start or span.end <= other.start for _, other in open_spans):
            yield k
        else:
            open_spans.append((end, span))


def _report(span: LabelledSpan, reason: Reason, source: LabelledText) -> dict[str, Any]:
    run = source.tokenized.run(span.start, span.end)
    return {
        "place": source.place,
        "start": run.start,
        "end": run.stop,
        "start_char": span.start,
        "end_char": span.end,
        "group": span.group,
        "text": source.text[span.start : span.end],
        "label": span.label,
        "reason": reason,
        "version": _REPORT_VERSION,
    }
