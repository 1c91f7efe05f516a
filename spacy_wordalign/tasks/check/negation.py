"""A negation that only one of the two texts has."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import regex

from ...tokenization.text import Offsets
from .fault import Fault
from .linked_text import LinkedText
from .stop_words import stop_words

_SAME_WORDS = {"bs": "hr"}
_NEAR = 2  # tokens to each side, which a negation may be folded into
_UNMATCHED, _MATCHED = 0.3, 0.6  # probabilities of a counterpart
_PARTICLE = 5  # letters; a longer word has a meaning of its own beside the negation


def negation_faults(source: LinkedText, target: LinkedText) -> Iterator[Fault]:
    for offsets, score in _alone(source, target):
        yield Fault("negation", offsets, None, score, "not in the translation")
    for offsets, score in _alone(target, source, is_translation=True):
        yield Fault("negation", None, offsets, score, "not in the source")


def _alone(
    own: LinkedText, other: LinkedText, *, is_translation: bool = False
) -> Iterator[tuple[Offsets, float]]:
    """A negation may come back as a negation anywhere, or as a word such as "impossible".

    Translators often put a word as a negation, such as "expired" as "no longer valid".
    """
    if not (found := _find(own, "negates")):
        return
    negations, negative = _tokens(own, "negates"), _tokens(own, "may")
    sure, possible = _tokens(other, "negates"), _tokens(other, "may")
    for offsets in found:
        if not (run := own.run(*offsets)):
            continue
        near = set(range(max(0, run.start - _NEAR), min(len(own), run.stop + _NEAR)))
        linked, score = own.linked(*offsets), own.score(*offsets)
        around = {j + step for k in near for j in own.links[k] for step in (-1, 0, 1)}
        around &= set(range(len(other)))
        taken = (negations | negative) - near  # a word that translates one of these is no answer
        if linked & (sure | possible) or any(taken.isdisjoint(other.links[j]) for j in sure):
            continue
        if any(
            other.scores[j] < _UNMATCHED or (near - negative).intersection(other.links[j])
            for j in possible
        ):
            continue
        if not _patterns(other.lang):  # only the links can tell, and an ending may be the negation
            if linked or any(other.lengths[j] and not other.links[j] for j in around):
                continue
        elif score >= _MATCHED and sum(own.lengths[k] for k in run) <= _PARTICLE:
            common = stop_words(other.lang)
            only = [j for j in linked if is_translation or set(other.links[j]) <= set(run)]
            if any(other.plain_words[j] not in common for j in only):  # a negative that we lack
                continue
        yield offsets, 0.9 - 0.3 * score


def _find(side: LinkedText, key: str) -> list[Offsets]:
    pattern = _patterns(side.lang).get(key)
    return [x.span() for x in pattern.finditer(side.prose)] if pattern else []


def _tokens(side: LinkedText, key: str) -> set[int]:
    return {k for offsets in _find(side, key) for k in side.run(*offsets)}


@cache
def _patterns(lang: str | None) -> dict[str, regex.Pattern[str]]:
    table = tomllib.loads(files(__package__).joinpath("negation.toml").read_text("utf-8"))
    entry = table.get(_SAME_WORDS.get(lang or "", lang or ""), {})
    return {
        key: regex.compile("|".join(map(_word, x.split())), regex.I) for key, x in entry.items()
    }


def _word(pattern: str) -> str:
    start, end = (
        "" if open_ended else r"\b" for open_ended in (pattern[0] == "~", pattern[-1] == "~")
    )
    return f"{start}(?:{pattern.strip('~')}){end}"
