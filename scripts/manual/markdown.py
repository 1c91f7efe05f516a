"""Signatures and docstrings as Markdown.

In a docstring, a paragraph of `name: meaning` lines becomes a table. Several names may share a
line, and a meaning continues on lines that are indented.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Sequence
from typing import Any

_FIELD = re.compile(r"^([a-z_]\w*(?:, \w+)*): (.*(?:\n +.*)*)", re.M)
_WIDTH = 100


def prose(text: str) -> str:
    """Outside code spans, `<sep>` is text and not a tag."""
    return re.sub(r"(`[^`]*`)|<", lambda match: match[1] or "&lt;", text)


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows] if rows else []
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def split_fields(value: Any) -> tuple[str, list[tuple[list[str], str]]]:
    """A docstring's running text, and the names and meaning of each of its fields."""
    text, fields = [], []
    for paragraph in prose(inspect.cleandoc(value.__doc__ or "")).split("\n\n"):
        if _FIELD.sub("", paragraph).strip():
            text.append(paragraph)
            continue
        for names, meaning in _FIELD.findall(paragraph):
            fields.append((names.split(", "), meaning[:1].upper() + meaning[1:]))
    return "\n\n".join(text), fields


def docstring(value: Any) -> str:
    text, fields = split_fields(value)
    rows = [(", ".join(f"`{name}`" for name in names), meaning) for names, meaning in fields]
    return f"{text}\n\n{table(('Name', 'Meaning'), rows)}".strip()


def literal(value: Any) -> str:
    return "required" if value is inspect.Parameter.empty else f"`{_source(value)}`"


def signature(name: str, value: Any) -> str:
    """Annotations are given as they are written, since their reprs vary with Python's version."""
    if inspect.isclass(value) and issubclass(value, Exception):
        return f"```\nclass {name}({value.__bases__[0].__name__})\n```"
    node: Any = ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]
    node = next((x for x in node.body if getattr(x, "name", "") == "__init__"), node)
    if isinstance(node, ast.ClassDef):
        fields = (x for x in node.body if isinstance(x, ast.AnnAssign))
        types: dict[str, Any] = {ast.unparse(x.target): x.annotation for x in fields}
    else:
        types = {x.arg: x.annotation for x in ast.walk(node.args) if isinstance(x, ast.arg)}
    parts: list[str] = []
    for key, x in inspect.signature(value).parameters.items():
        if x.kind is x.KEYWORD_ONLY and not any(part.startswith("*") for part in parts):
            parts.append("*")
        if key != "self":
            stars = "*" * (x.kind is x.VAR_POSITIONAL) + "**" * (x.kind is x.VAR_KEYWORD)
            default = "" if x.default is x.empty else f" = {_source(x.default)}"
            parts.append(f"{stars}{key}: {_annotation(types[key])}{default}")
    start, end = f"class {name}(", ")"
    if not inspect.isclass(value):
        start, end = f"{name}(", f") -> {_annotation(node.returns)}"
    if len(line := start + ", ".join(parts) + end) > _WIDTH:
        line = "\n".join([start, *(f"    {part}," for part in parts), end])
    return f"```\n{line}\n```"


def _annotation(node: ast.expr) -> str:
    return ast.unparse(node).strip("'")


def _source(value: Any) -> str:
    return getattr(value, "__name__", None) or repr(value).replace("'", '"')
