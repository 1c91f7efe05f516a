"""What a Doc carries: `Doc._.target`, `Doc._.alignment`, `Token._.aligned`, `Span._.aligned`."""

import warnings
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..links import WordAlignment
from .offsets import OffsetLinks
from .stored import StoredPair

__all__ = ["pair", "register_extensions"]

# Shaped like an extension's key, so that `Span.as_doc` and `Doc.from_docs` leave it behind.
_KEY: Any = ("._.", "wordalign", None, None)


def pair(source: Doc | Span, target: Doc | Span | str) -> Doc:
    """Set the source's target and return the source. A Span is first copied to a Doc."""
    if isinstance(source, Span):
        source = source.as_doc()
    if not isinstance(source, Doc):
        raise TypeError(
            f"The source must be a Doc, not {type(source).__name__}. Use nlp.make_doc(text)."
        )
    _set_target(source, target)
    return source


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
    return None if stored is None else stored.target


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
        _set_target(doc, target)
    elif isinstance(target, Doc):
        alignment = links if isinstance(links, WordAlignment) else WordAlignment(links)
        doc.user_data[_KEY] = StoredPair(target, OffsetLinks.attach(alignment, doc, target))
    else:
        found = "not set" if target is None else "still a str"
        raise ValueError(
            f"Doc._.alignment counts tokens, so Doc._.target must be a Doc first. It is {found}."
        )


def _linked_indices(doc: Doc, start: int, end: int) -> list[int]:
    links: Sequence[tuple[Any, ...]] = _get_alignment(doc) or ()
    return [link[1] for link in links[bisect_left(links, (start,)) : bisect_left(links, (end,))]]


def _get_aligned_tokens(token: Token) -> list[Token]:
    indices = _linked_indices(token.doc, token.i, token.i + 1)
    return [token.doc.user_data[_KEY].target[j] for j in indices]


def _get_aligned_span(span: Span) -> Span | None:
    indices = _linked_indices(span.doc, span.start, span.end)
    return span.doc.user_data[_KEY].target[min(indices) : max(indices) + 1] if indices else None


register_extensions()
