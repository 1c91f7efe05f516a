"""Words that the translation repeats and the source does not, as a stuck decoder does."""

from collections.abc import Iterator
from itertools import groupby

import regex

from ...tokenization.scripts import UNSPACED, UNSPACED_SCRIPTS
from ...tokenization.text import Offsets
from .fault import Fault
from .linked_text import LinkedText

# A tokenizer may cut each repetition of a word in an unspaced script differently.
_UNIT = regex.compile(
    rf"(?=[{UNSPACED_SCRIPTS}])\X|[\w--[{UNSPACED_SCRIPTS}]]+|\n+", regex.VERSION1
)
_STUTTER = regex.compile(r"(\p{L}{1,12}?)\1{5,}")
_LONGEST_PHRASE = 60
# Grammar doubles words and short phrases. It seldom says one three times, or a long one twice.
_LONG_PHRASE = 20  # letters


def repetition_faults(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    if not (repeats := sorted(_repeats(target), key=lambda x: x[0][0] - x[0][1])):
        return
    most = max((times for _, times in _repeats(source, lenient=True)), default=1)
    taken: set[int] = set()
    for offsets, times in repeats:
        if times > most + (most > 1) and taken.isdisjoint(range(*offsets)):
            taken.update(range(*offsets))
            yield Fault("repetition", None, offsets, 1 - 0.6**times, f"{times} times in a row")


def _repeats(side: LinkedText, *, lenient: bool = False) -> Iterator[tuple[Offsets, int]]:
    """Each stretch that is one phrase over and over, and how often."""
    units = list(_UNIT.finditer(side.prose))
    words = [x[0].lower() if x[0][0] != "\n" else side.text[slice(*x.span())] for x in units]
    for period in range(1, min(len(words) // 2, _LONGEST_PHRASE) + 1):
        start = 0
        for same, run in groupby(a == b for a, b in zip(words, words[period:], strict=False)):
            length = sum(1 for _ in run)
            if same and (times := length // period + 1) > 1:
                phrase = "".join(x[0] for x in units[start : start + period])
                letters = sum(2 if UNSPACED.match(c) else c.isalpha() for c in phrase)
                is_long = period > 2 and letters >= _LONG_PHRASE
                if letters > 1 and (times > 2 or is_long or lenient):
                    yield (units[start].start(), units[start + times * period - 1].end()), times
            start += length
    for found in _STUTTER.finditer(side.prose):
        if len(found[0]) > 2 * _LONG_PHRASE or (lenient and len(found[1]) == 1):
            yield found.span(), len(found[0]) // len(found[1])
