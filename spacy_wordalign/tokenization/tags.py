"""Which language a tag names."""

import re
from functools import lru_cache

from ..errors import InputError

# Where spaCy's name for a language is not the standard's preferred one.
_SPACY_NAMES = {"fil": "tl", "no": "nb", "ku": "kmr", "mul": "xx"}


@lru_cache(maxsize=1024)
def language_of(tag: str) -> str:
    """The shortest code of a tag's language, as spaCy spells it: `pt` for `pt-BR` or `por`."""
    code = re.split("[-_.@]", tag.strip().lower())[0]
    if _spacy_name(code) == code:
        return code
    import langcodes

    if not re.fullmatch("[a-z]{2,3}", code) or not langcodes.tag_is_valid(code):
        raise InputError(
            f"there is no language {tag!r}; use a tag such as en, pt-BR or khm, or und for any"
        )
    standard = langcodes.Language.get(code).prefer_macrolanguage().language or "und"
    return _SPACY_NAMES.get(standard, standard)


def spacy_knows(code: str) -> bool:
    """Whether `spacy.blank` takes exactly this code."""
    return _spacy_name(code) is not None


def _spacy_name(code: str) -> str | None:
    from spacy.util import get_lang_class

    try:
        return get_lang_class(code).lang if code.isidentifier() else None
    except (ImportError, AttributeError):  # the latter for a module such as `lang.punctuation`
        return None
