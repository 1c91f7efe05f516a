"""gettext catalogues: a pair for each message, and for each of its plural forms."""

import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

import polib

from ...errors import InputError, InputWarning
from ..record import GettextEntry, Record
from ..source import Source
from .declared import warn_if_other_languages, whole_file
from .po_strings import for_polib

_FIELD = re.compile(r'\s*(?:(msg\S+)\s+)?"(.*)"')
_UNCLOSED = re.compile(r'\s*(?:msg\S++\s++|(?="))(?!".*"\s*$)')


class Message(NamedTuple):
    """A translation, and the index of the line on which its `msgstr` starts."""

    record: Record
    line: int


def read(source: Source, source_lang: str | None, target_lang: str | None) -> Iterator[Record]:
    records = [message.record for message in messages(whole_file(source)[0].decode(), source)]
    if fuzzy := sum("fuzzy" in record.extra for record in records):
        warnings.warn(
            f"{source.name}: {fuzzy} of the translations are marked fuzzy, and are read all the "
            "same; msgattrib --no-fuzzy removes them",
            InputWarning,
            stacklevel=2,
        )
    yield from warn_if_other_languages(records, source_lang, target_lang)


def messages(text: str, source: Source) -> Iterator[Message]:
    """All but the header and obsolete entries."""
    newline = "\n" if "\n" in text else "\r"
    lines = [line.rstrip("\r").lstrip("\ufeff") for line in text.split(newline)]
    catalogue = _catalogue(lines, source)
    header = {key.lower(): value for key, value in catalogue.metadata.items()}
    starts = _msgstr_lines(lines)
    entries = [entry for entry in catalogue if entry.msgid and not entry.obsolete]
    forms = [(entry, form) for entry in entries for form in entry.msgstr_plural or [None]]
    if len(starts) != len(forms):
        raise InputError(
            f"{source.name} is not a well-formed PO file: it has {len(forms)} messages "
            f"and {len(starts)} msgstr lines"
        )
    for (entry, form), line in zip(forms, starts, strict=True):
        # The only form of a language without plurals stands for any number.
        several = len(entry.msgstr_plural) > 1
        plural = form is not None and (form > 0 or not several)
        target = entry.msgstr if form is None else entry.msgstr_plural[form]
        extra = {"context": entry.msgctxt, "plural_form": form if several else None}
        extra["fuzzy"] = True if entry.fuzzy and target else None
        record = Record.from_text(
            entry.msgid_plural if plural else entry.msgid,
            target,
            place=source.place(line + 1),
            source_lang=header.get("x-source-language") or None,
            target_lang=header.get("language") or header.get("x-language") or None,
            raw=True,
            extra={key: value for key, value in extra.items() if value is not None},
            entry=GettextEntry(
                tuple(entry.flags),
                entry.msgid,
                None if form is None else entry.msgid_plural,
                tuple(entry.msgstr_plural.values()) or (target,),
                list(entry.msgstr_plural or [None]).index(form),
                header.get("plural-forms"),
            ),
        )
        yield Message(record, line)


def _msgstr_lines(lines: list[str]) -> list[int]:
    """polib does not keep these. An entry with an empty msgid is a header, and is left out."""
    starts, field, has_text = [], "", False
    for number, line in enumerate(lines):
        if found := _FIELD.match(line):
            field = found[1] or field
            if field == "msgid":
                has_text = bool(found[2]) or (has_text and not found[1])
            elif has_text and (found[1] or "").startswith("msgstr"):
                starts.append(number)
    return starts


def _catalogue(lines: list[str], source: Source) -> polib.POFile:
    for number, line in enumerate(lines, 1):
        try:
            source.check(line)
            if _UNCLOSED.match(line):
                raise ValueError("the string lacks a quotation mark")
        except ValueError as error:
            raise InputError(f"{source.place(number)}: {error}") from None
    # polib refuses a comment with no space after the "#", and drops a last entry that one follows.
    text = "\n".join("" if re.match(r"\s*#(?!,|~ )", line) else line for line in lines)
    text = for_polib(text, source.encoding)
    try:
        return polib.pofile(_Lines(text + "\n"), encoding="utf-8")
    except OSError as error:
        cause = str(error).removeprefix("Syntax error in po file ")
        raise InputError(f"{source.name} is not a well-formed PO file {cause}") from None


class _Lines(str):
    """Text whose lines end at line feeds only, where polib would end one at U+2028 too."""

    def splitlines(self, keepends: bool = False) -> list[str]:  # type: ignore[override]
        return self.split("\n")
