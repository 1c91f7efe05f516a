"""Words and sentences by ICU's rules, which cover every script and need no model."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import regex

from .scripts import UNSPACED
from .text import Offsets

# Khmer, Lao, Thai and Burmese often have a zero-width space between words.
_VISIBLE = re.compile(r"[^\s\u200b\ufeff]+")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LAST_WORD = regex.compile(r"(?r)(\p{L}{3,})\.\s*")
# Matched backwards from a sentence's end. The second is for when a straight quotation is open.
_OPENING = [regex.compile(rf"(?r){quote}[\p{{Ps}}\p{{Pi}}]*") for quote in ("", '"?')]


def word_offsets(text: str, lang: str) -> list[Offsets]:
    return [
        word.span()
        for start, end in _segments("WordBreaker", text, lang)
        for word in _VISIBLE.finditer(text, start, end)
    ]


def sentence_offsets(text: str, lang: str) -> list[Offsets]:
    """Each sentence's `(start, end)` without the whitespace around it. A line break ends one."""
    found = []
    segments = pairwise([0, *_sentence_ends(text, lang)])
    for start, end in pairwise([0, *_before_opening_marks(text, segments)]):
        if sentence := text[start:end].strip():
            first = text.index(sentence[0], start)
            found.append((first, first + len(sentence)))
    return found


def _sentence_ends(text: str, lang: str) -> Iterator[int]:
    """With `ss=standard`, the language's abbreviations such as "Mr." end no sentence.

    ICU also finds them inside words, so that German's "r." would hide the stop after "Uhr".
    """

    def ends(text: str, locale: str = f"{lang}@ss=standard") -> list[int]:
        return [end for _, end in _segments("SentenceBreaker", text, locale)]

    sure = set(ends(text))
    for start, end in pairwise([0, *ends(text, lang)]):
        word = None if end in sure else _LAST_WORD.match(text, start, end)
        if end in sure or (word and len(ends(f"{word[1][1:]}. A")) == 1):
            yield end


def _before_opening_marks(text: str, sentences: Iterable[Offsets]) -> Iterator[int]:
    """The sentences' ends. With no space after a stop, ICU takes any mark for a closing one."""
    quoted = False  # straight quotation marks take turns within a line
    for start, end in sentences:
        sentence = text[start:end]
        quoted = quoted != sentence.count('"') % 2 and not sentence.endswith("\n")
        marks = _OPENING[quoted].match(sentence)
        yield end - len(marks[0]) * bool(end < len(text) and UNSPACED.search(sentence))


def _segments(kind: str, text: str, locale: str) -> Iterator[Offsets]:
    """ICU's own offsets count UTF-16 units, so these are summed from the lengths of its pieces."""
    from icu4py import breakers  # Tokenised text is read without it.

    breaker = getattr(breakers, kind)
    pieces = breaker(_SURROGATE.sub("\ufffd", text), locale)  # it refuses half an emoji
    return pairwise(accumulate(map(len, pieces), initial=0))
