"""Giving a word with no attribute the one that the same word got elsewhere in the corpus."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any

from ...formats.labelled.text import ATTRIBUTES, ROOT, LabelledText
from .matching import Pair
from .trees import UNKNOWN


def filled(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Each labelled translation with its source. They wait on disk until all have been counted."""
    votes: defaultdict[tuple[str, str], Counter[Any]] = defaultdict(Counter)
    with TemporaryFile() as waiting:
        count = 0
        for pair in pairs:
            for key, values, k in _cells(pair[0]):
                if not _is_gap(key[0], values[k]) and (key[0], values[k]) != ("dep", ROOT):
                    votes[key][values[k]] += 1
            pickle.dump(pair, waiting)
            count += 1
        waiting.seek(0)
        for _ in range(count):
            pair = pickle.load(waiting)
            for key, values, k in _cells(pair[0]):
                if _is_gap(key[0], values[k]) and key in votes:
                    values[k] = votes[key].most_common(1)[0][0]
            yield pair


def _cells(text: LabelledText) -> Iterator[tuple[tuple[str, str], Any, int]]:
    for name in text.attributes.keys() & ATTRIBUTES:
        for k, word in enumerate(text.tokenized.words):
            yield (name, word.casefold()), text.attributes[name], k


def _is_gap(name: str, value: Any) -> bool:
    """An empty string is a value: a word may have no morphological features."""
    return value is None or (name, value) == ("dep", UNKNOWN)
