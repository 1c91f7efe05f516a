"""The sentence pairs of a text, and what can truthfully be said of a sentence that has none."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import groupby
from typing import NamedTuple

from ...links import WordAlignment
from ...tokenization.sentences import starts_among_tokens
from ..sentences.grouping import group_sentences

Starts = tuple[Sequence[int], Sequence[int]]

_ABSENT = ("only in the source", "only in the target")
_UNPAIRED = ("not paired with a target sentence", "not paired with a source sentence")
# Articles and the like find partners even in a sentence that the other side lacks.
_STRAY_SHARE = 0.25


class Passage(NamedTuple):
    source: range
    target: range
    note: str = ""


def passages(links: WordAlignment, starts: Starts | None, is_facing: bool) -> list[Passage]:
    """Every word in one passage. `starts` holds the words that start a sentence, if known.

    `is_facing` is what `facing` says of the whole pair, among the pairs of its page.
    """
    assert links.words is not None
    source, target = links.words
    whole = Passage(range(len(source)), range(len(target)))
    if not (source and target):
        return [whole._replace(note=(_UNPAIRED if is_facing else _ABSENT)[not source])]
    starts = starts or (starts_among_tokens(source), starts_among_tokens(target))
    if not links or max(map(len, starts)) < 2:
        return [whole]
    pairs = [group.tokens for group in group_sentences(links, starts)]
    if not any(map(all, pairs)):
        return [whole]
    linked = [{link[side] for link in links.triples} for side in (0, 1)]

    def is_unlinked(side: int, run: range) -> bool:
        letters = {k: sum(map(str.isalnum, (source, target)[side][k])) for k in run}
        found = sum(count for k, count in letters.items() if k in linked[side])
        return found <= _STRAY_SHARE * sum(letters.values())

    def note(runs: tuple[range, range], is_facing: bool) -> str:
        side = int(not runs[0])
        return (_ABSENT if not is_facing and is_unlinked(side, runs[side]) else _UNPAIRED)[side]

    marked = zip(pairs, facing(pairs), strict=True)
    return [Passage(*runs, "" if all(runs) else note(runs, x)) for runs, x in marked]


def facing(pairs: Iterable[tuple[Sized, Sized]]) -> Iterator[bool]:
    """For each pair, whether both sides have text left over there: it may be a free translation."""
    for _, stretch in groupby(pairs, all):
        lacks_source = [not source for source, _ in stretch]
        yield from [len(set(lacks_source)) == 2] * len(lacks_source)
