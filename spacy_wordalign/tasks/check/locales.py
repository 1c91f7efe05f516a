"""A text's language, and the Unicode CLDR's data for it by way of Babel."""

from contextlib import suppress
from functools import lru_cache

from babel import Locale, localedata

from ...errors import InputError
from ...tokenization import language_of


def named_language(tag: str | None) -> str | None:
    """None for a tag that names no language, such as `und` or `x-pseudo`."""
    with suppress(InputError):
        if tag and (lang := language_of(tag)) not in ("und", "xx"):
            return lang
    return None


@lru_cache(maxsize=256)
def locale_of(lang: str | None) -> Locale | None:
    """None for a language that the CLDR lacks, and never the machine's own locale."""
    code = {"tl": "fil", "kmr": "ku"}.get(lang or "", lang)  # spaCy has names of its own
    return Locale.parse(code) if code and localedata.exists(code) else None
