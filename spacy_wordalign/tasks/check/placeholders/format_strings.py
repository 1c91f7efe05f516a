"""The syntaxes that a PO entry's flag names, each read as gettext's manual defines it.

A reader gives a code for each argument, whose key is the argument's name or number, a colon and
its type. It raises ValueError if the text is not a valid format string.
"""

from collections.abc import Callable, Iterator
from functools import partial
from string import Formatter

import regex

from .code import Code

Reader = Callable[[str], list[Code]]

_NUMBER = r"(?:(?P<argument>[1-9]\d*)\$)?"
_SIZES = r"(?:(?P<star>\*(?:[1-9]\d*\$)?)|\d*)(?:\.(?:(?P<star>\*(?:[1-9]\d*\$)?)|\d*))?"
_C = (
    rf"{_NUMBER}[-+ #0'I]*{_SIZES}"
    r"(?:<PRI(?P<type>[diouxX])(?P<size>(?:LEAST|FAST)?(?:8|16|32|64)|MAX|PTR)>"
    r"|(?P<size>[hlLqjzZt]*)(?P<type>[%mdiouxXeEfFgGaAcCsSpn{more}]))"
)
_C_TYPES = ("di", "ouxX", "eEfFgGaA")
_SAME_SIZE = {"L": "ll", "q": "ll", "Z": "z", "MAX": "j"}
_PYTHON = (
    r"(?:\((?P<argument>(?:[^()]|\([^()]*\))*)\))?[-+ #0]*"
    r"(?:(?P<star>\*)|\d*)(?:\.(?:(?P<star>\*)|\d*))?[hlL]?(?P<type>[%csraiduoxXeEfFgG])"
)


def _printf(
    text: str, directive: regex.Pattern[str], types: tuple[str, ...], *, gaps: bool, mixed: bool
) -> list[Code]:
    """`types` groups the conversions that take the same type.

    gaps: a numbered argument may go unused.
    mixed: some arguments may have a name or number and others none.
    """
    codes, unnumbered, known = [], 0, dict[str, str]()
    for found in directive.finditer(text):
        if not found["type"]:
            raise ValueError(f"{text[found.start() : found.start() + 12]!r} starts no directive")
        for argument, kind in _arguments(found, types):
            if argument is None:
                argument = str(unnumbered := unnumbered + 1)
            if known.setdefault(argument, kind) != kind:
                raise ValueError(f"argument {argument} is used as two types")
            codes.append(Code(f"{argument}:{kind}", found[0], found.span()))
    if not mixed and 0 < unnumbered < len(codes):
        raise ValueError("some arguments are named or numbered, and some are not")
    if not gaps and (unused := {str(k + 1) for k in range(len(known))} - known.keys()):
        raise ValueError(f"argument {min(unused, key=int)} is skipped")
    return codes


def _arguments(found: regex.Match[str], types: tuple[str, ...]) -> Iterator[tuple[str | None, str]]:
    groups, letter = found.capturesdict(), found["type"]
    for star in groups.get("star", ()):
        yield star.strip("*$") or None, next(group for group in types if "d" in group)
    if letter in "%m":
        return
    kind = next((group for group in types if letter in group), letter)
    size = "".join(groups.get("size", ()))
    size = _SAME_SIZE.get(size, size)
    if letter in "cs" and size in ("l", "ll"):
        kind, size = letter.upper(), ""
    elif letter not in "diouxXn" and not (size == "ll" and "f" in kind):
        size = ""
    yield found["argument"], size + kind


def _printf_reader(directive: str, *types: str, gaps: bool = True, mixed: bool = False) -> Reader:
    pattern = regex.compile(f"%(?:{directive})?", regex.ASCII)
    return partial(_printf, directive=pattern, types=types, gaps=gaps, mixed=mixed)


def _named(text: str, pattern: regex.Pattern[str]) -> list[Code]:
    codes = []
    for found in pattern.finditer(text):
        if found.groupdict().get("stray"):
            raise ValueError(f"{text[found.start() : found.start() + 12]!r} starts no placeholder")
        if found["name"]:
            codes.append(Code(f"{found['name']}:", found[0], found.span()))
    return codes


def _named_reader(pattern: str) -> Reader:
    return partial(_named, pattern=regex.compile(pattern, regex.ASCII))


def _python_brace(text: str) -> list[Code]:
    """By Python's own parser, since gettext's does not know `{}` and `{name!r}`."""
    codes, at, unnumbered = [], 0, 0
    for literal, name, spec, conversion in Formatter().parse(text):
        at += len(literal) + literal.count("{") + literal.count("}")
        if name is None:
            continue
        end = at + 1 + len(name) + 2 * bool(conversion)
        end += 1 + (1 + len(spec or "") if text[end] == ":" else 0)
        if not name or name[0] in ".[":
            name, unnumbered = f"{unnumbered}{name}", unnumbered + 1
        codes.append(Code(f"{name}:{spec}", text[at:end], (at, end)))
        at = end
    if 0 < unnumbered < sum(code.key[0].isdigit() for code in codes):
        raise ValueError("some arguments are numbered, and some are not")
    return codes


_IDENTIFIER = r"(?P<name>[A-Za-z_]\w*)"
READERS: dict[str, Reader] = {
    "c": _printf_reader(_C.replace("{more}", ""), *_C_TYPES, gaps=False),
    "objc": _printf_reader(_C.replace("{more}", "@"), *_C_TYPES, gaps=False),
    "python": _printf_reader(_PYTHON, "sra", "iduoxX", "eEfFgG"),
    "javascript": _printf_reader(rf"{_NUMBER}[-+ 0I]*\d*(?:\.\d*)?(?P<type>[%csbdoxXfj])", "bdoxX"),
    "php": _printf_reader(
        rf"(?P<type>%)|{_NUMBER}(?:[-0 ]|'.)*\d*(?:\.\d+)?l?(?P<type>[bduoxXefcs])",
        *("bduoxX", "ef"),
        mixed=True,
    ),
    "python-brace": _python_brace,
    "perl-brace": _named_reader(rf"\{{{_IDENTIFIER}\}}"),
    "sh": _named_reader(rf"\$(?:{_IDENTIFIER}|\{{{_IDENTIFIER}\}})|(?P<stray>\$)"),
    "csharp": _named_reader(r"\{\{|\}\}|\{(?P<name>\d+)(?:,-?\d+)?(?::[^}]*)?\}|(?P<stray>[{}])"),
    # In Java's MessageFormat an apostrophe quotes what follows it, placeholders included.
    "java": _named_reader(
        r"'[^']*'?|\{(?P<name>\d+)(?:,(?:number|date|time|choice)(?:,(?:[^{}]|\{[^{}]*\})*)?)?\}"
        r"|(?P<stray>[{}])"
    ),
    "qt": _named_reader(r"%L?(?P<name>\d\d?)"),
    "qt-plural": _named_reader(r"%L?(?P<name>n)"),
    "kde": _named_reader(r"%(?P<name>[1-9]\d*)"),
}
