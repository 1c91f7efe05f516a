"""Checking the pairs of a file, which need no Doc."""

from typing import NamedTuple

from ...formats.record import Record
from ...links import WordAlignment
from .fault import Fault
from .findings import Checker

# GNOME's and KDE's entries for the translators' own names and addresses.
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")


class CheckedPair(NamedTuple):
    """`number` counts the file's pairs from 1. The faults' offsets are in `source` and `target`."""

    number: int
    record: Record
    source: str
    target: str
    faults: list[Fault]

    def excerpts(self, fault: Fault) -> tuple[str | None, str | None]:
        source = self.source[slice(*fault.source)] if fault.source else None
        return source, self.target[slice(*fault.target)] if fault.target else None


def check_record(number: int, record: Record, checker: Checker) -> CheckedPair:
    source, target = record.located()
    if record.entry and source.lang is None:  # gettext's convention
        source.lang = "en"
    faults = []
    if not (record.entry and record.entry.msgid in _CREDITS):
        links = WordAlignment() if record.alignment is None else record.alignment
        faults = checker.faults(source, target, links, record.codes, record.entry)
    return CheckedPair(number, record, source.text, target.text, faults)
