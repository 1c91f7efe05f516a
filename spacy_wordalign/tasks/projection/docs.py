"""Carrying span labels, token attributes and trees from a Doc to its target."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter, index
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from ...tokenization.sentences import starts_in_doc
from ...tokenization.text import Offsets, TokenizedText
from ..aligned import target_and_links
from .projector import Projector
from .trees import Tree, best_tree, sentence_starts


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
    The target is not changed. Each span keeps its label, `kb_id` and `id`, and the list has three
    more attributes:

    sources: the source span of each result.
    scores: for each result, the mean of each word's best link into the other span, from 0 to 1.
    unplaced: `(span, reason)` for the rest: "unaligned", or "overlap" if a better span took its
        words.
    """
    target, projector = _projector(doc)
    sources = list(doc.ents if spans is None else spans)
    for span in sources:
        if not isinstance(span, Span):
            raise TypeError(f"Expected spans such as doc.ents, but got a {type(span).__name__}.")
        if span.doc is not doc:
            raise ValueError(f"The span {span.text!r} belongs to another Doc.")
    runs = [range(span.start, span.end) for span in sources]
    result = Projection()
    for span, place in zip(sources, projector.runs(runs, allow_overlap=allow_overlap), strict=True):
        if isinstance(place, str):
            result.unplaced.append(Unplaced(span, place))
            continue
        run, score = place
        result.append(
            Span(target, run.start, run.stop, span.label_, kb_id=span.kb_id_, span_id=span.id_)
        )
        result.sources.append(span)
        result.scores.append(score)
    return result


def project_offsets(doc: Doc, offsets: Iterable[Sequence[int]]) -> list[Offsets | None]:
    """For each `(start, end)` in the characters of `doc.text`, one in the target's, or None.

    Either may begin or end inside a token. Each span is placed on its own, so results may overlap.
    """
    _, projector = _projector(doc)
    length = len(projector.source.text)
    found = []
    for item in offsets:
        try:
            start, end = map(index, item)
        except (TypeError, ValueError):
            raise TypeError(f"Expected (start, end) in characters, not {item!r}.") from None
        if not 0 <= start <= end <= length:
            raise ValueError(f"({start}, {end}) is not a span of a text of {length} characters.")
        found.append(projector.offsets(start, end))
    return found


def project_tokens(
    doc: Doc, attribute: str | Callable[[Token], Any], *, one_to_one: bool = False
) -> list[Any]:
    """For each target token, the attribute of its best linked source token, or None.

    `attribute` is a name such as "pos_" or "_.sense", or a function of a token. With
    `one_to_one`, a source token gives its value to one target token only, so that the article in
    "les chats" does not become a noun.
    """
    _, projector = _projector(doc)
    if isinstance(attribute, str):
        if hasattr(Token, attribute.lower() + "_"):  # "POS" and "pos" mean the string, not a hash
            attribute = attribute.lower() + "_"
        if not attribute.startswith("_.") and not hasattr(Token, attribute):
            raise ValueError(f"Tokens have no attribute {attribute!r}; try 'pos_' or 'tag_'.")
        attribute = attrgetter(attribute)
    sources = projector.token_sources(one_to_one=one_to_one)
    return [None if i is None else attribute(doc[i]) for i in sources]


def project_tree(doc: Doc) -> Tree:
    """The heads and relations of `doc._.target`, as one dependency tree for each sentence.

    `doc` must be parsed, preferably in the style of Universal Dependencies. Weak links help, so
    set the aligner's `threshold` to 0.02. A target with no sentence boundaries is one sentence if
    `doc` is, and is otherwise split by ICU's rules. The target is not changed.
    """
    target, alignment = target_and_links(doc)
    if not doc.has_annotation("DEP"):
        raise ValueError("The Doc has no dependency tree: run a parser on it, or set its heads.")
    source = Tree([token.head.i for token in doc], [token.dep_ for token in doc])
    text = TokenizedText.from_doc(target)
    is_split = target.has_annotation("SENT_START")
    starts = starts_in_doc(target) if is_split else sentence_starts(source, text)
    return best_tree(source, text.words, starts, alignment)


def _projector(doc: Doc) -> tuple[Doc, Projector]:
    target, alignment = target_and_links(doc)
    return target, Projector(TokenizedText.from_doc(doc), TokenizedText.from_doc(target), alignment)
