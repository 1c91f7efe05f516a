"""Turning a labelled corpus and its translations into a labelled corpus in the other language."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from spacy.tokens import Doc, SpanGroup
from spacy.vocab import Vocab

from ...errors import InputError
from ...extensions import pair
from ...tokenization import Tokenizer
from .docs import Unplaced, project_spans, project_tokens
from .labelled_input import read_labelled, read_translations, unlabelled

ATTRIBUTES = ("pos", "tag", "morph")


def read_pairs(
    corpus: str, translations: str | None, lang: str | None, encoding: str | None
) -> Iterator[tuple[Doc, str]]:
    """Labelled Docs with bare targets, and their places. A `.spacy` file may bring its targets."""
    sources = read_labelled(corpus, encoding)
    if translations is None:
        yield from _with_own_targets(sources, lang)
        return
    both = zip_longest(sources, read_translations(translations, lang, encoding))
    for count, (source, target) in enumerate(both):
        if source is not None and target is not None:
            yield pair(source[0], target), source[1]
        elif source is not None or len(target):  # blank lines at the very end shift nothing
            longer = count + 1 + sum(1 for _ in both)
            n, m = (count, longer) if source is None else (longer, count)
            raise InputError(
                f"the files have different lengths: {corpus} has {n} sentences "
                f"and {translations} has {m}"
            )


def label_target(doc: Doc, attributes: Sequence[str] = ()) -> list[tuple[str, Unplaced]]:
    """Write the entities, span groups and `attributes` of `doc` on its target.

    Returns the spans with no place, each after the name of its group ("ents" for entities).
    """
    target = doc._.target
    lost = []
    if doc.has_annotation("ENT_IOB"):
        entities = project_spans(doc)
        target.set_ents(entities)
        lost += [("ents", item) for item in entities.unplaced]
    for name, group in doc.spans.items():
        spans = project_spans(doc, group, allow_overlap=True)
        target.spans[name] = SpanGroup(target, name=name, attrs=group.attrs, spans=spans)
        lost += [(name, item) for item in spans.unplaced]
    for name in attributes:
        for token, value in zip(target, project_tokens(doc, name), strict=True):
            if value and name == "morph":
                token.set_morph(str(value))
            elif value:
                setattr(token, f"{name}_", value)
    return lost


def _with_own_targets(
    sources: Iterator[tuple[Doc, str]], lang: str | None
) -> Iterator[tuple[Doc, str]]:
    vocab, tokenizer = Vocab(), Tokenizer(lang) if lang else None
    for doc, place in sources:
        target, links = doc._.target, doc._.alignment
        if target is None:
            raise InputError(f"{place} has no translation: name a file of them with --target")
        doc._.target = unlabelled(target, vocab, tokenizer)
        doc._.alignment = links
        yield doc, place
