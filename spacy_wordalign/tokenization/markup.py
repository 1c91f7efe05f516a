"""What counts as a tag or a character reference of HTML and XML."""

import regex

TAG_NAME = r"(?:[\p{L}_][\w:.·-]*+|[0-9]++(?=\s*/?>))"
"""A number is a name too, as in react-i18next's `<1>`."""
# A backslash may be left before a quotation mark, in a string from source code.
_VALUE = r"""\\?"[^"]*+"|\\?'[^']*+'|(?:[^\s<>"'/]|/(?!>))++"""
_ATTRIBUTE = rf"""[^\s<>"'=/]++(?:\s*+=\s*+(?:{_VALUE}))?+"""

TAG = regex.compile(
    rf"</(?P<close>{TAG_NAME})\s*>"
    rf"|<(?P<open>{TAG_NAME})(?=[\s/>])(?P<attributes>(?:\s*+{_ATTRIBUTE})*+)\s*(?P<empty>/)?>"
)
"""The name is in `close` for an end tag, and otherwise in `open`. `empty` is the `/` of `<br/>`."""
REFERENCE = regex.compile(r"&#?\w+;")


def tag_name(tag: regex.Match[str]) -> str:
    """The name in lower case, with any prefix."""
    return (tag["open"] or tag["close"] or "").lower()
