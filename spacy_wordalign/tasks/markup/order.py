"""Orders of tags that would change what a string means, or that its file forbids."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from ...links import WordAlignment
from ...tokenization.text import TokenizedText
from .element import Element

_ARGUMENT = regex.compile(
    r"""
      (?:%%|\{\{|%[2-9A-F][0-9A-F](?<=://\S*))(*SKIP)(*FAIL)    # a percent sign, a brace, a URL
    | (?P<numbered>%\d+\$|%\(\w+\)|\{\d+[!:}])
    | %[-+\#0']*[\d.*]*(?:<PRI\w+>|[hlLqjzt]*[diouxXeEfFgGcsrp@])
    | \{(?:[!:][^{}]*)?\}
    """,
    regex.VERBOSE,
)
_FIXED = regex.compile(r"""\scanReorder\s*=\s*["']no""")
_ANNOTATIONS = ("mrk", "sm", "em")


class Tag(NamedTuple):
    """The start tag or the end tag of an element, at an offset in a text."""

    offset: int
    element: Element
    opens: bool

    @property
    def written(self) -> str:
        return self.element.opening if self.opens else self.element.closing


class Conflict(NamedTuple):
    elements: list[Element]
    cause: str


def conflicts(
    source: str, old: Sequence[Tag], target: str, new: Sequence[Tag]
) -> Iterator[Conflict]:
    """`old` are the source's tags in order, and `new` the target's."""
    before, after = _predecessors(old), _predecessors(new)
    if moved := [key[0] for key in before if before[key] != after[key]]:
        yield Conflict(moved, 'the translation reorders codes that have canReorder="no"')
    holders = [tag.element for tag in old if _ARGUMENT.search(_code(tag))]
    if holders and _arguments(source, old) != _arguments(target, new):
        yield Conflict(
            holders,
            "with its tags, the translation would not take the source's arguments in their order; "
            "number or name them",
        )


def with_argument_links(
    links: WordAlignment, source: TokenizedText, target: TokenizedText
) -> WordAlignment:
    """The second `%s` of a translation is its source's second, whatever the words suggest."""
    rows, columns = (
        [k for k, word in enumerate(side.words) if (x := _ARGUMENT.fullmatch(word)) and not x[1]]
        for side in (source, target)
    )
    if len(rows) != len(columns) or len(rows) < 2:
        return links
    known = dict(zip(rows, columns, strict=True))
    taken = set(columns)
    others = (link for link in links if link.source not in known and link.target not in taken)
    return WordAlignment([*others, *known.items()])


def _predecessors(tags: Sequence[Tag]) -> dict[tuple[Element, bool], object]:
    """For each code that may not be reordered, the code before it."""
    codes = [tag for tag in tags if tag.written and tag.element.name not in _ANNOTATIONS]
    return {
        (tag.element, tag.opens): codes[k - 1][1:] if k else None
        for k, tag in enumerate(codes)
        if _FIXED.search(tag.written)
    }


def _arguments(text: str, tags: Sequence[Tag]) -> tuple[list[object], set[str]]:
    """The unnumbered arguments in order, and the kinds of numbered one that they meet."""
    found = [(x.start(), len(tags), x) for x in _ARGUMENT.finditer(text)]
    for k, tag in enumerate(tags):
        found += [(tag.offset, k, x) for x in _ARGUMENT.finditer(_code(tag))]
    found.sort(key=lambda item: item[:2])
    unnumbered: list[object] = [
        tags[k][1:] if k < len(tags) else x[0][-1] for _, k, x in found if not x["numbered"]
    ]
    return unnumbered, {x[0][0] for *_, x in found if x["numbered"] and unnumbered}


def _code(tag: Tag) -> str:
    return tag.written + tag.element.original * tag.opens
