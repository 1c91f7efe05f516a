"""The order in which words stand on a line, after Unicode's bidirectional algorithm."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, Self

_DIRECTIONS = {"L": "L", "R": "R", "AL": "R"}
_BRACKETS = {"Ps": "(", "Pe": ")"}
# Over the words' classes: a run takes in its numbers, and the punctuation that it encloses.
_RUN = r"{0}(?:\.*+(?:[{0}0]|\([{0}0.]*+\)))*"
_RIGHT_TO_LEFT_SHARE = 0.4


class Direction(NamedTuple):
    """Whether a text runs from the right, and whether each of its words does."""

    text: bool
    words: list[bool]

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        """Right-to-left text is full of Latin names, so it need not have most of the words."""
        classes = "".join(map(_class, words))
        letters = re.sub("[^LR]", "", classes)
        text = letters[:1] == "R" or letters.count("R") > _RIGHT_TO_LEFT_SHARE * len(letters)
        each = [text] * len(words)
        for run in re.finditer(_RUN.format("L" if text else "R"), classes):
            each[run.start() : run.end()] = [not text] * len(run[0])
        return cls(text, each)

    def left_to_right(self, row: Sequence[int]) -> list[int]:
        """These words, given in reading order, as they stand on one line."""
        runs = [list(run) for _, run in groupby(row, self.words.__getitem__)]
        runs = [run[::-1] if self.words[run[0]] else run for run in runs]
        return [k for run in (runs[::-1] if self.text else runs) for k in run]


def _class(word: str) -> str:
    """L or R by the first letter, 0 for a number, a bracket, or a dot for anything else."""
    for character in word:
        if direction := _DIRECTIONS.get(unicodedata.bidirectional(character)):
            return direction
    if any(map(str.isdigit, word)):
        return "0"
    return _BRACKETS.get(unicodedata.category(word), ".") if len(word) == 1 else "."
