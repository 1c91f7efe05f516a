"""What a Doc carries: `Doc._.target`, `Doc._.alignment`, `Token._.aligned`, `Span._.aligned`."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from spacy.tokens import Doc, Span, Token

from ..links import WordAlignment
from ..tokenization import language_of
from .offsets import OffsetLinks
from .stored import StoredPair

__all__ = ["pair", "register_extensions"]

# Shaped like an extension's key, so that `Span.as_doc` and `Doc.from_docs` leave it behind.
_KEY: Any = ("._.", "wordalign", None, None)
# The way back from a target. It is not stored on the Doc, so copies and files never carry it.
_sources: WeakKeyDictionary[Doc, WeakSet[Doc]] = WeakKeyDictionary()


def pair(source: Doc | Span, target: Doc | Span | str, target_lang: str | None = None) -> Doc:
    """Set the source's target and return the source. A Span is first copied to a Doc.

    `target_lang` is the language of this one `str` target, in place of the component's.
    """
    if isinstance(source, Span):
        source = source.as_doc()
    if not isinstance(source, Doc):
        raise TypeError(
            f"The source must be a Doc, not {type(source).__name__}. Use nlp.make_doc(text)."
        )
    lang = target_lang and language_of(target_lang)
    if lang and isinstance(target, Doc | Span) and target.vocab.lang != lang:
        raise ValueError(
            f"`target_lang` is {target_lang!r}, but the target is already tokenised as "
            f"{target.vocab.lang!r}. Give its text, or leave out `target_lang`."
        )
    _set_target(source, target)
    if lang and isinstance(target, str):
        source.user_data[_KEY] = StoredPair(target, lang=target_lang)
    return source


def target_lang_of(doc: Doc) -> str | None:
    """The language that `pair` was given for a target that is still a string."""
    return getattr(doc.user_data.get(_KEY), "lang", None)


def register_extensions() -> None:
    """Add the extensions. A name that another package has taken is left alone, with a warning."""
    extensions: list[tuple[Any, str, Any, Any]] = [
        (Doc, "target", _get_target, _set_target),
        (Doc, "alignment", _get_alignment, _set_alignment),
        (Token, "aligned", _get_aligned_tokens, None),
        (Span, "aligned", _get_aligned_span, None),
    ]
    for owner, name, getter, setter in extensions:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter, setter=setter)
        elif owner.get_extension(name)[2] is not getter:
            warnings.warn(
                f"{owner.__name__}._.{name} is already taken, so spacy-wordalign cannot use it. "
                f"Call {owner.__name__}.remove_extension({name!r}) and then "
                "spacy_wordalign.extensions.register_extensions().",
                stacklevel=2,
            )


def _get_target(doc: Doc) -> Doc | str | None:
    stored = doc.user_data.get(_KEY)
    if stored is None:
        return None
    _note_source(doc)  # a copied or restored pair has a new target
    return stored.target


def _set_target(doc: Doc, target: Doc | Span | str | None) -> None:
    if target is None:
        doc.user_data.pop(_KEY, None)
    elif isinstance(target, Doc | Span | str):
        doc.user_data[_KEY] = StoredPair(target.as_doc() if isinstance(target, Span) else target)
    else:
        raise TypeError(
            f"Doc._.target takes a Doc, a Span, a str or None, not {type(target).__name__}. "
            "For a list of tokens, use Doc(nlp.vocab, words=tokens)."
        )


def _get_alignment(doc: Doc) -> WordAlignment | None:
    stored = doc.user_data.get(_KEY)
    if stored is None or stored.links is None:
        return None
    return stored.links.over(doc, stored.target)


def _set_alignment(doc: Doc, links: Iterable[Sequence[Any]] | None) -> None:
    target = _get_target(doc)
    if links is None:
        if target is not None:
            doc.user_data[_KEY] = replace(doc.user_data[_KEY], links=None)
    elif isinstance(target, Doc):
        alignment = links if isinstance(links, WordAlignment) else WordAlignment(links)
        doc.user_data[_KEY] = StoredPair(target, OffsetLinks.attach(alignment, doc, target))
        _note_source(doc)
    else:
        found = "not set" if target is None else "still a str"
        raise ValueError(
            f"Doc._.alignment counts tokens, so Doc._.target must be a Doc first. It is {found}."
        )


def _linked(doc: Doc, start: int, end: int) -> tuple[Doc, list[int]]:
    """The Doc on the other side, and its indices that these tokens are linked to."""
    source = doc if _get_links(doc) is not None else _source_of(doc)
    links = None if source is None else _get_links(source)
    if source is None or links is None:
        return doc, []
    _note_source(source)
    docs, side = (source, source.user_data[_KEY].target), int(source is not doc)
    return docs[1 - side], links.linked(docs, side, range(start, end))


def _get_links(doc: Doc) -> OffsetLinks | None:
    return getattr(doc.user_data.get(_KEY), "links", None)


def _note_source(doc: Doc) -> None:
    stored = doc.user_data[_KEY]
    if stored.links is not None:
        _sources.setdefault(stored.target, WeakSet()).add(doc)


def _source_of(target: Doc) -> Doc | None:
    """The Doc that is aligned with this one as its target, if any."""
    if target not in _sources:
        return None
    alive = list(_sources[target])
    found = [x for x in alive if _get_links(x) is not None and x.user_data[_KEY].target is target]
    if not alive:
        raise ValueError(
            "This Doc is the target of an aligned Doc that no longer exists. The links are stored "
            "on that source Doc, so keep it for as long as you read `._.aligned` on its target."
        )
    if len(found) > 1:
        raise ValueError(
            f"This Doc is the target of {len(found)} aligned Docs, so `._.aligned` cannot tell "
            "which is meant. Read `source._.alignment`, or give each source a copy of the target."
        )
    return found[0] if found else None


def _get_aligned_tokens(token: Token) -> list[Token]:
    other, indices = _linked(token.doc, token.i, token.i + 1)
    return [other[k] for k in indices]


def _get_aligned_span(span: Span) -> Span | None:
    other, indices = _linked(span.doc, span.start, span.end)
    return other[min(indices) : max(indices) + 1] if indices else None


register_extensions()
