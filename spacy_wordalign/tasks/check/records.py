"""Checking the pairs of a file, which need no Doc."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...errors import InputError
from ...formats.record import Record
from ...links import WordAlignment
from ...tokenization import language_of
from .fault import Fault
from .findings import find_faults

_COUNT = re.compile(r"[diu]$|count|num|\bn\b")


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


def check_record(number: int, record: Record) -> CheckedPair:
    source, target = (replace(text, lang=_language(text.lang)) for text in record.located())
    faults = find_faults(source, target, record.alignment or WordAlignment(), record.codes)
    pair = CheckedPair(number, record, source.text, target.text, faults)
    # gettext's form for one, and Arabic's for none and two as well, may say the count in words.
    if record.extra.get("plural_form") in ((0, 1, 2) if target.lang == "ar" else (0,)):
        return pair._replace(faults=[fault for fault in faults if not _is_count(pair, fault)])
    return pair


def _is_count(pair: CheckedPair, fault: Fault) -> bool:
    texts = list(filter(None, pair.excerpts(fault)))
    return fault.kind == "placeholder" and len(texts) == 1 and bool(_COUNT.search(texts[0]))


def _language(tag: str | None) -> str | None:
    with suppress(InputError):  # a private tag, such as x-pseudo
        return language_of(tag) if tag else None
    return None
