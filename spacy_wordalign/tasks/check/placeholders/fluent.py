"""Fluent, in which a translation may add or drop selectors as its grammar needs."""

from typing import Any

import regex
from fluent.syntax import ast, parse
from fluent.syntax.visitor import Visitor

from ....tokenization.text import Offsets
from .code import Code, Comparison, changes, malformed, surplus

_PLACEABLE = regex.compile(r"(?<![{$%#])\{(?:\s*[$-][a-zA-Z]|\s*[A-Z]+\(| [\w.-]+ \})")
# A value's lines have to be indented. Only those that start a variant or end a selector matter.
_WRAPPED = regex.compile(r"\n(?!\s*(?:\*?\[|\}))")
_ID = "m = "


class _Message(Visitor):
    """The references of a message, and where all but the text of its default variants is."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.printed: list[Code] = []
        self.selectors: list[Code] = []
        self._into, self._shown, self._prose = self.printed, True, list[Offsets]()
        for entry in parse(_ID + _WRAPPED.sub(" ", text)).body:
            if isinstance(entry, ast.Junk):
                raise ValueError(entry.annotations[0].message)
            self.visit(entry)

    @property
    def hidden(self) -> list[Offsets]:
        edges = [0, *(edge for offsets in self._prose for edge in offsets), len(self.text)]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def visit_TextElement(self, node: ast.TextElement) -> None:
        if self._shown:
            self._prose.append(_offsets(node))

    def visit_SelectExpression(self, node: ast.SelectExpression) -> None:
        into, shown = self._into, self._shown
        self._into = self.selectors
        self.visit(node.selector)
        self._into = into
        for variant in node.variants:
            self._shown = shown and variant.default
            self.visit(variant.value)
        self._shown = shown

    def visit_VariableReference(self, node: ast.VariableReference) -> None:
        self._add(f"${node.id.name}", node)

    def visit_MessageReference(self, node: ast.MessageReference) -> None:
        self._add(node.id.name + (f".{node.attribute.name}" if node.attribute else ""), node)

    def visit_TermReference(self, node: ast.TermReference) -> None:
        if not node.attribute:  # such as a brand's gender, which is the language's own matter
            self._add(f"-{node.id.name}", node)

    def _add(self, key: str, node: ast.SyntaxNode) -> None:
        self._into.append(Code(key, key, _offsets(node)))


def _offsets(node: Any) -> Offsets:
    return node.span.start - len(_ID), node.span.end - len(_ID)


def compare(source: str, target: str) -> Comparison | None:
    """None unless the source is a Fluent message with a placeable."""
    if not _PLACEABLE.search(source):
        return None
    try:
        old = _Message(source)
    except (ValueError, RecursionError):
        return None
    try:
        new = _Message(target)
    except (ValueError, RecursionError) as error:
        return Comparison([malformed("Fluent", error)], old.hidden, [])
    lost = {code.key: code for code in surplus(old.printed, new.printed)}
    added = {x.key: x for x in surplus(new.printed + new.selectors, old.printed + old.selectors)}
    return Comparison(list(changes(lost.values(), added.values())), old.hidden, new.hidden)
