"""The sentence pairs of a text, and what can truthfully be said of a sentence that has none."""

from collections.abc import Sequence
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


def passages(links: WordAlignment, starts: Starts | None) -> list[Passage]:
    """Every word in one passage. `starts` holds the words that start a sentence, if known."""
    assert links.words is not None
    source, target = links.words
    whole = Passage(range(len(source)), range(len(target)))
    if not (source and target):
        return [whole._replace(note=_ABSENT[not source])]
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

    result = []
    for paired, stretch in groupby(pairs, all):
        if paired:
            result += [Passage(*runs) for runs in stretch]
            continue
        alone = [(int(not runs[0]), runs) for runs in stretch]
        # Sentences left over on both sides, in one place, may be a free translation.
        facing = len({side for side, _ in alone}) == 2
        for side, runs in alone:
            notes = _ABSENT if not facing and is_unlinked(side, runs[side]) else _UNPAIRED
            result.append(Passage(*runs, notes[side]))
    return result
