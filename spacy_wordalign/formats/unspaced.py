"""Notice Chinese, Japanese, Thai and the like that nobody has cut into words."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

import regex

from ..errors import InputWarning
from ..tokenization.scripts import UNSPACED, language_to_cut
from .record import Record, excerpt

_HAN_AND_HIRAGANA = regex.compile(r"[\p{Han}\p{Hiragana}]")
# In Han characters. Other scripts spend about two characters where Han spends one.
_LONG_FOR_A_SENTENCE_OF_ONE_WORD = 4
_LONG_FOR_ANY_WORD = 12
_BETWEEN_NAMES = regex.compile("[·・‧]")


def warn_if_unspaced(records: Iterable[Record], sides: set[str]) -> Iterator[Record]:
    """Pass records through. A side that is warned of is removed from `sides`.

    Tokens that a file lists, or that a word breaker found, are words however long they are.
    """
    for record in records:
        for side in sorted(sides):
            is_final = getattr(record, f"{side}_tokenized") and side not in record.cut_at_spaces
            if not is_final and warn_of_phrase(getattr(record, side), side, record.place):
                sides.remove(side)
        yield record


def warn_of_phrase(words: Sequence[str], side: str, place: str) -> bool:
    """Warn if cutting at spaces left a whole phrase as one of `words`, and say whether it did."""
    if problem := _problem(words, side):
        warnings.warn(f"{place}: {problem}", InputWarning, stacklevel=3)
    return bool(problem)


def _problem(words: Sequence[str], side: str) -> str | None:
    if word := unspaced_word(words):
        return (
            f"{excerpt(word)} is one token in a script with no spaces. "
            f"To tokenise it, name its language, as in --{side}-lang {language_to_cut(word)}"
        )
    if len(words) == 1 and sum(map(_is_word, words[0].split())) > 2:
        return (
            f"{excerpt(words[0])} is one token, because its spaces are no-break or other Unicode "
            f"spaces. To tokenise it, name its language with --{side}-lang"
        )
    return None


def _is_word(text: str) -> bool:
    return not text.isdigit()  # "1 000 000" is one number


def unspaced_word(words: Sequence[str]) -> str | None:
    """The longest word, if it is a whole phrase in a script with no spaces."""
    longest = max(words, key=len, default="")
    limit = _LONG_FOR_A_SENTENCE_OF_ONE_WORD if len(words) == 1 else _LONG_FOR_ANY_WORD
    if len(longest) < limit or longest.isascii():
        return None
    part = max(_BETWEEN_NAMES.split(longest), key=len)
    length = (len(UNSPACED.findall(part)) + len(_HAN_AND_HIRAGANA.findall(part))) / 2
    return longest if length >= limit else None
