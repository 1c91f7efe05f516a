"""Words to encoder pieces."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ..limits import MAX_WORD_PIECES
from ..pairs import Side
from .memory import trim_heap
from .plain_forms import plain_form, without_accents

_INVISIBLE = {"Cc", "Cf", "Cs", "Zl", "Zp", "Zs"}
_MAX_CHARACTERS = 16 * MAX_WORD_PIECES
_CACHED_WORDS = 65_536


class Framed(NamedTuple):
    """An encoder input with its special tokens, and where each text starts in it."""

    ids: tuple[int, ...]
    types: tuple[int, ...]
    starts: tuple[int, ...]


class WordTokenizer:
    """Splits each word by itself, so that no word can shift or change another.

    Words with nothing visible in them get no pieces. Strings such as `[SEP]` are plain text.
    With `plain_forms`, a word is read in a plainer spelling where the encoder reads that better.
    """

    def __init__(
        self, tokenizer: Any, *, lowercase: bool = False, plain_forms: bool = False
    ) -> None:
        if not getattr(tokenizer, "is_fast", False):
            raise ValueError(
                f"The encoder's tokenizer, {type(tokenizer).__name__}, is not backed by the "
                "`tokenizers` library. Use an encoder that has a tokenizer.json."
            )
        self.pretrained = tokenizer
        # Transformers keeps the dictionary that it built the backend from: 90 MB for LaBSE.
        vars(tokenizer).pop("_vocab", None)
        trim_heap()
        self.lowercase, self.plain_forms = lowercase, plain_forms
        self._backend = tokenizer.backend_tokenizer
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = True
        self._unknown = tokenizer.unk_token_id or 0
        self._blank = self._backend.token_to_id("\u2581")  # SentencePiece's start of a word
        self._special = frozenset(tokenizer.all_special_ids)
        # Byte-level BPE marks the start of a word by the blank before it.
        self._prefix = " " if "ByteLevel" in repr(self._backend.pre_tokenizer) else ""
        self._templates = {1: self._template("a"), 2: self._template("a", "a")}
        self._split_cased = lru_cache(_CACHED_WORDS)(partial(self._split, lower=False))
        self._split_lower = lru_cache(_CACHED_WORDS)(partial(self._split, lower=True))

    def encode(self, words: Sequence[str]) -> Side:
        # Cased encoders have seen little text in capitals, and shred it into letters.
        lower = self.lowercase or (len(words) > 1 and "".join(words).isupper())
        split = self._split_lower if lower else self._split_cased
        if max(map(len, words), default=0) > _MAX_CHARACTERS:
            words = [word if len(word) <= _MAX_CHARACTERS else _shorten(word) for word in words]
        found = list(map(split, words))
        forms, pieces = zip(*found, strict=True) if found else ((), ())
        side = Side(forms, pieces, tuple(range(len(found))))
        return side if all(pieces) else side.select([k for k, x in enumerate(pieces) if x])

    def unknown_share(self, words: Sequence[str]) -> float:
        """The share of visible words that hold the unknown piece."""
        side = self.encode(words)
        return sum(self._unknown in pieces for pieces in side.pieces) / max(len(side), 1)

    def respell(self, ids: Sequence[int], table: dict[int, int]) -> list[int]:
        """Each piece after `str.translate` with `table`, if the vocabulary has the result."""
        name, number = self._backend.id_to_token, self._backend.token_to_id
        return [number(name(x).translate(table)) or x for x in ids]

    def frame(self, *texts: Sequence[int]) -> Framed:
        """Put the special tokens around one text or two."""
        ids: list[int] = []
        types: list[int] = []
        starts = []
        for text, piece, kind in self._templates[len(texts)]:
            if text is not None:
                starts.append(len(ids))
            pieces = [piece] if text is None else texts[text]
            ids += pieces
            types += [kind] * len(pieces)
        return Framed(tuple(ids), tuple(types), tuple(starts))

    def special_count(self, texts: int) -> int:
        return len(self._templates[texts]) - texts

    def _template(self, *texts: str) -> list[tuple[int | None, int, int]]:
        """(text index or None, piece, token type) for each slot of a framed input."""
        sample = self._backend.encode(*texts)
        slots: list[tuple[int | None, int, int]] = []
        seen = 0
        previous_was_text = False
        for special, piece, kind in zip(
            sample.special_tokens_mask, sample.ids, sample.type_ids, strict=True
        ):
            if special:
                slots.append((None, piece, kind))
            elif not previous_was_text:
                slots.append((seen, piece, kind))
                seen += 1
            previous_was_text = not special
        if seen != len(texts):
            raise ValueError("The encoder's tokenizer puts no separator between two texts.")
        return slots

    def _split(self, word: str, lower: bool) -> tuple[str, tuple[int, ...]]:
        """A word's form for comparing strings, and its pieces."""
        if not word.isalnum() and all(unicodedata.category(x) in _INVISIBLE for x in word):
            return "", ()
        text = word.encode("utf-8", "replace").decode()  # lone surrogates
        text = " ".join(unicodedata.normalize("NFC", text).split())
        pieces = self._pieces(text, lower)
        if self.plain_forms and not (text.isascii() and text.isalnum()):
            text, pieces = self._most_readable(text, pieces, lower)
        if len(pieces) > MAX_WORD_PIECES:
            pieces = pieces[: MAX_WORD_PIECES // 2] + pieces[-MAX_WORD_PIECES // 2 :]
        return text.casefold(), tuple(pieces)

    def _pieces(self, text: str, lower: bool) -> list[int]:
        text = self._prefix + (text.lower() if lower else text)
        ids = self._backend.encode(text, add_special_tokens=False).ids
        if self.plain_forms and len(ids) > 1 and ids[0] == self._blank:
            del ids[0]  # Running text has no blank before a comma or a Japanese word.
        return [self._unknown if x in self._special else x for x in ids] or [self._unknown]

    def _most_readable(self, text: str, pieces: list[int], lower: bool) -> tuple[str, list[int]]:
        """The plain form if it has no more pieces, and then the bare letters if they are known."""

        def cost(ids: list[int]) -> tuple[int, int]:
            return ids.count(self._unknown), len(ids)

        if (plain := plain_form(text)) != text:
            others = self._pieces(plain, lower)
            if cost(others) < cost(pieces) or (cost(others) == cost(pieces) and plain.isalnum()):
                text, pieces = plain, others
        if self._unknown in pieces:
            others = self._pieces(bare := without_accents(text), lower)
            if self._unknown not in others:
                text, pieces = bare, others
        return text, pieces


def _shorten(word: str) -> str:
    word = word.strip()
    half = _MAX_CHARACTERS // 2
    return word[:half] + word[half:][-half:]
