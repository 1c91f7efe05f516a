"""The part of a file that a page shows: each pair's label, and what is left out."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from ...formats import Record

_MOST_NAMED = 10


@dataclass(frozen=True)
class Excerpt:
    """Consecutive records from the pair numbered `first`, and how many follow (None if some do,
    but were not counted)."""

    records: Sequence[Record]
    first: int = 1
    following: int | None = 0

    @property
    def numbered(self) -> list[tuple[int, Record]]:
        return list(enumerate(self.records, self.first))

    def omissions(self, *, one_sided: str) -> list[str]:
        """Sentences for the page. `one_sided` says what it does with a pair that lacks a side."""
        notes = []
        last = self.first + len(self.records) - 1
        if self.first > 1 or self.following != 0:
            total = "a longer input" if self.following is None else f"{last + self.following:,}"
            notes.append(
                f"This page has only pairs {self.first:,} to {last:,} of {total}. "
                "For others, give wordalign show another --start or --limit."
            )
        skipped: list[str] = []
        empty: list[str] = []
        halves: list[str] = []
        for number, record in self.numbered:
            place = _place(record) or f"pair {number}"
            if record.error:
                skipped.append(f"{place} ({record.error})")
            elif not (record.source and record.target):
                (halves if record.source or record.target else empty).append(place)
        for what, places in (
            ("skipped", skipped),
            ("left out as empty or untranslated", empty),
            (f"with text on one side only, {one_sided}", halves),
        ):
            if count := len(places):
                named = "; ".join(places[:_MOST_NAMED])
                rest = f"; and {count - _MOST_NAMED:,} more" * (count > _MOST_NAMED)
                notes.append(f"{count:,} pair{'s' * (count > 1)} {what}: {named}{rest}.")
        return notes


def label(number: int, record: Record) -> str:
    """The number that `--start` counts, the file and line or unit, and the user's own id."""
    ids = [
        f"id {x}" for key, x in record.extra.items() if key.lower() == "id" and x not in ("", None)
    ]
    return " · ".join(filter(None, [f"Pair {number}", _place(record), *ids]))


def _place(record: Record) -> str:
    """A page is sent to others, so it does not name the folder."""
    path, comma, rest = (record.text_place or record.place).partition(", ")
    return os.path.basename(path) + comma + rest
