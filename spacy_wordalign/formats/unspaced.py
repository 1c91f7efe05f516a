"""Notice Chinese, Japanese, Thai and the like that nobody has cut into words."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputWarning
from .record import Record, excerpt

_HAN_AND_HIRAGANA = re.compile("[\u3041-\u309f\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
# spaCy's Tibetan rules cut at spaces, which end clauses. `und` asks for ICU.
_SCRIPTS = {
    "th": "\u0e00-\u0e7f",
    "lo": "\u0e80-\u0eff",
    "und": "\u0f00-\u0fff",
    "my": "\u1000-\u109f",
    "km": "\u1780-\u17ff",
    "ja": "\u3041-\u30ff",
}
_LIGHT = re.compile("[\u30a1-\u30ff\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff]")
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
    if word := _unspaced(words):
        tag = _language(word)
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


def _unspaced(words: Sequence[str]) -> str | None:
    longest = max(words, key=len, default="")
    limit = _LONG_FOR_A_SENTENCE_OF_ONE_WORD if len(words) == 1 else _LONG_FOR_ANY_WORD
    if len(longest) < limit or longest.isascii():
        return None
    light = len(_LIGHT.findall(longest))
    return longest if len(_HAN_AND_HIRAGANA.findall(longest)) + light / 2 >= limit else None


def _language(word: str) -> str:
    return next((tag for tag, span in _SCRIPTS.items() if re.search(f"[{span}]", word)), "zh")
