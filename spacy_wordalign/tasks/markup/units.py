"""Markup transfer for the units of a file, each in the languages that it declares."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from ...errors import InputError
from ...formats.localisation.editable import Unit
from ...nn.limits import check_length
from ...tokenization import Tokenizer, language_of
from .transfer import BATCH_SIZE, MarkupPair, TransferredMarkup, transfer_all


class Outcome(NamedTuple):
    """`result` is None where the source's markup is malformed, and `error` says how."""

    unit: Unit
    result: TransferredMarkup | None
    error: str | None = None


def transfer_units(
    load_aligner: Callable[[], Any],
    units: Iterable[Unit],
    *,
    source_lang: str | None,
    target_lang: str | None,
    native_codes: bool | None,
    quote: Callable[[str], str],
) -> Iterator[Outcome]:
    """The languages given here replace the units' own. With no units, no aligner is loaded."""
    tokenizer, aligner = cache(Tokenizer), cache(load_aligner)

    def prepare(unit: Unit) -> MarkupPair | str:
        tokenizers = (
            tokenizer(_language(source_lang, unit.source_lang)),
            tokenizer(_language(target_lang, unit.target_lang)),
        )
        try:
            pair = MarkupPair(unit.source_markup, unit.target_text, tokenizers, native_codes)
            check_length(len(pair.source.words), len(pair.target.words), "Too long")
        except ValueError as error:
            return str(error)
        return pair

    units = iter(units)
    while batch := [(unit, prepare(unit)) for unit in islice(units, BATCH_SIZE)]:
        pairs = [pair for _, pair in batch if isinstance(pair, MarkupPair)]
        results = iter(transfer_all(aligner(), pairs, quote) if pairs else ())
        for unit, pair in batch:
            yield (
                Outcome(unit, None, pair) if isinstance(pair, str) else Outcome(unit, next(results))
            )


def _language(given: str | None, declared: str | None) -> str:
    if given:
        return language_of(given)
    with suppress(InputError):  # a private tag, such as x-pseudo
        return language_of(declared or "und")
    return "und"
