"""The rules of `msgfmt -c` for a PO entry: format flags, plural forms and line feeds."""

import gettext
import re
from collections.abc import Iterator
from functools import lru_cache

from ....formats.record import GettextEntry
from ..fault import Fault
from .code import Code, Comparison, changes, malformed, places, surplus
from .format_strings import READERS

# As in msgfmt, a form that serves fewer than five of the counts up to 1,000 may spell its count.
COUNTS, OFTEN = range(1001), 5
HEADER = "the header"
"""How the message of a fault begins if every plural entry of the file may have it."""


def compare(source: str, entry: GettextEntry) -> Comparison | None:
    """By the entry's format flags, or None if it has none by which its msgid can be read."""
    original, target = entry.msgid_plural or entry.msgid, entry.msgstrs[entry.form]
    found = None
    for name, read in READERS.items():
        if not {f"{name}-format", f"possible-{name}-format"} & set(entry.flags):
            continue
        try:
            old, shown = read(original), read(source)
        except ValueError:
            continue
        found = found or Comparison([], [], [])
        found.source.extend(places(shown))
        try:
            new = read(target)
        except ValueError as error:
            found.faults.append(malformed(f"{name}-format", error))
            continue
        found.target.extend(places(new))
        lost = surplus(located(old, shown), new)
        if is_rare_form(entry):
            lost = _needed(name, lost, new)
        found.faults.extend(changes(lost, surplus(new, old)))
    return found


def located(plural: list[Code], shown: list[Code]) -> list[Code]:
    """The plural msgid's codes, at their places in the pair's source, which may be the singular."""
    offsets = {code.key: code.offsets for code in shown}
    return plural if plural == shown else [x._replace(offsets=offsets.get(x.key)) for x in plural]


def _needed(name: str, lost: list[Code], new: list[Code]) -> list[Code]:
    """Those of the lost arguments that not even the form for one may do without."""
    if name == "python":  # `%` refuses a tuple that is too long
        return [code for code in lost if not code.written.startswith("%(")]
    return lost if name == "qt" or (name == "kde" and len({x.key for x in lost}) > 1) else []


def is_rare_form(entry: GettextEntry) -> bool:
    """Whether the translation is a plural form for so few counts that it need not print them."""
    if len(entry.msgstrs) < 2:
        return False
    try:
        _, forms = _plural_forms(entry.plural_forms)
    except ValueError:
        return entry.form == 0
    for flag in entry.flags:
        bounds = re.fullmatch(r"range: *(\d+)\.\.(\d+)", flag)
        if bounds and forms[int(bounds[1]) : int(bounds[2]) + 1].count(entry.form) <= 1:
            return True
    return forms.count(entry.form) < OFTEN


def entry_faults(entry: GettextEntry) -> Iterator[Fault]:
    """What is wrong apart from the placeholders."""
    target = entry.msgstrs[entry.form]
    for edge, has in (("begin", str.startswith), ("end", str.endswith)):
        if has(entry.msgid, "\n") != has(target, "\n"):
            yield _fault(f"the msgid and the msgstr do not both {edge} with \\n")
    # This goes with the first translated form, since the others are not checked.
    if entry.msgid_plural is not None and not any(entry.msgstrs[: entry.form]):
        try:
            count, _ = _plural_forms(entry.plural_forms)
        except ValueError as error:
            yield _fault(str(error))
            return
        if len(entry.msgstrs) > count:
            yield _fault(f"{HEADER} has {count} plural forms, and entries have more")
        elif (filled := sum(map(bool, entry.msgstrs))) < count:
            yield _fault(f"the entry has {filled} of the language's {count} plural forms")


def _fault(message: str) -> Fault:
    return Fault("format", None, None, 1.0, message)


@lru_cache(maxsize=16)
def _plural_forms(header: str | None) -> tuple[int, tuple[int, ...]]:
    """How many forms there are, and the one for each of `COUNTS`."""
    if header is None:
        raise ValueError(f"{HEADER} has no Plural-Forms")
    count = re.search(r"nplurals=\s*(\d+)", header)
    rule = re.search(r"\bplural=([^;]+)", header)
    if not (count and rule):
        raise ValueError(f"{HEADER}'s Plural-Forms lacks nplurals= or plural=")
    try:
        forms = tuple(map(gettext.c2py(rule[1].strip()), COUNTS))
    except (ValueError, ArithmeticError) as error:
        raise ValueError(f"{HEADER}'s Plural-Forms is not valid: {error}") from None
    if not set(forms) <= set(range(min(int(count[1]), len(COUNTS)))):
        raise ValueError(f"{HEADER}'s Plural-Forms chooses a form beyond its {count[1]}")
    return int(count[1]), forms
