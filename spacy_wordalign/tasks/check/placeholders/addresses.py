"""Web and email addresses, and the destinations of Markdown links."""

from collections.abc import Iterator

import regex

from ....tokenization.scripts import ATTACHING_SCRIPTS
from ..fault import Fault
from .code import Code, changes, surplus

# Chinese and Korean write the next word right after an address, so that ends it.
_IN_URL = rf"[[\w\-.~:/?#@!$&*+,;=%{{}}]--[{ATTACHING_SCRIPTS}]]"
_ADDRESS = regex.compile(
    rf"""
      (?<=\[[^\[\]]{{0,300}})\]\((?P<link>(?:[^\s()]|\([^\s()]*+\))++)(?:\s++"[^"]*+")?\)
    | (?<![a-zA-Z])(?:(?:https?|ftp)://|www\.)(?:{_IN_URL}|\({_IN_URL}*+\))+(?<![.,:;!?*])
    | (?<![a-zA-Z0-9._%+\-])[a-zA-Z0-9._%+\-]++@(?:[a-zA-Z0-9\-]++\.)+[a-zA-Z]{{2,}}
    """,
    regex.VERBOSE | regex.VERSION1,
)


def find(text: str) -> list[Code]:
    return [
        Code(f"]({x['link']})" if x["link"] else x[0].rstrip("/"), x[0], x.span())
        for x in _ADDRESS.finditer(text)
    ]


def faults(old: list[Code], new: list[Code]) -> Iterator[Fault]:
    """Beside an address for bug reports, translators are asked to add their own."""
    lost = surplus(old, new)
    return changes(lost, surplus(new, old) if lost or not old else [])
