"""What became of each sentence between two drafts of a document."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from ...formats.record import Record
from ...links import WordAlignment
from .blocks import Block, in_order
from .rows import edit_row


def draft_rows(sentence_pairs: Iterable[Record]) -> Iterator[dict[str, Any]]:
    """Each pair's `edit_row`, with its `change` and whether it `moved` within its document."""
    for _, group in groupby(sentence_pairs, key=lambda record: record.extra.get("document")):
        records = list(group)
        places = list(map(_place, records))
        steady = in_order(sorted(filter(None, places), key=lambda block: block.target.start))
        for record, place in zip(records, places, strict=True):
            if not place:
                change = "deleted" if record.source else "added"
            elif record.source != record.target:
                change = "revised"
            else:  # a model may miss a link even between copies
                change = "unchanged"
                copies = WordAlignment((k, k) for k in range(len(record.source)))
                record = replace(record, alignment=copies)
            moved = place is not None and place not in steady
            texts = {"source_text": record.source_text, "target_text": record.target_text}
            yield {"change": change, "moved": moved} | texts | edit_row(record)


def _place(record: Record) -> Block | None:
    sides = record.extra["source_sentences"], record.extra["target_sentences"]
    return Block(*(range(x[0], x[-1] + 1) for x in sides)) if all(sides) else None
