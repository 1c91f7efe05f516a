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


def warn_if_unspaced(records: Iterable[Record], sides: set[str]) -> Iterator[Record]:
    """Pass records through. A side that is warned of is removed from `sides`."""
    for record in records:
        for side in sorted(sides):
            if problem := _problem(record, side):
                sides.remove(side)
                warnings.warn(f"{record.place}: {problem}", InputWarning, stacklevel=2)
        yield record


def _problem(record: Record, side: str) -> str | None:
    words = getattr(record, side)
    if word := unspaced_word(words):
        tag = language_to_cut(word)
        # A long word from the language's own tokenizer is just a long word.
        if not getattr(record, f"{side}_tokenized") or getattr(record, f"{side}_lang") != tag:
            return (
                f"{excerpt(word)} is one token in a script with no spaces. "
                f"To tokenise it, name its language, as in --{side}-lang {tag}"
            )
    elif len(words) == 1 and sum(map(_is_word, words[0].split())) > 2:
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
    length = (len(UNSPACED.findall(longest)) + len(_HAN_AND_HIRAGANA.findall(longest))) / 2
    return longest if length >= limit else None
