"""The tree of tags over a text."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(eq=False)
class Element:
    """Tags, as they were written, around the characters `start` to `end`.

    An empty tag has no `closing`, and neither has an HTML element whose end tag was left out.
    `name` is in lower case, without a namespace prefix. `original` is the code of another format
    that XLIFF 2 keeps apart from the tag, and names by `dataRef`.
    """

    opening: str
    start: int
    end: int
    closing: str = ""
    name: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    original: str = ""

    def walk(self) -> Iterator["Element"]:
        """This element and all below it, in document order."""
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += reversed(element.children)
