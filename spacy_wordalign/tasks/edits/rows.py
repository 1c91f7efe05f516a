"""A pair's edit operations and EditNTS program as a JSON object."""

from typing import Any

from ...formats.record import Record
from ...links import WordAlignment
from .editnts import program_for
from .operations import steps

VERSION = 1


def edit_row(record: Record) -> dict[str, Any]:
    """The record's own columns come first, with `input_` before a name that is taken."""
    source, target, links = record.source, record.target, record.alignment or WordAlignment()
    left, right = record.located()
    operations = []
    for op, old, new, moved in steps(source, target, links):
        before, after = left.text_of(old), right.text_of(new)
        runs = {"source": [old.start, old.stop], "target": [new.start, new.stop]}
        operations.append(
            {"op": op, **runs, "source_text": before, "target_text": after, "moved": moved}
        )
    row = {
        "version": VERSION,
        "source": source,
        "target": target,
        "edits": operations,
        "editnts": program_for(source, target, links),
    } | ({"error": record.error} if record.error else {})
    return {
        f"input_{key}" if key in row else key: value for key, value in record.extra.items()
    } | row
