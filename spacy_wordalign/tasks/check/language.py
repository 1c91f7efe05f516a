"""A translation that is still in the source's language, or is in a third one."""

import math
import warnings
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

import regex

from ...errors import InputWarning
from ...tokenization.scripts import UNSPACED
from .fault import Fault
from .linked_text import LinkedText
from .locales import locale_of
from .stop_words import stop_words

NEEDS_EXTRA = (
    "the language of the translations is not checked without pip install 'spacy-wordalign[check]'"
)

_PLAIN_WORD = regex.compile(r"[\p{L}\p{M}]+(?:['’-][\p{L}\p{M}]+)*[.,:;!?…।]*")
_QUOTED = regex.compile(r"""["“„«‘`「『(][^"“”«»`「」『』()]*["”“»’'`」』)]|(?<!\w)'[^']*'(?!\w)""")
_COPIED_WORDS = 3  # in lower case, for a whole text; twice as many for a part of one
_LETTERS = 15
# The lead of the likeliest language over the declared one, in nats by the root of the bytes.
_LEAD = 3.5
_IDENTIFIER_NAMES = {"nb": "no", "kmr": "ku"}


def untranslated_faults(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    """Names, commands and quotations stay as they are, so only running text counts."""
    if source.lang and source.lang == target.lang:
        return
    old, new = ([x for x in side.plain_words if x[:1].isalnum()] for side in (source, target))
    if old == new or source.prose.split() == target.prose.split():
        if _is_running_text(target.prose, source.lang, _COPIED_WORDS - 1):
            left, right = (side.trimmed(0, len(side.text)) for side in (source, target))
            yield Fault("untranslated", left, right, 0.9, "the same as the source")
        return
    unquoted = _QUOTED.sub(lambda x: "\n" * len(x[0]), target.prose)
    words, start = list(regex.finditer(r"[^ ]+", unquoted)), 0
    while start < len(words):
        stop = start
        while stop < len(words) and _is_copy(words[start], words[stop], source.prose):
            stop += 1
        if stop > start:
            offsets = words[start].start(), words[stop - 1].end()
            if _is_running_text(copy := unquoted[slice(*offsets)], source.lang, 2 * _COPIED_WORDS):
                at = source.prose.index(copy.rstrip(".,:;!?"))
                original = at, at + len(copy.rstrip(".,:;!?"))
                yield Fault("untranslated", original, offsets, 0.7, "the same as in the source")
        start = max(stop, start + 1)


def _is_copy(first: regex.Match[str], last: regex.Match[str], source: str) -> bool:
    copy = first.string[first.start() : last.end()].rstrip(".,:;!?")
    return "\n" not in last[0] and copy in source


def _is_running_text(text: str, lang: str | None, least: int) -> bool:
    if len(UNSPACED.findall(text)) >= 4 * least:
        return True
    pieces = [piece.strip("\"'“”‘’") for piece in text.split()]
    words = [x.rstrip(".,:;!?…") for x in pieces if _PLAIN_WORD.fullmatch(x)]
    lower = [word for word in words if word == word.lower() and len(word) > 1]
    if len(words) <= max(least, 0.7 * len(pieces)):
        return False
    common = stop_words(lang)
    if len(lower) < least:  # a headline is longer than a name
        return len(words) > 3 * least and not common.isdisjoint(map(str.lower, words))
    is_sentence = words[0].istitle() and (len(lower) > least or text.rstrip()[-1] in ".?!")
    return is_sentence or not common or not common.isdisjoint(lower)


def can_identify() -> bool:
    return find_spec("py3langid") is not None


def language_faults(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    """The words that the source has too, such as names, say nothing about the language."""
    if target.lang is None:
        return
    if not can_identify():
        warnings.warn(NEEDS_EXTRA, InputWarning, stacklevel=1)
        return
    copied = set(regex.findall(r"[\p{L}\p{M}]{3,}", source.prose.lower()))
    text = regex.sub(
        r"[\p{L}\p{M}]+", lambda x: "" if x[0].lower() in copied else x[0], target.prose
    )
    text = " ".join(regex.sub(r"[^\p{L}\p{M}'’]+", " ", text).split())
    if len(text) + 2 * len(UNSPACED.findall(text)) < _LETTERS:
        return
    ranking = dict(_identifier().rank(text.lower()))
    declared, likeliest = _IDENTIFIER_NAMES.get(target.lang, target.lang), next(iter(ranking))
    if declared in ranking and (names := locale_of("en")):
        lead = (ranking[likeliest] - ranking[declared]) / math.sqrt(len(text.encode()))
        if lead > _LEAD and likeliest in names.languages and likeliest != "zxx":
            message = f"looks like {names.languages[likeliest]}, not {names.languages[declared]}"
            whole = target.trimmed(0, len(target.text))
            yield Fault("language", None, whole, 1 - 0.5 ** (lead / _LEAD), message)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
