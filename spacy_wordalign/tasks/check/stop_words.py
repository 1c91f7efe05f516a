"""spaCy's list of a language's commonest words."""

from functools import lru_cache

from ...tokenization.tags import spacy_knows


@lru_cache(maxsize=64)
def stop_words(lang: str | None) -> frozenset[str]:
    from spacy.util import get_lang_class

    known = lang is not None and spacy_knows(lang)
    return frozenset(get_lang_class(lang or "").Defaults.stop_words if known else ())
