"""Walk two files that must have a line for each other's every line."""

import warnings
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import chain

from ..errors import InputError, InputWarning
from ..links import WordAlignment
from .record import Record

RecordPairs = Iterator[tuple[Record, Record]]


def in_step(
    first: Iterable[Record], second: Iterable[Record], first_name: str, second_name: str
) -> RecordPairs:
    """Yield the records side by side, and raise if one file ends before the other.

    If both files number their pairs, they are matched by number, in the order of the first.
    A table's header row is paired with a blank record, whether or not the other file has a
    line for it. Blank lines after the end of the shorter file shift nothing, and are let pass.
    """
    lefts, rights = iter(first), iter(second)
    left, right = next(lefts, None), next(rights, None)
    count, both_have_text = 0, False
    last: int | None = 0
    while left is not None and right is not None:
        if left.number and right.number and not (_is_naacl(left) and _is_naacl(right)):
            yield from _by_number(
                chain([left], lefts), chain([right], rights), first_name, second_name
            )
            return
        if left.heading and not _is_blank(right):
            yield left, Record(heading=True)
            left = next(lefts, None)
        elif right.heading and not _is_blank(left):
            right = next(rights, None)
        else:
            if right.number and right.number.isdecimal() and last is not None:
                last = _check_order(right, last)
            if left.source and right.source and not (left.target or right.target):
                both_have_text = True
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
        advice = (
            "; if the lines do not correspond, match them with "
            f"`wordalign sentences {first_name} {second_name}`"
        )
        raise InputError(
            f"the files have different lengths: {first_name} has {counts[0]} lines "
            f"and {second_name} has {counts[1]}{advice * both_have_text}"
        )


def _check_order(record: Record, last: int) -> int | None:
    """The record's number, or None once the numbers have been found out of order."""
    if (number := int(record.number or 0)) >= last:
        return number
    warnings.warn(
        f"{record.place}: pair {number} comes after pair {last}, but the other file has no "
        "numbers, so the two are matched line by line",
        InputWarning,
        stacklevel=2,
    )
    return None


def _by_number(
    lefts: Iterator[Record], rights: Iterator[Record], first_name: str, second_name: str
) -> RecordPairs:
    """Only records that are out of order are held."""
    waiting: defaultdict[str | None, deque[Record]] = defaultdict(deque)
    highest = unreached = 0  # of a NAACL file, which leaves out the pairs that have no links
    for left in lefts:
        wanted = int(left.number) if left.number and left.number.isdecimal() else 0
        while left.number and left.number not in waiting and (right := next(rights, None)):
            if right.error and not right.number:
                raise InputError(f"{right.place}: {right.error}")
            highest = int(right.number or 0) if _is_naacl(right) else 0
            if right.number == left.number or not _may_be_absent(right):
                waiting[right.number].append(right)
            elif highest > wanted:
                break
        if left.number in waiting:
            yield left, waiting[left.number].popleft()
            if not waiting[left.number]:
                del waiting[left.number]
        elif left.error or highest:
            unreached += 0 < highest < wanted
            yield left, Record(alignment=WordAlignment(), place=left.place, links_only=True)
        elif not _may_be_absent(left):
            raise InputError(f"{left.place}: {second_name} has no pair number {left.number}")
    for right in chain(*waiting.values(), rights):
        if not _may_be_absent(right):
            cause = right.error or f"{first_name} has no pair number {right.number}"
            raise InputError(f"{right.place}: {cause}")
    if unreached:
        message = f"{second_name} ends at pair {highest}, so {unreached} later pairs have no links"
        warnings.warn(message, InputWarning, stacklevel=2)


def _is_naacl(record: Record) -> bool:
    return record.links_only and record.fixed_base


def _may_be_absent(record: Record) -> bool:
    """A NAACL file cannot tell a pair with no links from a number that is not in use."""
    return _is_naacl(record) and not record.alignment


def _is_blank(record: Record) -> bool:
    text = (record.source_text or "").strip()
    return not (text or record.source or record.target or record.alignment or record.error)
