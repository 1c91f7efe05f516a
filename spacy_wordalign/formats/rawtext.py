"""Tokenise the raw sides of records."""

from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..tokenization import Tokenizer, language_of
from .record import Record


class PairTokenizer:
    """Tokenise the sides of a record that have a language and are not token lists already.

    A side's language is the one given here, or else, in a raw record, the one its file declares.
    """

    def __init__(self, source_lang: str | None, target_lang: str | None) -> None:
        self._by_language: dict[str, Tokenizer] = {}
        tags = {"source": source_lang, "target": target_lang}
        self._given = {side: self._tokenizer(tag) for side, tag in tags.items() if tag}

    @property
    def by_icu(self) -> list[str]:
        """The sides on which ICU stands in for spaCy, which depends on what is installed."""
        return [side for side, tokenizer in self._given.items() if tokenizer.by_icu]

    def __call__(self, record: Record) -> Record:
        changes: dict[str, Any] = {}
        cut_at_spaces = record.cut_at_spaces
        for side in ("source", "target") if record.raw else self._given:
            text = getattr(record, f"{side}_text")
            tokenizer = self._given.get(side)
            if text is None or getattr(record, f"{side}_tokenized"):
                if tokenizer and text and not getattr(record, f"{side}_lang"):
                    changes[f"{side}_lang"] = tokenizer.lang
                continue
            if tokenizer:
                changes[f"{side}_lang"] = tokenizer.lang
            else:
                tokenizer = self._declared(getattr(record, f"{side}_lang"))
            try:
                changes.update({side: tokenizer(text), f"{side}_tokenized": True})
            except Exception as error:  # a tokenizer from another package may raise anything
                return Record(place=record.place, error=f"cannot tokenise the {side}: {error}")
            if tokenizer.needs_spaces:
                cut_at_spaces += (side,)
        return replace(record, **changes, cut_at_spaces=cut_at_spaces) if changes else record

    def _declared(self, tag: str | None) -> Tokenizer:
        try:
            return self._tokenizer(tag or "und")
        except InputError:  # such as x-pseudo
            return self._tokenizer("und")

    def _tokenizer(self, tag: str) -> Tokenizer:
        if (lang := language_of(tag)) not in self._by_language:
            self._by_language[lang] = Tokenizer(lang)
        return self._by_language[lang]
