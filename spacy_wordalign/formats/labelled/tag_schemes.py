"""Spans as a tag for each token: IOB1, IOB2, BIOES, BMES, BILUO and IO."""

import re
from collections.abc import Iterable, Sequence

TAG = re.compile(r"O|[BIMESLU][-_].+")
Entity = tuple[int, int, str]
"""The first token, the token after the last, and the label."""

# The prefixes of a span's only, first, inner and last token.
_PREFIXES = {
    "IOB2": ("B-", "B-", "I-", "I-"),
    "BIOES": ("S-", "B-", "I-", "E-"),
    "BMES": ("S-", "B-", "M-", "E-"),
    "BILUO": ("U-", "B-", "I-", "L-"),
    "IO": ("", "", "", ""),
}


def scheme_of(tags: Iterable[str]) -> str:
    """The scheme to write for input with these tags. IOB1 becomes IOB2."""
    prefixes = {tag[0] if TAG.fullmatch(tag) else "" for tag in tags} - {"O"}
    if prefixes == {""}:
        return "IO"
    if "M" in prefixes:
        return "BMES"
    return "BIOES" if prefixes & {"S", "E"} else "BILUO" if prefixes & {"U", "L"} else "IOB2"


def decode(tags: Iterable[str]) -> list[Entity]:
    """The spans that tags in any of the schemes mark."""
    entities: list[Entity] = []
    inside = None
    for k, tag in enumerate(tags):
        prefix, label = (tag[0], tag[2:]) if TAG.fullmatch(tag) else ("I", tag)
        if prefix in "IMEL" and label == inside:
            entities[-1] = (entities[-1][0], k + 1, label)
        elif prefix != "O":
            entities.append((k, k + 1, label))
        inside = label if prefix in "BIM" else None
    return entities


def encode(entities: Iterable[Entity], words: Sequence[str], scheme: str) -> list[str]:
    """A tag for each word. Raises ValueError if two spans share one."""
    only, first, inner, last = _PREFIXES[scheme]
    tags = ["O"] * len(words)
    for start, end, label in entities:
        if any(tag != "O" for tag in tags[start:end]):
            raise ValueError(
                f"the span {' '.join(words[start:end])!r} overlaps another, which tags cannot "
                "express; write character spans (--to spans) or a .spacy file"
            )
        prefixes = [only] if end - start == 1 else [first, *[inner] * (end - start - 2), last]
        tags[start:end] = [prefix + (label or "SPAN") for prefix in prefixes]
    return tags
