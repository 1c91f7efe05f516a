"""HTML and XML tags: the same ones on both sides, and nested if the source's are."""

from collections.abc import Iterator

import regex

from ....tokenization.markup import TAG, tag_name
from ..fault import Fault
from .code import Code, differences

_NEED_NO_END = frozenset({"br", "hr", "img", "li", "p"})
# Other attributes may be translated. A full address is compared as an address.
_LINK = regex.compile(r"""\b(?:href|src)\s*=\s*\\?["']?(?!\w+:)([^\s"'\\>]*+)""")


def faults(source: str, target: str, *, counted: bool) -> Iterator[Fault]:
    """With `counted`, each tag must occur as often in the target as in the source."""
    old, new = (list(TAG.finditer(text)) for text in (source, target))
    closed = {tag_name(tag) for tag in old + new if tag["close"]}
    # "<Enter>" is a word in brackets, not a tag.
    names = closed | _NEED_NO_END | {tag_name(tag) for tag in old + new if tag["empty"]}
    codes = (
        [Code(_key(tag), tag[0], tag.span(), not counted) for tag in side if tag_name(tag) in names]
        for side in (old, new)
    )
    if found := list(differences(*codes)):
        yield from found
    elif not _misplaced(old, closed) and (tag := _misplaced(new, closed)):
        yield Fault("placeholder", None, tag.span(), 1.0, "the tags no longer nest")


def _key(tag: regex.Match[str]) -> str:
    if tag["close"]:
        return f"</{tag_name(tag)}>"
    return " ".join([tag_name(tag), *filter(None, _LINK.findall(tag["attributes"]))])


def _misplaced(tags: list[regex.Match[str]], closed: set[str]) -> regex.Match[str] | None:
    """The first end tag that does not close the innermost open element."""
    opened: list[str] = []
    for tag in tags:
        if tag["close"]:
            if not opened or opened.pop() != tag_name(tag):
                return tag
        elif not tag["empty"] and tag_name(tag) in closed:
            opened.append(tag_name(tag))
    return None
