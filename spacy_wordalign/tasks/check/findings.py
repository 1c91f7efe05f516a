"""Running every check on one pair."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...formats.record import GettextEntry
from ...links import WordAlignment
from ...tokenization.text import Offsets, TokenizedText
from ..aligned import target_and_links
from .coverage import coverage_faults
from .fault import KINDS, Fault
from .language import language_faults, untranslated_faults
from .linked_text import LinkedText
from .locales import named_language
from .names import name_faults
from .negation import negation_faults
from .numbers import number_faults
from .placeholders import compare_placeholders
from .placeholders.gettext import HEADER, is_rare_form
from .repetition import repetition_faults
from .terms import Glossary, Terms

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_OF_WORDS = ("omission", "addition", "mistranslation", "negation", "term")
# The kinds that a fault accounts for, where they fall within its characters.
_EXPLAINS = {
    "untranslated": (*_OF_WORDS, "language", "unrelated"),
    "language": (*_OF_WORDS, "unrelated"),
    "unrelated": ("omission", "addition", "mistranslation", "negation", "number"),
    "repetition": ("addition", "negation", "number"),
    "omission": ("number", "negation"),
    "addition": ("number", "negation"),
    "number": ("mistranslation",),
    "unit": ("mistranslation",),
    "term": ("mistranslation",),
}


class Finding(NamedTuple):
    """Something that may be wrong with a translation.

    kind: "omission", "addition", "mistranslation", "unrelated", "negation", "number", "unit",
        "untranslated", "language", "repetition", "term", "placeholder" or "format".
    source, target: the tokens concerned, or None on the side that lacks them.
    score: the strength of the evidence, from 0.5 to 1. It is not a probability.
    """

    kind: str
    source: Span | None
    target: Span | None
    score: float


def check(doc: Doc, *, glossary: Terms | None = None) -> list[Finding]:
    """What the translation of an aligned Doc left out, added or changed.

    glossary: a CSV or TBX file, or a dict from a source term to its approved translations.
    """
    target, links = target_and_links(doc)
    texts = TokenizedText.from_doc(doc), TokenizedText.from_doc(target)

    def span(side: Doc, offsets: Offsets | None) -> Span | None:
        return None if offsets is None else side.char_span(*offsets, alignment_mode="expand")

    return [
        Finding(fault.kind, span(doc, fault.source), span(target, fault.target), fault.score)
        for fault in Checker(glossary=_glossary(glossary)).faults(*texts, links)
    ]


def _glossary(terms: Terms | None) -> Glossary | None:
    if terms is None or isinstance(terms, Mapping):
        return None if terms is None else Glossary(terms)
    return _glossary_file(Path(terms).resolve(), Path(terms).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _glossary_file(path: Path, modified: int) -> Glossary:
    return Glossary(path)


@dataclass(frozen=True)
class Checker:
    """Which faults to look for. One that is not wanted hides no other.

    A fault of a PO file's header is reported once.
    """

    kinds: Collection[str] = KINDS
    min_score: float = 0.0
    glossary: Glossary | None = None
    _about_header: set[Fault] = field(default_factory=set, init=False)

    def faults(
        self,
        source: TokenizedText,
        target: TokenizedText,
        links: WordAlignment,
        inline_codes: tuple[Sequence[str], Sequence[str]] = ((), ()),
        entry: GettextEntry | None = None,
    ) -> list[Fault]:
        """In the order of `KINDS`, then of the text. A reader took `inline_codes` out of each."""
        source, target = (replace(x, lang=named_language(x.lang)) for x in (source, target))
        codes = compare_placeholders(source, target, inline_codes, entry)
        reversed_links = ((j, i, score) for i, j, score in links)
        left = LinkedText(source, links, links.source_scores, codes.source)
        right = LinkedText(target, reversed_links, links.target_scores, codes.target)
        faults = [
            fault
            for fault in dict.fromkeys([*codes.faults, *self._of_prose(left, right)])
            if fault.kind in self.kinds and fault.score >= self.min_score
            if not (entry and _is_the_count(fault, left, right, entry))
        ]
        faults = [fault for fault in faults if fault not in self._about_header]
        self._about_header.update(fault for fault in faults if fault.message.startswith(HEADER))
        causes = [fault for fault in faults if fault.kind in _EXPLAINS]
        faults = [x for x in faults if not any(_explains(cause, x) for cause in causes)]
        return sorted(faults, key=lambda f: (KINDS.index(f.kind), f.source or (), f.target or ()))

    def _of_prose(self, source: LinkedText, target: LinkedText) -> Iterator[Fault]:
        meaning = chain(coverage_faults(source, target), name_faults(source, target))
        yield from {fault[:3]: fault for fault in meaning}.values()
        yield from negation_faults(source, target)
        yield from number_faults(source, target)
        yield from untranslated_faults(source, target)
        yield from repetition_faults(source, target)
        if "language" in self.kinds:
            yield from language_faults(source, target)
        if self.glossary:
            yield from self.glossary.faults(source, target)


def _explains(cause: Fault, fault: Fault) -> bool:
    if fault.kind not in _EXPLAINS[cause.kind]:
        return False
    if cause.kind == "language":
        return True
    if fault.kind == "number" and fault.source and fault.target:  # a change needs no links
        return False
    sides = [(outer, inner) for outer, inner in zip(cause[1:3], fault[1:3], strict=True) if inner]
    return all(outer and outer[0] < inner[1] and inner[0] < outer[1] for outer, inner in sides)


def _is_the_count(
    fault: Fault, source: LinkedText, target: LinkedText, entry: GettextEntry
) -> bool:
    """A plural form may have "1" for "%d" or the reverse, and the form for zero may say "no"."""
    if entry.msgid_plural is None or (fault.source and fault.target):
        return False
    if fault.kind == "negation":
        return fault.source is None and len(entry.msgstrs) > 2 and is_rare_form(entry)
    side, offsets = (source, fault.source) if fault.source else (target, fault.target)
    return fault.kind == "number" and side.text[slice(*offsets or ())] in ("0", "1", "2")
