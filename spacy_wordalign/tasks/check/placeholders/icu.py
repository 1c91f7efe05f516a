"""ICU MessageFormat, whose `plural` and `select` arguments have a branch for each case."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import regex
from pyicumessageformat import Parser

from ....tokenization.text import Offsets
from ..fault import Fault
from ..locales import locale_of
from .code import Code, Comparison, changes, differences, malformed, surplus
from .gettext import COUNTS, OFTEN

Nodes = list[Any]  # the parser's: a string for text, and a dict for an argument
Picks = Mapping[str, tuple[str, ...]]  # for an argument, the branches to take if there are any

_CHOICES = ("plural", "select", "selectordinal")
_TYPES = (*_CHOICES, "number", "date", "time", "spellout", "ordinal", "duration")
_TYPED = regex.compile(rf"\{{\s*\w+\s*,\s*(?:{'|'.join(_TYPES)})\s*[,}}]")
_CATEGORY = regex.compile(r"zero|one|two|few|many|other|=\d+(?:\.\d+)?")
_GENDERS = ("male", "female", "masculine", "feminine", "neuter", "other")
_PARSER = Parser({"include_indices": True})


def compare(source: str, target: str, lang: str | None) -> Comparison | None:
    """None unless the source is such a message, and one of the two has an argument with a type."""
    if not (_TYPED.search(source) or _TYPED.search(target)):
        return None
    try:
        old, source_hidden = _parse(source)
    except SyntaxError:
        return None
    try:
        new, target_hidden = _parse(target)
    except SyntaxError as error:
        return Comparison([malformed("ICU MessageFormat", error)], source_hidden, [])
    # "{name}" and "{name, plural, …}" take the same argument.
    known = [_code(node, source) for node, _ in _arguments(old, {})]
    used = [_code(node, target) for node, _ in _arguments(new, {})]
    added = {code.key: code for code in surplus(used, known)}
    lost = {code.key: code for code in _lost(old, new, source, target, lang)}
    faults = list(changes(lost.values(), added.values()))
    selects = {node["name"] for node, _ in _arguments(old, {}) if node.get("type") == "select"}
    faults += differences(_cases(old, selects), _cases(new, selects))
    faults += _misspelt(old, new)
    if any(node.get("type") == "plural" for node, _ in _arguments(old, {})):
        faults += _missing_categories(new, lang)
    return Comparison(faults, source_hidden, target_hidden)


def _parse(text: str) -> tuple[Nodes, list[Offsets]]:
    """The message, and where all but the text of its `other` branches is."""
    tokens: list[dict[str, str]] = []
    nodes, hidden, at = _PARSER.parse(text, tokens), [], 0
    selector, shown = "other", [True]
    for token in tokens:
        kind, written = token["type"], token["text"]
        if kind == "selector":
            selector = written
        elif kind == "syntax" and written == "{":
            shown.append(shown[-1] and selector == "other")
            selector = "other"
        elif kind == "syntax" and written == "}":
            shown.pop()
        start, at = at, text.index(written, at) + len(written)
        if kind != "text" or not shown[-1]:
            hidden.append((start, at))
    return nodes, hidden


def _arguments(nodes: Nodes, path: dict[str, str]) -> Iterator[tuple[Any, dict[str, str]]]:
    """Every argument, with the branches that lead to it."""
    for node in nodes:
        if isinstance(node, dict):
            yield node, path
            for selector, branch in node.get("options", {}).items():
                yield from _arguments(branch, path | {node["name"]: selector})


def _code(node: Any, text: str) -> Code:
    key = node["name"] + " as a date" * (node.get("type") in ("date", "time"))
    end = text.index(",", node["start"]) if "options" in node else node["end"]
    return Code(key, text[node["start"] : end], (node["start"], end))


def _printed(nodes: Nodes, picks: Picks, text: str) -> Iterator[Code]:
    for node in nodes:
        if isinstance(node, dict) and "options" in node:
            choices = (*picks.get(node["name"], ()), "other")
            branch = next(node["options"][x] for x in choices if x in node["options"])
            yield from _printed(branch, picks, text)
        elif isinstance(node, dict):
            yield _code(node, text)


def _lost(old: Nodes, new: Nodes, source: str, target: str, lang: str | None) -> Iterator[Code]:
    """What a branch of the target does not print, and the source prints in the same case."""
    choices = [(node, path) for node, path in _arguments(new, {}) if "options" in node]
    kinds = {node["name"]: node["type"] for node, _ in choices}
    for path in [{}, *(path | {x["name"]: y} for x, path in choices for y in x["options"])]:
        picks, spelt = dict[str, tuple[str, ...]](), set()
        for name, selector in path.items():
            counts = _categories(lang, kinds[name]).get(selector, [])
            if kinds[name] == "select":
                picks[name] = (selector,)
            elif selector != "other" and len(counts) < OFTEN:
                picks[name] = (selector, *(f"={n}" for n in reversed(counts)))
                spelt.add(name)
        printed = _printed(new, {name: (x,) for name, x in path.items()}, target)
        lost = surplus(_printed(old, picks, source), printed)
        yield from (code for code in lost if code.key not in spelt)


def _cases(nodes: Nodes, names: set[str]) -> list[Code]:
    """The keys of each `select`. Only a language with genders needs the branches for them."""
    return [
        Code(f"{node['name']} {key}", f"the case {key} of {node['name']}", None)
        for node, _ in _arguments(nodes, {})
        if node.get("type") == "select" and node["name"] in names
        for key in node["options"]
        if key not in _GENDERS
    ]


def _misspelt(old: Nodes, new: Nodes) -> Iterator[Fault]:
    """Keywords that were translated."""
    types = {None, *_TYPES, *(node.get("type") for node, _ in _arguments(old, {}))}
    for node, _ in _arguments(new, {}):
        if node.get("type") not in types:
            yield malformed("ICU MessageFormat", f"there is no type {node['type']!r}")
        elif node.get("type") in ("plural", "selectordinal"):
            for key in node["options"]:
                if not _CATEGORY.fullmatch(key):
                    yield malformed("ICU MessageFormat", f"there is no plural category {key!r}")


def _missing_categories(nodes: Nodes, lang: str | None) -> Iterator[Fault]:
    missing = {
        category
        for node, _ in _arguments(nodes, {})
        if node.get("type") == "plural" and all(map(_CATEGORY.fullmatch, node["options"]))
        for category, counts in _categories(lang, "plural").items()
        # `=1` may stand for `one`.
        if category not in node["options"] and f"={max(counts)}" not in node["options"]
    }
    if missing:
        names = ", ".join(sorted(missing))
        yield Fault("format", None, None, 0.7, f"no branch for the language's plural {names}")


@lru_cache(maxsize=64)
def _categories(lang: str | None, kind: str) -> Mapping[str, list[int]]:
    """The counts of each of a language's plural categories."""
    counts = defaultdict(list)
    if locale := locale_of(lang):
        rule = locale.ordinal_form if kind == "selectordinal" else locale.plural_form
        for count in COUNTS:
            counts[rule(count)].append(count)
    return dict(counts)
