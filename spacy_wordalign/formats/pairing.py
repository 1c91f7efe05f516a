"""Walk two files that must have a line for each other's every line."""

from collections.abc import Iterable, Iterator

from ..errors import InputError
from .record import Record


def in_step(
    first: Iterable[Record], second: Iterable[Record], first_name: str, second_name: str
) -> Iterator[tuple[Record, Record]]:
    """Yield the records side by side, and raise if one file ends before the other.

    A table's header row is paired with a blank record, whether or not the other file has a
    line for it. Blank lines after the end of the shorter file shift nothing, and are let pass.
    """
    lefts, rights = iter(first), iter(second)
    left, right = next(lefts, None), next(rights, None)
    count = 0
    while left is not None and right is not None:
        if left.heading and not _is_blank(right):
            yield left, Record(heading=True)
            left = next(lefts, None)
        elif right.heading and not _is_blank(left):
            right = next(rights, None)
        else:
            yield left, right
            count += 1
            left, right = next(lefts, None), next(rights, None)
    extra, blank = 0, True
    record, rest = (right, rights) if left is None else (left, lefts)
    while record is not None:
        extra, blank = extra + 1, blank and _is_blank(record)
        record = next(rest, None)
    if not blank:
        counts = (count, count + extra) if left is None else (count + extra, count)
        raise InputError(
            f"the files have different lengths: {first_name} has {counts[0]} lines "
            f"and {second_name} has {counts[1]}"
        )


def _is_blank(record: Record) -> bool:
    text = (record.source_text or "").strip()
    return not (text or record.source or record.target or record.alignment or record.error)
