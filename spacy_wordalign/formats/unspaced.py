"""Notice Chinese, Japanese, Thai and the like that nobody has cut into words."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputWarning
from .record import Record, excerpt

_HAN_AND_HIRAGANA = re.compile("[\u3041-\u309f\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
_KATAKANA = re.compile("[\u30a1-\u30ff]")
_THAI_LAO_BURMESE_KHMER = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
# In Han characters. Other scripts spend about two characters where Han spends one.
_LONG_FOR_A_SENTENCE_OF_ONE_WORD = 4
_LONG_FOR_ANY_WORD = 12


def warn_if_unspaced(records: Iterable[Record], sides: set[str]) -> Iterator[Record]:
    """Pass records through. A side that is warned of is removed from `sides`."""
    for record in records:
        for side in sorted(sides):
            if word := _unspaced(getattr(record, side)):
                sides.remove(side)
                warnings.warn(
                    f"{record.place}: {excerpt(word)} is one token in a script with no spaces. "
                    f"To tokenise it, name its language, as in --{side}-lang {_language(word)}",
                    InputWarning,
                    stacklevel=2,
                )
        yield record


def _unspaced(words: Sequence[str]) -> str | None:
    longest = max(words, key=len, default="")
    limit = _LONG_FOR_A_SENTENCE_OF_ONE_WORD if len(words) == 1 else _LONG_FOR_ANY_WORD
    if len(longest) < limit or longest.isascii():
        return None
    light = len(_KATAKANA.findall(longest)) + len(_THAI_LAO_BURMESE_KHMER.findall(longest))
    return longest if len(_HAN_AND_HIRAGANA.findall(longest)) + light / 2 >= limit else None


def _language(word: str) -> str:
    if _THAI_LAO_BURMESE_KHMER.search(word):
        return "th"
    return "ja" if re.search("[\u3041-\u30ff]", word) else "zh"
