"""Carrying span labels and token attributes from a Doc to its target."""

from collections.abc import Callable, Container, Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..aligned import target_and_links
from .placement import LinkIndex, Placement, Weights, copies

_WEIGHTS = Weights(further=0.8, doubt=0.85, shared=0.2, foreign=0.5, unlinked=0.1, reach=1)


class Unplaced(NamedTuple):
    """A source span with no place in the target. `reason` is "unaligned" or "overlap"."""

    span: Span
    reason: str


class Projection(list[Span]):
    """Target spans, with the `sources` and `scores` of each, and the spans left `unplaced`."""

    def __init__(self) -> None:
        super().__init__()
        self.sources: list[Span] = []
        self.scores: list[float] = []
        self.unplaced: list[Unplaced] = []


def project_spans(
    doc: Doc, spans: Iterable[Span] | None = None, *, allow_overlap: bool = False
) -> Projection:
    """The spans of `doc._.target` that correspond to `spans` (default: `doc.ents`), in order.

    Spans that are apart in the source stay apart unless `allow_overlap` is set, so projected
    entities can always be assigned to `ents`: the best supported span keeps a disputed word.
    The target is not changed.
    """
    target, alignment = target_and_links(doc)
    sources = list(doc.ents if spans is None else spans)
    for span in sources:
        if not isinstance(span, Span):
            raise TypeError(f"Expected spans such as doc.ents, but got a {type(span).__name__}.")
        if span.doc is not doc:
            raise ValueError(f"The span {span.text!r} belongs to another Doc.")
    index = LinkIndex(alignment)
    words = [token.text for token in target]
    wishes = [_place(span, words, index, ()) for span in sources]

    placed: dict[int, Placement] = {}
    owners: dict[int, list[Span]] = {}
    ranked = sorted((-wish.score, k, wish) for k, wish in enumerate(wishes) if wish)
    for _, k, wish in ranked:
        taken = _Rivals(owners, sources[k])
        disputed = not allow_overlap and any(j in taken for j in wish.words)
        if place := _place(sources[k], words, index, taken) if disputed else wish:
            placed[k] = place
            for j in place.words:
                owners.setdefault(j, []).append(sources[k])

    result = Projection()
    for k, span in enumerate(sources):
        if k not in placed:
            result.unplaced.append(Unplaced(span, "overlap" if wishes[k] else "unaligned"))
            continue
        run, score = placed[k]
        result.append(
            Span(target, run.start, run.stop, span.label_, kb_id=span.kb_id_, span_id=span.id_)
        )
        result.sources.append(span)
        result.scores.append(score)
    return result


def project_tokens(doc: Doc, attribute: str | Callable[[Token], Any]) -> list[Any]:
    """For each target token, the attribute of its best linked source token, or None.

    `attribute` is a name such as "pos_" or "_.sense", or a function of a token.
    """
    target, alignment = target_and_links(doc)
    if isinstance(attribute, str):
        if hasattr(Token, attribute.lower() + "_"):  # "POS" and "pos" mean the string, not a hash
            attribute = attribute.lower() + "_"
        if not attribute.startswith("_.") and not hasattr(Token, attribute):
            raise ValueError(f"Tokens have no attribute {attribute!r}; try 'pos_' or 'tag_'.")
        attribute = attrgetter(attribute)
    index = LinkIndex(alignment)
    rows = (index.by_target[j] for j in range(len(target)))
    return [attribute(doc[max(row, key=row.__getitem__)]) if row else None for row in rows]


class _Rivals:
    """The target words held by spans that do not overlap `span` in the source."""

    def __init__(self, owners: dict[int, list[Span]], span: Span) -> None:
        self.owners, self.span = owners, span

    def __contains__(self, j: Any) -> bool:
        return any(
            other.end <= self.span.start or self.span.end <= other.start
            for other in self.owners.get(j, ())
        )


def _place(
    span: Span, words: Sequence[str], index: LinkIndex, taken: Container[int]
) -> Placement | None:
    if not len(span):
        return None
    run = range(span.start, span.end)
    place = index.place(
        run,
        range(len(words)),
        taken=taken,
        weights=_WEIGHTS,
        opening=lambda j: _edge(span[0].text, words[j]),
        closing=lambda j: _edge(span[-1].text, words[j]),
    )
    repeats = copies([token.text for token in span], words, range(len(words)), taken)
    if place:
        return index.prefer_copy(run, place, repeats)
    unlinked = (copy for copy in repeats if not any(index.by_target[j] for j in copy))
    return next((Placement(copy, 0.0) for copy in unlinked), None)


def _edge(source: str, target: str) -> float:
    """A span that ends in a word on one side should not end in punctuation on the other."""
    return -2.0 if any(map(str.isalnum, source)) and not any(map(str.isalnum, target)) else 0.0
