"""What a picture shows, apart from where it goes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...links import WordAlignment
from ...metrics import AlignmentScores
from ..edits.operations import steps
from .passages import Passage, Starts, passages
from .text import escaped

Word = tuple[int, int]  # the side (0 is the source) and the index


class Line(NamedTuple):
    source: int
    target: int
    score: float
    kind: str


@dataclass
class Scene:
    sides: tuple[Sequence[str], Sequence[str]]
    lines: list[Line]
    caption: str = ""
    word_kinds: dict[Word, str] = field(default_factory=dict)
    starts: Starts | None = None
    """The words that start a sentence, where the pair came as Docs."""
    is_facing: bool = False

    def __post_init__(self) -> None:
        self.lines_of: defaultdict[Word, list[Line]] = defaultdict(list)
        for line in self.lines:
            self.lines_of[0, line.source].append(line)
            self.lines_of[1, line.target].append(line)

    @cached_property
    def passages(self) -> list[Passage]:
        links = WordAlignment([line[:3] for line in self.lines], words=self.sides)
        return passages(links, self.starts, self.is_facing)

    def kind(self, word: Word) -> str:
        return self.word_kinds.get(word, "linked" if self.lines_of[word] else "unlinked")

    def describe(self, word: Word) -> str:
        """The word's links in words, escaped, for tooltips and screen readers."""
        side, k = word
        kind = f" ({self.word_kinds[word]})" if word in self.word_kinds else ""
        links = ", ".join(self.describe_link(line, 1 - side) for line in self.lines_of[word])
        return f"{escaped(self.sides[side][k])}{kind} → {links or 'no link'}"

    def describe_link(self, line: Line, side: int) -> str:
        word = escaped(self.sides[side][line.target if side else line.source])
        note = {"link": f"{line.score:.2f}", "missed": "missed"}
        return f"{word} ({note.get(line.kind, f'{line.kind}, {line.score:.2f}')})"


def links_scene(source: Sequence[str], target: Sequence[str], links: WordAlignment) -> Scene:
    lines = [Line(i, j, s, "possible" if (i, j) in links.possible else "link") for i, j, s in links]
    return Scene((source, target), lines, f"pair score {links.score:.2f}")


def gold_scene(
    source: Sequence[str], target: Sequence[str], links: WordAlignment, gold: WordAlignment
) -> Scene:
    kinds = dict.fromkeys(gold.sure, "correct") | dict.fromkeys(gold.possible, "possible")
    lines = [Line(i, j, score, kinds.get((i, j), "wrong")) for i, j, score in links]
    lines += [Line(i, j, 1.0, "missed") for i, j in sorted(gold.sure - links.pairs)]
    scores = AlignmentScores()
    scores.add(links, gold)
    return Scene((source, target), lines, f"AER {100 * scores.aer:.1f}%")


def edits_scene(source: Sequence[str], target: Sequence[str], links: WordAlignment) -> Scene:
    kinds: dict[Word, str] = {}
    partners: dict[int, range] = {}
    for step in steps(source, target, links):
        kinds.update(
            {(0, i): step.op for i in step.source} | {(1, j): step.op for j in step.target}
        )
        partners.update(dict.fromkeys(step.source, step.target))
    lines = [Line(i, j, score, kinds[0, i]) for i, j, score in links if j in partners[i]]
    return Scene((source, target), lines, "", kinds)
