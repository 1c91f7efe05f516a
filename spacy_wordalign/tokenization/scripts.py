"""Which scripts have no spaces between words.

The strings go inside the brackets of a character class, in a pattern for the `regex` package.
"""

import regex

KATAKANA = r"\p{Katakana}ーｰ"
KANA = rf"\p{{Hiragana}}{KATAKANA}"
SOUTHEAST_ASIAN = r"\p{Line_Break=Complex_Context}"
"""The letters and marks of Thai, Lao, Khmer, Burmese and the Tai scripts, without their digits."""
_TIBETAN = r"\u0f0b\u0f40-\u0fbc"  # the letters, and the dot between syllables

UNSPACED_SCRIPTS = rf"\p{{Han}}{KANA}{SOUTHEAST_ASIAN}{_TIBETAN}"
ATTACHING_SCRIPTS = rf"{UNSPACED_SCRIPTS}\p{{Hangul}}"
"""Korean has spaces, but it too writes a particle or a unit right after a name or a number."""

UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")
"""One character of a script with no spaces between words."""
SPACE_ENDS_A_PHRASE = regex.compile(r"[\p{Thai}\p{Lao}]")
"""One character of a script in which a space, and no mark, ends a sentence or a phrase."""

# spaCy's Tibetan rules cut at spaces, which end clauses. `und` asks for ICU.
_LANGUAGES = {
    "th": r"\p{Thai}",
    "lo": r"\p{Lao}",
    "my": r"\p{Myanmar}",
    "km": r"\p{Khmer}",
    "ja": KANA,
    "zh": r"\p{Han}",
}
UNSPACED_LANGUAGES = frozenset(_LANGUAGES)
"""The languages whose tokenizers find words without the help of spaces."""


def language_to_cut(text: str) -> str:
    """The tag of a tokenizer that finds the words of some text in an unspaced script."""
    return next((tag for tag, x in _LANGUAGES.items() if regex.search(f"[{x}]", text)), "und")
