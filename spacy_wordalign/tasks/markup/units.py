"""Markup transfer for the units of a file, each in the languages that it declares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby, islice
from typing import Any, NamedTuple

from ...errors import InputError
from ...formats.localisation.editable import REASONS, Unit
from ...formats.localisation.spelling import Insertion, Spelling, inserted
from ...nn.limits import check_length
from ...tokenization import Tokenizer, language_of
from .message import without_syntax
from .transfer import BATCH_SIZE, MarkupPair, Transfer, TransferredMarkup, transfer_all


class Outcome(NamedTuple):
    """`result` is None where the target is to be left alone, and `error` says why.

    state: "done", "malformed", "out of order", or "tied" to a segment that is one of those two.
    insertions: the tags, at offsets in the unit's `target_text`.
    """

    unit: Unit
    state: str
    result: TransferredMarkup | None = None
    error: str | None = None
    insertions: Sequence[Insertion] = ()


class _Prepared(NamedTuple):
    pair: MarkupPair
    spelling: Spelling | None


def transfer_units(
    load_aligner: Callable[[], Any],
    units: Iterable[Unit],
    *,
    source_lang: str | None,
    target_lang: str | None,
    native_codes: bool | None,
) -> Iterator[Outcome]:
    """The languages given here replace the units' own. With no units, no aligner is loaded."""
    tokenizer, aligner = cache(Tokenizer), cache(load_aligner)

    def prepare(unit: Unit) -> _Prepared | str:
        tokenizers = (
            tokenizer(_language(source_lang, unit.source_lang)),
            tokenizer(_language(target_lang, unit.target_lang)),
        )
        markup, text, spelling = unit.source_markup, unit.target_text, None
        try:
            if unit.is_message:
                markup, spelling = without_syntax(markup, text)
                text = spelling.text
            pair = MarkupPair(markup, text, tokenizers, native_codes, unit.originals)
            check_length(len(pair.source.words), len(pair.target.words), "Too long")
        except ValueError as error:
            return str(error)
        return _Prepared(pair, spelling)

    def outcomes(units: Iterator[Unit]) -> Iterator[Outcome]:
        while batch := [(unit, prepare(unit)) for unit in islice(units, BATCH_SIZE)]:
            pairs = [ready.pair for _, ready in batch if isinstance(ready, _Prepared)]
            transfers = iter(transfer_all(aligner(), pairs) if pairs else ())
            for unit, ready in batch:
                if isinstance(ready, str):
                    yield Outcome(unit, "malformed", error=ready)
                else:
                    yield _outcome(unit, next(transfers), ready.spelling)

    for _, tied in groupby(outcomes(iter(units)), key=lambda x: x.unit.tie or object()):
        yield from _all_or_none(list(tied))


def _outcome(unit: Unit, transfer: Transfer, spelling: Spelling | None) -> Outcome:
    if transfer.conflict:
        return Outcome(unit, "out of order", error=transfer.conflict)
    if spelling is None:
        return Outcome(unit, "done", transfer.into(unit.target_text), None, transfer.insertions)
    at = spelling.offsets
    insertions = [(at[offset], tag) for offset, tag in transfer.insertions]
    tags = tuple(tag._replace(start=at[tag.start], end=at[tag.end]) for tag in transfer.tags)
    result = TransferredMarkup(inserted(unit.target_text, insertions), tags)
    return Outcome(unit, "done", result, None, insertions)


def _all_or_none(outcomes: list[Outcome]) -> list[Outcome]:
    if all(outcome.result for outcome in outcomes):
        return outcomes
    return [Outcome(x.unit, "tied", error=REASONS["tied"]) if x.result else x for x in outcomes]


def _language(given: str | None, declared: str | None) -> str:
    if given:
        return language_of(given)
    with suppress(InputError):  # a private tag, such as x-pseudo
        return language_of(declared or "und")
    return "und"
