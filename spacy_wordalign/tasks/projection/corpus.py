"""Checking that a corpus has labels, and tokenising it and its translations."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from ...errors import InputError, InputWarning
from ...formats.labelled.text import ATTRIBUTES, LabelledText
from ...formats.record import split_words
from ...formats.unspaced import warn_of_phrase
from ...tokenization import Tokenizer, language_of
from ...tokenization.text import TokenizedText
from .matching import Pair

_ENDS_UNTOKENISED = re.compile(r"\w\w[.?!。]$")
_LOOK_AHEAD = 200


def require_labels(
    texts: Iterable[LabelledText], name: str, attributes: Sequence[str]
) -> Iterator[LabelledText]:
    """Pass the texts through, and raise at the end if they lacked what is to be projected."""
    found: set[str] = set()
    left_out: set[str] = set()
    for text in texts:
        found.update(["spans"] if text.spans else [])
        left_out.update([text.left_out] if text.left_out else [])
        for key, values in text.attributes.items():
            found.update([key] if any(value not in (None, "") for value in values) else [])
        yield text
    for attribute in attributes:
        if attribute not in found:
            raise InputError(f"{name} has no {attribute} values to project")
    if not attributes and "spans" not in found:
        others = [f"--attr {key}" for key in ATTRIBUTES if key in found]
        advice = f"; to project its token attributes, use {' or '.join(others)}" if others else ""
        advice += f"; rows that are {' or '.join(sorted(left_out))} do not count" * bool(left_out)
        raise InputError(f"{name} has no labels: it marks no entities, spans or answers{advice}")


def tokenised(
    pairs: Iterable[Pair], langs: tuple[str | None, str | None], *, has_links: bool
) -> Iterator[Pair]:
    """Give tokens to the texts that have none.

    With no language, text is split on blanks if a file of links counts its tokens, or if it is
    lines beside a tokenised corpus. Any other text is raw, and gets ICU's words.
    """
    pairs = iter(pairs)
    head = list(islice(pairs, _LOOK_AHEAD))  # so that a short file's faults precede any slow work
    if not head:
        return
    source, target = next((pair for pair in head if not pair[0].left_out), head[0])
    are_lines = source.tokens is not None and target.format in ("text", "spacy")
    if are_lines and target.tokens is None and not langs[1]:
        lines = [line for _, other in head if (line := other.text.strip())]
        if sum(bool(_ENDS_UNTOKENISED.search(line)) for line in lines) > len(lines) / 2:
            message = (
                "the translations look untokenised, but are split on blanks: pass --target-lang"
            )
            warnings.warn(message, InputWarning, stacklevel=2)
    split_source = _Splitter("source", langs[0], on_blanks=has_links)
    split_target = _Splitter("target", langs[1], on_blanks=has_links or are_lines)
    for source, target in chain(head, pairs):
        yield split_source(source), split_target(target)


class _Splitter:
    def __init__(self, side: str, lang: str | None, *, on_blanks: bool) -> None:
        self._side = side
        self._warned = False
        self._lang = lang and language_of(lang)
        self._on_blanks = on_blanks and not lang

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._lang or "und")

    def __call__(self, text: LabelledText) -> LabelledText:
        if text.tokens is not None:
            return text
        tokens = self._tokens(text)
        if not self._warned and (self._on_blanks or self._tokenizer.needs_spaces):
            self._warned = warn_of_phrase(tokens.words, self._side, text.place)
        return replace(text, tokens=tokens)

    def _tokens(self, text: LabelledText) -> TokenizedText:
        if self._on_blanks:
            return TokenizedText.from_words(split_words(text.text), text.text)
        try:
            return TokenizedText(text.text, self._tokenizer.offsets(text.text), self._lang)
        except Exception as error:  # Sudachi, for one, has its own class for a long text
            raise InputError(f"{text.place}: {error}") from None
