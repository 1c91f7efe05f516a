"""The words of one side of a corpus that are too common to begin or end a term."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path
from typing import NamedTuple

from ...errors import InputError
from ...tokenization import language_of

_LEAST_COVERAGE = 0.2  # of a side's words, for a stop list to be taken for its language
_LEAST_SENTENCES = 50
# Shares of the sentences, for a word of a stop list and for any word of a language with none.
_FREQUENT = 0.03
_COMMON = 0.1


class FunctionWords(NamedTuple):
    """`lang` names spaCy's stop list, or is None if these are the corpus's commonest words.

    Stop lists also hold words such as "name" and "back". The `sure` ones are frequent too.
    """

    words: frozenset[str]
    sure: frozenset[str]
    lang: str | None


def function_words(sentences: Sequence[Sequence[str]], tag: str | None) -> FunctionWords:
    """The stop list of the language `tag`, or else the list that covers most of the text."""
    spread = Counter(word for words in sentences for word in set(map(str.lower, words)))

    def found_in(share: float) -> frozenset[str]:
        least = share * len(sentences) if len(sentences) >= _LEAST_SENTENCES else len(sentences)
        return frozenset(word for word, count in spread.items() if count > least)

    lang = _language(sentences, tag)
    if lang is None:
        return FunctionWords(found_in(_COMMON), found_in(_COMMON), None)
    words = _load(_stop_lists()[lang])
    return FunctionWords(words, words & found_in(_FREQUENT), lang)


def _language(sentences: Sequence[Sequence[str]], tag: str | None) -> str | None:
    lists = _stop_lists()
    with suppress(InputError):  # a file may declare a language such as x-pseudo
        if tag and (lang := language_of(tag)) not in ("und", "xx"):
            return lang if lang in lists else None
    counts = Counter(w.lower() for words in sentences for w in words if w[:1].isalpha())
    covered = {name: sum(counts[w] for w in _load(path)) for name, path in lists.items()}
    best = max(covered, key=lambda name: (covered[name], name == "en"))
    return best if covered[best] > _LEAST_COVERAGE * counts.total() else None


def _stop_lists() -> dict[str, Path]:
    spec = find_spec("spacy")
    assert spec is not None and spec.origin is not None
    paths = Path(spec.origin).parent.glob("lang/*/stop_words.py")
    return {path.parent.name: path for path in sorted(paths)}


def _load(path: Path) -> frozenset[str]:
    """Importing the module would also compile its language's tokenizer rules, for every list."""
    return frozenset(run_path(str(path))["STOP_WORDS"])
