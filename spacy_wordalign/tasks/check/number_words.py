"""A language's words for numbers and for their scales, from the Unicode CLDR by way of ICU."""

import unicodedata
from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from types import MappingProxyType

import regex
from icu4py.messageformat import MessageFormat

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
    """Cardinals and ordinals. For a language that it cannot spell, ICU uses English or digits."""
    words = (folded(form.format({"n": number})) for form in _spellers(lang))
    return frozenset(word for word in words if not regex.search(r"\d", word))


@lru_cache(maxsize=64)
def small_numbers(lang: str) -> Mapping[str, int]:
    """The words for 2 to 99. Those for 1 are left out, as they are articles and pronouns too."""
    spelt = ((word, number) for number in range(2, 100) for word in spellings(number, lang))
    return MappingProxyType(dict(spelt))


@lru_cache(maxsize=64)
def months(lang: str) -> Mapping[str, int]:
    """The names of the months, which other languages write as numbers."""
    forms = [MessageFormat(f"{{day,date,{pattern}}}", lang) for pattern in ("MMMM", "LLLL", "MMM")]
    days = [date(2001, month, 15) for month in range(1, 13)]
    return MappingProxyType(
        {folded(f.format({"day": day})).rstrip("."): day.month for f in forms for day in days}
    )


@lru_cache(maxsize=64)
def scales(lang: str) -> Mapping[str, int]:
    """Words such as "million", "Mrd" and "万", and what each multiplies by."""
    found = dict(_OTHER_SCALES)
    for code in (*_ALWAYS, lang):
        for style in ("short", "long") if code == lang else ("long",):
            form = MessageFormat(f"{{n,number,::compact-{style} group-off}}", code)
            for number in (digit * 10**power for power in range(3, 14) for digit in (1, 2, 5)):
                parts = regex.fullmatch(r"(\d+)\s*([\p{L}\p{M}]+)\.?", form.format({"n": number}))
                # A single letter may as well be a unit.
                if parts and not regex.fullmatch(r"\p{Cased}", parts[2]):
                    found[folded(parts[2])] = number // int(parts[1])
    return MappingProxyType(found)


@lru_cache(maxsize=64)
def _spellers(lang: str) -> tuple[MessageFormat, ...]:
    return tuple(MessageFormat(f"{{n,spellout{rule}}}", lang) for rule in _RULES)
