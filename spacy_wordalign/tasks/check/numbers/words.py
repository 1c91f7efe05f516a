"""A language's words for numbers and scales, from the Unicode CLDR by way of Babel and ICU.

For a language that it lacks, ICU would take the machine's locale, so it is never asked about one.
"""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

import regex
from babel.dates import get_month_names
from icu4py.messageformat import MessageFormat

from ..locales import locale_of

_SPELT_BY_ICU = """
    af ak am ar az be bg bs ca ccp chr cs cy da de ee el en eo es et fa ff fi fo fr ga gu he hi hr
    ht hu hy id is it ja ka kk kl km ko ky lb lo lrc lt lv mk ms mt my nb ne nl nn pl pt qu ro ru se
    sk sl sq sr su sv sw ta th tl tr uk vec vi yue zh
"""
_RULES = ["", *(f",%spellout-cardinal-{gender}" for gender in ("masculine", "feminine", "neuter"))]
_RULES += [",%spellout-ordinal", ",%spellout-ordinal-masculine", ",%spellout-ordinal-feminine"]
# Their scale words clash with no other language's, so they count whatever the text's tag says.
_ALWAYS = ("en", "hi", "ja", "ko", "zh", "zh_Hant")
_OTHER_SCALES = {"lakh": 10**5, "crore": 10**7, "百": 100, "千": 1000, "bn": 10**9, "mn": 10**6}


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """Without case, spaces and hyphens, in which spellings of a number differ."""
    return regex.sub(r"[\s\p{Cf}\p{Pd}]", "", unicodedata.normalize("NFKC", text)).casefold()


@lru_cache(maxsize=4096)
def spellings(number: int, lang: str) -> frozenset[str]:
    """Cardinals and ordinals. There are none for a language that ICU cannot spell."""
    words = (folded(form.format({"n": number})) for form in _spellers(lang))
    return frozenset(word for word in words if not regex.search(r"\d", word))


@lru_cache(maxsize=64)
def small_numbers(lang: str) -> Mapping[str, int]:
    """The words for 2 to 99. Those for 1 are left out, as they are articles and pronouns too."""
    spelt = ((word, number) for number in range(2, 100) for word in spellings(number, lang))
    return MappingProxyType(dict(spelt))


@lru_cache(maxsize=64)
def minus_words(lang: str) -> frozenset[str]:
    """What the spelling of -1 has before that of 1."""
    pairs = ([folded(form.format({"n": n})) for n in (-1, 1)] for form in _spellers(lang)[:1])
    return frozenset(minus.removesuffix(one) for minus, one in pairs) | {"minus", "negative"}


@lru_cache(maxsize=64)
def months(lang: str) -> Mapping[str, int]:
    """The names of the months, which other languages write as numbers."""
    locale = locale_of(lang) or "en"
    forms = [
        get_month_names("wide", "format", locale),
        get_month_names("wide", "stand-alone", locale),
        get_month_names("abbreviated", "format", locale),
    ]
    return MappingProxyType(
        {folded(name).rstrip("."): month for form in forms for month, name in form.items()}
    )


@lru_cache(maxsize=64)
def scales(lang: str) -> Mapping[str, int]:
    """Words such as "million", "Mrd" and "万", and what each multiplies by."""
    found = dict(_OTHER_SCALES)
    for code in _ALWAYS:
        found |= _scales(code, "long")
    return MappingProxyType(found | _scales(lang, "short") | _scales(lang, "long"))


def knows_scales(lang: str) -> bool:
    return bool(_scales(lang, "long"))


@lru_cache(maxsize=256)
def _scales(lang: str, style: str) -> dict[str, int]:
    locale, found = locale_of(lang), {}
    for patterns in locale.compact_decimal_formats[style].values() if locale else ():
        for number, pattern in patterns.items():
            parts = regex.fullmatch(r"(0+)\s*([\p{L}\p{M}]+)(?:'\.'|\.)?", pattern.pattern)
            # A single letter may as well be a unit.
            if parts and not regex.fullmatch(r"\p{Cased}", parts[2]):
                found[folded(parts[2])] = int(number) // 10 ** (len(parts[1]) - 1)
    return found


@lru_cache(maxsize=64)
def _spellers(lang: str) -> tuple[MessageFormat, ...]:
    if lang not in _SPELT_BY_ICU.split():
        return ()
    code = str(locale_of(lang))
    return tuple(MessageFormat(f"{{n,spellout{rule}}}", code) for rule in _RULES)
