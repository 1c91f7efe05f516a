"""How well a target word suits an element's edge, from spelling and punctuation alone."""

import unicodedata

import regex

from ...tokenization.text import TokenizedText

_STOP = regex.compile(r"\p{Sentence_Terminal}")
_QUOTE = regex.compile(r"\p{Quotation_Mark}")


def opening(source: TokenizedText, i: int, target: TokenizedText, j: int) -> float:
    """The worth of starting at target word `j` an element that starts at source word `i`."""
    return _inside(source.words[i], target.words[j]) + _outside(source, i, target, j, -1)


def closing(source: TokenizedText, i: int, target: TokenizedText, j: int) -> float:
    """The worth of ending at target word `j` an element that ends at source word `i`."""
    return _inside(source.words[i], target.words[j]) + _outside(source, i, target, j, 1)


def _inside(source: str, target: str) -> float:
    if _kind(source) == _kind(target):
        return 0.0 if _kind(source) == "word" else 0.5
    return -1.5 if "word" in (_kind(source), _kind(target)) else 0.0


def _outside(source: TokenizedText, i: int, target: TokenizedText, j: int, step: int) -> float:
    old, new = _neighbour(source, i + step), _neighbour(target, j + step)
    return 0.2 if old == new != "word" else 0.0


def _neighbour(text: TokenizedText, k: int) -> str:
    return _kind(text.words[k]) if 0 <= k < len(text.words) else "stop"


def _kind(word: str) -> str:
    if any(map(str.isalnum, word)):
        return "word"
    if _STOP.match(word):
        return "stop"
    return "quote" if _QUOTE.match(word) else unicodedata.category(word[0])
