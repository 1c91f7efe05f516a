"""A file whose targets can be given tags, with every other byte left as it was."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .spelling import Insertion

REASONS = {
    "partly tagged": "the target has only some of the source's codes",
    "locked": 'it has or inherits translate="no"',
    "approved": "its state says that the translation has passed its review",
    "tied": "it shares codes with another segment, which has them already or is left alone",
}
"""The states of a `Unit` that its user is to be told of."""


class Unit(NamedTuple):
    """A source that has tags, and its target.

    state: "plain" if the target is text alone and may be changed, and otherwise "untranslated",
        "tagged", "partly tagged", "locked", "approved" or "tied" to another segment.
    span: the target's bytes in the file, once that is UTF-8.
    is_message: both texts are a program's strings, with any entities and mnemonics still in them.
    originals: what the codes that have a `dataRef` stand for.
    tie: the same for the segments between which a pair of codes runs. All change, or none.
    """

    id: str | None
    place: str
    source_markup: str
    target_text: str
    source_lang: str | None
    target_lang: str | None
    state: str = "plain"
    span: tuple[int, int] = (0, 0)
    is_message: bool = False
    originals: Mapping[str, str] = {}
    tie: object = None


@dataclass
class EditableFile:
    """`insert` takes a target as the file writes it, and tags for offsets in its text."""

    data: bytes
    encoding: str
    units: list[Unit]
    insert: Callable[[str, Sequence[Insertion]], str]

    def with_tags(self, targets: Iterable[tuple[Unit, Sequence[Insertion]]]) -> bytes:
        pieces, position = [], 0
        for unit, tags in sorted(targets, key=lambda item: item[0].span):
            start, end = unit.span
            pieces.append(self.data[position:start].decode())
            pieces.append(self.insert(self.data[start:end].decode(), tags))
            position = end
        pieces.append(self.data[position:].decode())
        return "".join(pieces).encode(self.encoding, "xmlcharrefreplace")
