"""The inline codes of XLIFF and TMX, which stand for the tags of another format."""

import html
import re
from collections import defaultdict

from .element import Element
from .placeholders import find_placeholders

_STARTS = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}
_CODE_ATTRIBUTES = {"id", "x", "type", "ctype", "assoc", "pos"}
_DITA_ATTRIBUTES = {"class", "conref", "conkeyref", "keyref", "outputclass", "props", "audience"}
_FORMATTING = re.compile(r"&[lg]t;|<!\[CDATA|\\[a-z]|>[^<]*>")  # in the original format
_LOOKS_LIKE_CODE = re.compile(r"\s*(?:[<{\\]|&#?\w+;\s*$)")


def holds_code(element: Element, texts: list[str], native_codes: bool | None) -> bool:
    """Whether `texts`, the element's content, is code and not text.

    In DITA, `<ph>` is a phrase. Unless `native_codes` says which it is, the element must tell.
    """
    if native_codes is False or element.name not in ("ph", "it", "bpt", "ept", "ut"):
        return False
    if native_codes or element.name not in ("ph", "it"):
        return True
    if not _DITA_ATTRIBUTES.isdisjoint(element.attributes):
        return False
    content = "".join(texts)
    return (
        not _CODE_ATTRIBUTES.isdisjoint(element.attributes)
        or bool(_LOOKS_LIKE_CODE.match(content))
        or any(found[0] == content for found in find_placeholders(content))
    )


def is_variable(element: Element) -> bool:
    """Whether an empty tag stands for something that a translation may move past another."""
    if element.name not in ("x", "ph") and not element.name.isdigit():
        return False
    attributes = element.attributes
    kinds = {attributes.get("ctype"), attributes.get("type")}
    return (
        attributes.get("canreorder", "yes") == "yes"
        and kinds.isdisjoint(("lb", "pb", "cb", "fmt"))
        and not _FORMATTING.search(element.opening + html.escape(element.original, quote=False))
    )


def pairs_among(elements: list[Element]) -> dict[Element, Element]:
    """Each code that starts a pair, such as `<bx/>`, and the later code that ends it."""
    pairs: dict[Element, Element] = {}
    waiting: defaultdict[tuple[str, str | None], list[Element]] = defaultdict(list)
    for element in elements:
        if element.closing or element.start < element.end:
            continue
        ids = (element.attributes.get(name) for name in ("rid", "startref", "i", "id"))
        key = next(filter(None, ids), None)
        if element.name in _STARTS:
            for alias in {key, element.attributes.get("id", key)}:
                waiting[_STARTS[element.name], alias].append(element)
        elif starts := waiting.get((element.name, key)):
            pairs.setdefault(starts.pop(), element)
    return pairs


def join_pairs(parent: Element) -> None:
    """Make each pair of codes among the children one element, around what lies between them.

    Pairs that overlap cannot be elements. They stay empty tags, which keep their order.
    """
    ends = pairs_among(parent.children)
    starts = {end: start for start, end in ends.items()}
    open_codes: list[Element] = []
    overlapping: set[Element] = set()
    joined: list[Element] = []
    for child in parent.children:
        start = starts.get(child)
        if start is None:
            joined.append(child)
            open_codes += [child] if child in ends else []
        elif start in overlapping or open_codes[-1] is not start:
            k = open_codes.index(start)
            overlapping.update(open_codes[k:])  # whatever has opened since, and is still open
            del open_codes[k]
            joined.append(child)
        else:
            while joined[-1] is not start:
                start.children.append(joined.pop())
            start.children.reverse()
            start.end, start.closing = child.start, child.opening
            open_codes.pop()
    parent.children = joined
