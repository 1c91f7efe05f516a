"""Reading a labelled corpus side by side with its translations, as tokenised texts."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, zip_longest

from ...errors import InputError, InputWarning
from ...formats.labelled.text import ATTRIBUTES, LabelledText
from ...formats.record import split_words
from ...tokenization import Tokenizer, language_of
from ...tokenization.text import TokenizedText

_ENDS_UNTOKENISED = re.compile(r"\w\w[.?!。]$")
_LOOK_AHEAD = 200

Pair = tuple[LabelledText, LabelledText]


def require_labels(
    texts: Iterable[LabelledText], name: str, attributes: Sequence[str]
) -> Iterator[LabelledText]:
    """Pass the texts through, and raise at the end if they lacked what is to be projected."""
    found: set[str] = set()
    for text in texts:
        found.update(["spans"] if text.spans else [])
        for key, values in text.attributes.items():
            found.update([key] if any(value not in (None, "") for value in values) else [])
        yield text
    for attribute in attributes:
        if attribute not in found:
            raise InputError(f"{name} has no {attribute} values to project")
    if not attributes and "spans" not in found:
        others = [f"--attr {key}" for key in ATTRIBUTES if key in found]
        advice = f"; to project its token attributes, use {' or '.join(others)}" if others else ""
        raise InputError(f"{name} has no labels: it marks no entities, spans or answers{advice}")


def with_translations(
    corpus: Iterable[LabelledText],
    translations: Iterable[LabelledText] | None,
    names: Sequence[str],
) -> Iterator[Pair]:
    """Each text and its translation, which is the text's own if `translations` is None."""
    if translations is None:
        for text in corpus:
            if text.translation is None:
                raise InputError(
                    f"{text.place} has no translation: name a file of them with --target"
                )
            yield text, text.translation
        return
    both = zip_longest(corpus, translations)
    for count, (source, target) in enumerate(both):
        if source is not None and target is not None:
            yield replace(source, links=None), target
        elif source is not None or target.text.strip():  # blank lines at the end shift nothing
            longer = count + 1 + sum(1 for _ in both)
            n, m = (count, longer) if source is None else (longer, count)
            unit = "paragraphs" if (source or target).format == "squad" else "sentences"
            raise InputError(
                f"the files have different lengths: {names[0]} has {n} {unit} "
                f"and {names[1]} has {m}"
            )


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
    source, target = head[0]
    are_lines = source.tokens is not None and target.format in ("text", "spacy")
    if are_lines and target.tokens is None and not langs[1]:
        lines = [line for _, other in head if (line := other.text.strip())]
        if sum(bool(_ENDS_UNTOKENISED.search(line)) for line in lines) > len(lines) / 2:
            message = (
                "the translations look untokenised, but are split on blanks: pass --target-lang"
            )
            warnings.warn(message, InputWarning, stacklevel=2)
    split_source = _Splitter(langs[0], on_blanks=has_links)
    split_target = _Splitter(langs[1], on_blanks=has_links or are_lines)
    for source, target in chain(head, pairs):
        yield split_source(source), split_target(target)


class _Splitter:
    def __init__(self, lang: str | None, *, on_blanks: bool) -> None:
        self._lang = lang and language_of(lang)
        self._on_blanks = on_blanks and not lang

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._lang or "und")

    def __call__(self, text: LabelledText) -> LabelledText:
        if text.tokens is not None:
            return text
        if self._on_blanks:
            return replace(text, tokens=TokenizedText.from_words(split_words(text.text), text.text))
        try:
            return replace(
                text, tokens=TokenizedText(text.text, self._tokenizer.offsets(text.text))
            )
        except Exception as error:  # Sudachi, for one, has its own class for a long text
            raise InputError(f"{text.place}: {error}") from None
