"""Fit links to their words, and say so when they look 1-based, reversed or unchecked."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..errors import InputWarning
from ..links import WordAlignment
from .record import Record

ONE_BASED = "the links look 1-based: pass --gold-base 1"
REVERSED = "the links look reversed (target-source): pass --gold-reversed"
_LINKS_TO_JUDGE_FROM = 20


def fit_links(records: Iterable[Record], *, base: int, reverse: bool) -> Iterator[Record]:
    """Make links 0-based and source-first, and check that they are in range."""
    count, lowest, name = 0, 1, ""
    for record in records:
        if record.alignment is not None:
            try:
                links = _fit(record, record.alignment, 0 if record.fixed_base else base, reverse)
                record = replace(record, alignment=links)
            except ValueError as error:
                record = Record(place=record.place, error=str(error), number=record.number)
            if lowest and record.alignment:
                count += len(record.alignment)
                lowest = min(lowest, *(min(pair) for pair in record.alignment.pairs))
                name = record.place.rpartition(", ")[0]
        yield record
    if lowest and not base and count >= _LINKS_TO_JUDGE_FROM:
        warnings.warn(f"{name}: no link has index 0, so {ONE_BASED}", InputWarning, stacklevel=2)


def warn_if_unchecked(gold: Sequence[Record], name: str) -> None:
    if unchecked := sum(record.extra.get("checked") is False for record in gold):
        warnings.warn(
            f"{unchecked} of the {len(gold)} pairs in {name} were not checked in the "
            "editor, and are taken as gold all the same. Its other download leaves them out.",
            InputWarning,
            stacklevel=2,
        )


def _fit(record: Record, links: WordAlignment, base: int, reverse: bool) -> WordAlignment:
    if record.links_only and not base and not reverse:
        return links
    n, m = len(record.source), len(record.target)
    sure, possible = [], []
    for a, b, score in links.triples:
        i, j = (b - base, a - base) if reverse else (a - base, b - base)
        if min(i, j) < 0:
            raise ValueError(f"link {a}-{b} has index 0, so the links are 0-based, not 1-based")
        if not record.links_only and (i >= n or j >= m):
            raise ValueError(
                f"link {a}-{b} is out of range for {n} source and {m} target words"
                + _diagnose(links, *((m, n) if reverse else (n, m)), base, reverse)
            )
        if (a, b) not in links.possible:
            sure.append((i, j, score))
        else:
            possible.append((i, j))
    if record.links_only:
        return WordAlignment(sure, possible=possible)
    # A score that the file gave is kept; one worked out with no lengths is worked out again.
    given = links.score if record.scored else None
    words = record.source, record.target
    return WordAlignment(
        sure, possible=possible, words=words, score=given, word_scores=links.word_scores
    )


def _diagnose(links: WordAlignment, n: int, m: int, base: int, reverse: bool) -> str:
    def fit(n: int, m: int, base: int) -> bool:
        return all(0 <= i - base < n and 0 <= j - base < m for i, j in links.pairs)

    turned = "they fit without --gold-reversed" if reverse else REVERSED
    hints = [hint for hint, fits in ((ONE_BASED, fit(n, m, 1)), (turned, fit(m, n, base))) if fits]
    if not hints and fit(m, n, 1):
        return f"; {ONE_BASED}, and {turned}"
    return "; " + ", or ".join(hints) if hints else "; were they made for other tokens?"
