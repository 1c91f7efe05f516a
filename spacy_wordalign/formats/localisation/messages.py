"""The strings of a catalogue, in which not everything between angle brackets is a tag."""

import regex

from ...tokenization.markup import TAG, tag_name

_TAG_EVEN_IF_ALONE = regex.compile("br|hr|wbr|p|li|b|i|u|em|strong")


def tags_in(message: str) -> list[regex.Match[str]]:
    """All but the words in brackets, as in `copy <source> <folder>` or `Press <Enter>`."""
    found = list(TAG.finditer(message))
    closed = {tag_name(tag) for tag in found if tag["close"]}
    return [
        tag
        for tag in found
        if tag_name(tag) in closed
        or tag["empty"]
        or "=" in tag["attributes"]
        or _TAG_EVEN_IF_ALONE.fullmatch(tag_name(tag))
    ]


def state_of(source: str, target: str) -> str | None:
    """The pair's `Unit.state`, or None if the source has no tags."""
    if not (tags := tags_in(source)):
        return None
    if not target.strip():
        return "untranslated"
    names = set(map(tag_name, tags))
    kept = len(tags_in(target)) or sum(tag_name(tag) in names for tag in TAG.finditer(target))
    return "tagged" if kept >= len(tags) else "partly tagged" if kept else "plain"
