"""Tokenise the raw sides of records."""

from dataclasses import replace
from typing import Any

from ..tokenization import Tokenizer
from .record import Record


class PairTokenizer:
    """Tokenise the sides of a record that have a language and are not token lists already."""

    def __init__(
        self, source_lang: str | None, target_lang: str | None, *, quiet: bool = False
    ) -> None:
        langs = {"source": source_lang, "target": target_lang}
        made = {tag: Tokenizer(tag, quiet=quiet) for tag in dict.fromkeys(langs.values()) if tag}
        self._tokenizers = {side: made[tag] for side, tag in langs.items() if tag}

    def __call__(self, record: Record) -> Record:
        changes: dict[str, Any] = {}
        for side, tokenizer in self._tokenizers.items():
            text = getattr(record, f"{side}_text")
            if text is not None and not getattr(record, f"{side}_tokenized"):
                try:
                    changes[side] = tokenizer(text)
                except Exception as error:  # Sudachi, for one, refuses long texts
                    return Record(place=record.place, error=f"cannot tokenise the {side}: {error}")
                changes.update({f"{side}_tokenized": True, f"{side}_lang": tokenizer.lang})
        return replace(record, **changes) if changes else record
