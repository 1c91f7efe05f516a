"""Labelled texts as spaCy's Docs, in a `.spacy` file."""

from collections.abc import Iterable

from spacy.parts_of_speech import IDS as UNIVERSAL_POS
from spacy.tokens import Doc, DocBin, MorphAnalysis, Span, SpanGroup
from spacy.util import filter_spans
from spacy.vocab import Vocab

from ...errors import InputError
from ...tokenization.sentences import starts_in_doc
from ...tokenization.text import TokenizedText
from ..docbin import read_docs
from ..source import Source
from .text import ATTRIBUTES, ENTITIES, ROOT, LabelledSpan, LabelledText, layer_name


def read(source: Source) -> list[LabelledText]:
    """Every text gets all the file's span groups, so that a table of them has fixed columns."""
    texts = [_text(doc, place) for doc, place in read_docs(source)]
    names = dict.fromkeys(name for text in texts for name in text.groups)
    for text in texts:
        text.fields = set(text.groups)
        text.groups = {name: text.groups.get(name, {}) for name in names}
    return texts


def to_bytes(pairs: Iterable[tuple[LabelledText, LabelledText]]) -> bytes:
    docs, vocab = DocBin(), Vocab()
    classes: dict[str, float] = {}
    for text, original in pairs:
        try:
            docs.add(_doc(text, original, vocab))
        except ValueError as error:
            raise InputError(f"{original.place}: {error}") from None
        classes |= dict.fromkeys(original.classes, 0.0)
    # spaCy takes a class that a Doc does not mention as unknown, and not as wrong.
    docs.cats = [classes | cats for cats in docs.cats]
    return docs.to_bytes()


def _plain(text: Doc | str, place: str) -> LabelledText:
    if isinstance(text, str):
        return LabelledText(text, place, "spacy")
    sentences = starts_in_doc(text) if text.has_annotation("SENT_START") else None
    return LabelledText(
        text.text, place, "spacy", TokenizedText.from_doc(text), sentences=sentences
    )


def _text(doc: Doc, place: str) -> LabelledText:
    text = _plain(doc, place)
    groups: dict[str, Iterable[Span]] = (
        {ENTITIES: doc.ents} if doc.has_annotation("ENT_IOB") else {}
    )
    for name, group in (groups | {_alias(name): g for name, g in doc.spans.items()}).items():
        text.groups[name] = getattr(group, "attrs", {})
        text.spans += [
            LabelledSpan(s.start_char, s.end_char, s.label_, name, (s.kb_id_, s.id_)) for s in group
        ]
    text.attributes = {
        name: [str(token.morph) if name == "morph" else getattr(token, f"{name}_") for token in doc]
        for name in ATTRIBUTES
    } | {"head": [(x.head.i + 1) * (x.head != x) if x.dep else None for x in doc]}
    text.cats = doc.cats
    if doc._.target is not None:
        text.translation, text.links = _plain(doc._.target, place), doc._.alignment
    return text


def _alias(name: str) -> str:
    """A span group may itself be called "ents"."""
    return f"spans.{name}" if name == ENTITIES else name


def _doc(text: LabelledText, original: LabelledText, vocab: Vocab) -> Doc:
    values = {
        name: ["" if value is None else str(value) for value in column]
        for name, column in text.attributes.items()
    }
    if unknown := set(values.get("pos", ())) - UNIVERSAL_POS.keys():
        raise ValueError(f"{min(unknown)!r} is not a universal part of speech; try --attr tag")
    heads = text.heads() if values.get("head") else []
    doc = Doc(
        vocab,
        text.tokenized.words,
        text.tokenized.spaces,
        pos=values.get("pos"),
        tags=values.get("tag"),
        heads=heads or None,
        deps=[ROOT if j == k else values["dep"][k] for k, j in enumerate(heads)] or None,
    )
    doc.cats = dict.fromkeys(original.classes, 1.0) | dict(original.cats)
    for token, morph in zip(doc, values.get("morph", ()), strict=False):
        if morph:
            token.morph = MorphAnalysis(vocab, morph)
    from_docs = original.format == "spacy"
    for name, attrs in text.groups.items():
        if from_docs and name not in original.fields:
            continue
        spans = []
        for start, end, label, _, ids in text.in_tokens(name):
            kb_id, span_id = ids if from_docs else ("", "")
            spans.append(
                Span(
                    doc,
                    start,
                    end,
                    label or "SPAN" * (name == ENTITIES),
                    kb_id=kb_id,
                    span_id=span_id,
                )
            )
        if name == ENTITIES:  # character spans may be nested, and entities may not
            outer = filter_spans(spans)
            doc.set_ents(outer)
            kept = set(map(id, outer))
            name, spans = layer_name(1), [span for span in spans if id(span) not in kept]
            if not spans:
                continue
        name = ENTITIES if name == _alias(ENTITIES) else name
        doc.spans[name] = SpanGroup(doc, name=name, attrs=attrs, spans=spans)
    return doc
