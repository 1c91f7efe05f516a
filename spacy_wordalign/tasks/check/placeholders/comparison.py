"""Choosing the syntax by which a pair's placeholders are compared."""

from collections.abc import Sequence

from ....formats.record import GettextEntry
from ....tokenization.markup import REFERENCE, TAG
from ....tokenization.text import TokenizedText
from . import addresses, fluent, gettext, guessed, icu, tags
from .code import Code, Comparison, differences, places


def compare_placeholders(
    source: TokenizedText,
    target: TokenizedText,
    inline_codes: tuple[Sequence[str], Sequence[str]],
    entry: GettextEntry | None,
) -> Comparison:
    """`inline_codes` are those that a file's reader took out of each text."""
    texts = source.text, target.text
    flagged = entry and gettext.compare(source.text, entry)
    branching = None if flagged else (icu.compare(*texts, target.lang) or fluent.compare(*texts))
    faults, *hidden = flagged or branching or guessed.compare(source, target, entry)
    if entry:
        faults += gettext.entry_faults(entry)
    # A language may need more branches than the source has, and so more of each tag.
    faults += tags.faults(*texts, counted=not branching)
    old, new = map(addresses.find, texts)
    faults += addresses.faults(old, new)
    for text, found, offsets in zip(texts, (old, new), hidden, strict=True):
        offsets += places(found)
        offsets += [x.span() for pattern in (TAG, REFERENCE) for x in pattern.finditer(text)]
    old, new = ([Code(x, x, None, repeats=False) for x in codes] for codes in inline_codes)
    return Comparison([*faults, *differences(old, new)], *hidden)
