"""Words and sentences by ICU's rules, which cover every script and need no model."""

import re

from icu4py.breakers import SentenceBreaker, WordBreaker

Offsets = list[tuple[int, int]]

# Khmer, Lao, Thai and Burmese often have a zero-width space between words.
_VISIBLE = re.compile(r"[^\s\u200b\ufeff]+")


def word_offsets(text: str, lang: str) -> Offsets:
    return [
        word.span()
        for start, end in WordBreaker(text, lang).segments()
        for word in _VISIBLE.finditer(text, start, end)
    ]


def sentence_offsets(text: str, lang: str) -> Offsets:
    """Each sentence's `(start, end)` without the whitespace around it. A line break ends one."""
    found = []
    # With `ss=standard`, the language's abbreviations such as "Mr." end no sentence.
    for start, end in SentenceBreaker(text, f"{lang}@ss=standard").segments():
        if sentence := text[start:end].strip():
            first = text.index(sentence[0], start)
            found.append((first, first + len(sentence)))
    return found
