"""A revision as keep, delete, add, replace and move operations over spans."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...links import WordAlignment
from ..aligned import target_and_links
from .blocks import Block, blocks, in_order

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

Operation = Literal["keep", "delete", "add", "replace", "move"]


class Edit(NamedTuple):
    """One operation. The `source` of an add and the `target` of a delete are empty spans.

    `moved` is true for a move, and for a replacement that also changed its place.
    """

    op: Operation
    source: Span
    target: Span
    moved: bool = False

    def __repr__(self) -> str:
        return f"Edit({self.op!r}, {self.source.text!r}, {self.target.text!r}, moved={self.moved})"


class Step(NamedTuple):
    """An edit over word indices."""

    op: Operation
    source: range
    target: range
    moved: bool = False


def edits(doc: Doc) -> list[Edit]:
    """The edits that turn `doc` into its target, in target order. Each token is in exactly one.

    Each is an `Edit(op, source, target, moved)`, where `source` and `target` are Spans. The largest
    set of linked words that has the same order on both sides counts as unmoved. A group of links
    with a gap, such as "turn it off" for "disable it", keeps its best linked pair of contiguous
    phrases, and the rest is deleted or added. `op` is one of these:

    keep: the words are linked, equal (case counts) and in order.
    move: the words are linked and equal, but out of order.
    replace: the words are linked and different. `moved` is true if they are out of order too.
    delete: the source's words have no link, and `target` is empty.
    add: the target's words have no link, and `source` is empty.
    """
    target, alignment = target_and_links(doc)
    return [
        Edit(op, doc[old.start : old.stop], target[new.start : new.stop], moved)
        for op, old, new, moved in steps([t.text for t in doc], [t.text for t in target], alignment)
    ]


def apply_edits(source: Doc | Sequence[str], operations: Iterable[Edit]) -> list[str]:
    """The target's words: kept and moved ones are read from `source`, new ones from the edits.

    It raises a ValueError if the source does not fit the edits.
    """
    words = [str(word) for word in source]
    result: list[str] = []
    for edit in operations:
        old = words[edit.source.start : edit.source.end]
        if old != [token.text for token in edit.source]:
            raise ValueError(
                f"{edit!r} does not fit the source, which has {' '.join(old)!r} there."
            )
        result += old if edit.op in ("keep", "move") else [token.text for token in edit.target]
    return result


def steps(source: Sequence[str], target: Sequence[str], links: WordAlignment) -> list[Step]:
    merged: list[Step] = []
    for step in _block_steps(source, target, blocks(links)):
        last = merged[-1] if merged else None
        if (
            last
            and last.op == step.op != "replace"
            and (last.source.stop, last.target.stop) == (step.source.start, step.target.start)
        ):
            merged[-1] = last._replace(
                source=range(last.source.start, step.source.stop),
                target=range(last.target.start, step.target.stop),
            )
        else:
            merged.append(step)
    return merged


def _block_steps(
    source: Sequence[str], target: Sequence[str], found: list[Block]
) -> Iterator[Step]:
    steady = in_order(found)
    used = {i for block in found for i in block.source}
    end = Block(range(len(source), len(source)), range(len(target), len(target)))
    # Where the source resumes after each steady block: what lies between is deleted or moved.
    resumes = iter(sorted(block.source.start for block in [*steady, end]))
    i = j = 0
    due = True
    for block in [*found, end]:
        old, new = block
        if due:
            gap = range(i, next(resumes))
            yield from (Step("delete", range(k, k + 1), range(j, j)) for k in gap if k not in used)
            i, due = gap.stop, False
        if j < new.start:
            yield Step("add", range(i, i), range(j, new.start))
        if block is end:
            return
        same = list(source[old.start : old.stop]) == list(target[new.start : new.stop])
        if block in steady:
            yield Step("keep" if same else "replace", old, new)
            i, due = old.stop, True
        else:
            yield Step("move" if same else "replace", old, new, moved=True)
        j = new.stop
