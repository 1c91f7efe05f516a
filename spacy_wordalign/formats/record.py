"""One sentence pair, as every reader gives it and every writer takes it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..links import WordAlignment
from ..tokenization.text import TokenizedText

# ASCII only: corpora count U+3000 as a token, and keep U+00A0 inside one.
BLANKS = " \t\n\r\v\f"
_WORD = re.compile(f"[^{BLANKS}]+")


class GettextEntry(NamedTuple):
    """What gettext's rules need to know of the PO entry that a translation is in.

    flags: such as "c-format".
    form: which of the `msgstrs` the translation is. An entry with no plural has one.
    plural_forms: the header's `Plural-Forms`, if it has that field.
    """

    flags: tuple[str, ...]
    msgid: str
    msgid_plural: str | None
    msgstrs: tuple[str, ...]
    form: int
    plural_forms: str | None


@dataclass(frozen=True)
class Record:
    """A pair of token sequences, with its links if the file has any.

    place: the file and line, for messages.
    text_place: where the words are, if `place` is in a separate file of links.
    source_text, target_text: the text that the tokens were cut from, if known.
    source_tokenized, target_tokenized: the tokens are final, not just the text split on blanks.
    cut_at_spaces: the tokenised sides whose tokenizer needs spaces to find words.
    source_lang, target_lang: the language, if the file or the tokenizer names one.
    extra: other JSONL keys or named columns, which JSONL output carries along.
    raw: the format holds untokenised text, so the languages that it declares choose the tokenizers.
    codes: the inline codes that were taken out of the source's and the target's text.
    entry: the rest of the PO entry.
    keyed: the texts are a program's strings, from two files that were paired by key.
    number: the pair's number in a file that numbers its lines, by which files are matched.
    scored: the file gave the pair's score.
    marked: `extra["checked"]` is the editor's mark on these links, not a field of the user's.
    fixed_base: the format says where indices start, so `gold_base` does not apply.
    links_only: the file holds links and no words.
    heading: this stands for a header or title row.
    error: this stands for a malformed line, and says what is wrong with it.
    """

    source: tuple[str, ...] = ()
    target: tuple[str, ...] = ()
    alignment: WordAlignment | None = None
    place: str = ""
    source_text: str | None = None
    target_text: str | None = None
    source_tokenized: bool = False
    target_tokenized: bool = False
    source_lang: str | None = None
    target_lang: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    scored: bool = False
    fixed_base: bool = False
    links_only: bool = False
    heading: bool = False
    error: str | None = None
    raw: bool = False
    codes: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    number: str | None = None
    entry: GettextEntry | None = None
    marked: bool = False
    text_place: str = ""
    keyed: bool = False
    cut_at_spaces: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def from_text(cls, source: str, target: str, **fields: Any) -> "Record":
        return cls(
            split_words(source),
            split_words(target),
            source_text=source,
            target_text=target,
            **fields,
        )

    def located(self) -> tuple[TokenizedText, TokenizedText]:
        """The source and the target, each with its tokens' places in its text."""
        return (
            TokenizedText.from_words(self.source, self.source_text, self.source_lang),
            TokenizedText.from_words(self.target, self.target_text, self.target_lang),
        )

    def relinked(self, alignment: WordAlignment | None, **fields: Any) -> "Record":
        """The pair with other links, which nobody has checked."""
        extra = {**self.extra, "checked": False} if self.marked else self.extra
        return replace(self, alignment=alignment, extra=extra, **fields)


def split_words(text: str) -> tuple[str, ...]:
    # str.split also cuts at other blanks, none of which is printable.
    return tuple(text.split() if text.isprintable() else _WORD.findall(text))


def join_words(words: Sequence[str]) -> str:
    """Join tokens so that `split_words` gives them back."""
    text = " ".join(words)
    if split_words(text) != tuple(words):
        word = next(word for word in words if not _WORD.fullmatch(word))
        raise ValueError(
            f"the token {word!r} is empty or holds a blank, which would shift the links "
            "in this format; write JSONL or .spacy"
        )
    return text


def renamed_apart(extra: Mapping[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """The input's own keys, with `input_` before each that the output needs for itself."""
    kept = {}
    for key, value in extra.items():
        if key in taken:
            while key in taken or key in extra or key in kept:
                key = f"input_{key}"
        kept[key] = value
    return kept


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")
