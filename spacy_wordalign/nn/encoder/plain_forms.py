"""Plainer spellings of a word, for when the encoder cannot read it as it is written."""

import unicodedata

import regex

# Ligatures, presentation forms, full-width and half-width forms, circled and mathematical letters.
_TYPOGRAPHIC = regex.compile(
    "[\u017f\u2460-\u24ea\ufb00-\ufdff\ufe70-\ufefc\uff01-\uffee\U0001d400-\U0001d7ff]+"
)
# Everyday Hebrew, Arabic and Syriac leave out vowel points and cantillation, and Cyrillic its
# stress marks. Marks that are part of a language's spelling (Indic, Thai, Vietnamese) are not here.
_OPTIONAL_MARKS = regex.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u0711\u0730-\u074a]"
    "|(?<=\\p{Cyrillic})[\u0300\u0301]|(?<=\\p{L}\\p{M}*)[\u05be\u05c0\u05c3]+$"
)
# The sign before a menu's access key, as in "S_ave". "R&D" has none.
_MNEMONIC = regex.compile(r"(?<=^\p{L}+)[_&~](?=\p{Ll}[\p{L}\p{M}]*$)")
_POLYTONIC = regex.compile("[\u1f00-\u1fff]")
_MONOTONIC = str.maketrans("\u0300\u0342", "\u0301\u0301", "\u0313\u0314\u0345\u0304\u0306")
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}]\p{M}*)\p{M}")


def plain_form(word: str) -> str:
    """An NFC word as everyday text spells it. Polytonic Greek becomes monotonic, accents kept."""
    plain = _TYPOGRAPHIC.sub(lambda found: unicodedata.normalize("NFKC", found[0]), word)
    plain = _OPTIONAL_MARKS.sub("", plain).replace("\u0671", "\u0627")  # alef wasla
    plain = _MNEMONIC.sub("", plain)
    if _POLYTONIC.search(plain):
        plain = unicodedata.normalize("NFD", plain).translate(_MONOTONIC)
    return unicodedata.normalize("NFC", plain).strip() or word


def without_accents(word: str) -> str:
    """The last resort for a word that would be the unknown piece."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFKC", bare).strip() or word
