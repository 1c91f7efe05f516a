"""Glossaries: source terms and their approved translations, from a table or from TBX."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from babel import Locale

from ..errors import InputError, InputWarning
from ..tokenization import language_of
from .source import PathName, Source, open_source
from .tables.column_names import is_language, is_language_code, plain, side_of
from .tables.delimiters import find_delimiter
from .tables.rows import Row, csv_rows
from .xml_stream import XML_LANG, check_text, events, local_name

Entry = tuple[list[str], list[str]]
Languages = tuple[str | None, str | None]

_NOT_APPROVED = re.compile(r"(?i)deprecated|superseded|forbidden|rejected|obsolete|not ?recomm")
_CONCEPTS = ("termEntry", "conceptEntry")
_TITLE_ROWS = 5


def read_glossary(path: PathName, langs: Languages) -> dict[str, list[str]]:
    """Each source term's approved translations. `langs` choose among the file's languages."""
    glossary: defaultdict[str, list[str]] = defaultdict(list)
    with open_source(path) as source:
        read = _tbx if source.head_text.lstrip().startswith("<") else _table
        for terms, translations in read(source, langs):
            for term in terms if translations else ():
                glossary[term] += translations
    if not glossary:
        raise InputError(f"{source.name} has no term with an approved translation")
    return dict(glossary)


def _table(source: Source, langs: Languages) -> Iterator[Entry]:
    try:
        delimiter = find_delimiter(source.head_lines(), tabs=False)
    except ValueError:
        raise InputError(
            f"{source.name}: cannot tell what separates the columns; add a header such as "
            "source,target"
        ) from None
    rows = [_checked(source, row) for row in csv_rows(source, delimiter)]
    rows = [row for row in rows if any(row.cells)]
    for top, row in enumerate(rows[:_TITLE_ROWS]):
        if columns := _columns(row.cells, langs, source.name):
            status = [k for k, name in enumerate(row.cells) if "status" in name.lower()]
            rows = rows[top + 1 :]
            break
    else:
        columns, status = (0, 1), []
        if wide := next((row for row in rows if any(row.cells[2:])), None):
            raise InputError(
                f"{source.place(wide.line)} has more than two columns; add a header that names "
                "the source and the target"
            )
    lacking = []
    for row in rows:
        cells = defaultdict(str, enumerate(row.cells))
        terms, translations = (re.findall(r"[^|;\s][^|;]*(?<!\s)", cells[k]) for k in columns)
        if not (terms and translations):
            lacking.append(row.line)
        elif not any(_NOT_APPROVED.search(cells[k]) for k in status):
            yield terms, translations
    if lacking:
        message = f"{source.place(lacking[0])} lacks a term or its translation, and is left out"
        warnings.warn(f"{message} (such rows: {len(lacking)})", InputWarning, stacklevel=2)


def _checked(source: Source, row: Row) -> Row:
    try:
        source.check("".join(row.cells))
        if row.error:
            raise ValueError(row.error)
    except ValueError as error:
        raise InputError(f"{source.place(row.line)}: {error}") from None
    return row._replace(cells=[cell.strip() for cell in row.cells])


def _columns(cells: list[str], langs: Languages, name: str) -> tuple[int, int] | None:
    """The source's and the target's column, if these cells are a header."""
    names = [re.sub(r"^terms? | terms?$", "", plain(cell)) for cell in cells]
    roles = [0 if x in ("term", "terms") else (y := side_of(x)) and y.role for x in names]
    if 0 in roles and 1 in roles:
        return roles.index(0), roles.index(1)
    tags = [_tag(x, cell, langs) for x, cell in zip(names, cells, strict=True)]
    found = [tag for tag in tags if tag]
    if len(found) < 2:
        return None
    source, target = _choose(found, langs, name)
    return tags.index(source), tags.index(target)


def _tag(name: str, cell: str, langs: Languages) -> str | None:
    if is_language(name):
        return next((_codes().get(x, x) for x in name.split() if x not in ("text", "word")), None)
    return cell if is_language_code(cell) and _language(cell) in langs else None


@cache
def _codes() -> dict[str, str]:
    return {name.lower(): code for code, name in Locale("en").languages.items()}


def _language(tag: str) -> str:
    with suppress(InputError):
        return language_of(tag)
    return tag


def _choose(found: Sequence[str], langs: Languages, name: str) -> tuple[str, str]:
    """A language that is not given can only be the one that the other leaves over."""
    named = [next((x for x in found if _language(x) == lang), None) for lang in langs]
    rest = [tag for tag in found if tag not in named]
    unknown = [lang is None for lang in langs]
    if named.count(None) != sum(unknown) or (any(unknown) and len(found) != 2):
        pair = " and ".join(lang or "an unnamed language" for lang in langs)
        raise InputError(
            f"{name} has {', '.join(found) or 'no language'}, and the translations are in {pair}; "
            "--source-lang and --target-lang name theirs"
        )
    source, target = (tag or rest.pop(0) for tag in named)
    return source, target


def _tbx(source: Source, langs: Languages) -> Iterator[Entry]:
    """TBX 2 and 3. A deprecated term is no approved translation, but is still a source term."""
    concepts: list[defaultdict[str, list[tuple[str, bool]]]] = []
    for event, concept in events(source, _CONCEPTS):
        if event != "end" or local_name(concept) not in _CONCEPTS:
            continue
        terms = defaultdict(list)
        for section in concept:
            for group in section if section.get(XML_LANG) else ():
                texts = [(local_name(x), "".join(x.itertext()).strip()) for x in group.iter()]
                approved = not any(x == "termNote" and _NOT_APPROVED.match(y) for x, y in texts)
                for term in (text for name, text in texts if name == "term" and text):
                    try:
                        check_text(source, term)
                    except ValueError as error:
                        place = f"{source.name}, entry {len(concepts) + 1}"
                        raise InputError(f"{place}: {error}") from None
                    terms[_language(section.get(XML_LANG, ""))].append((term, approved))
        concepts.append(terms)
        concept.clear()
    found = list(dict.fromkeys(lang for terms in concepts for lang in terms))
    old, new = _choose(found, langs, source.name)
    for terms in concepts:
        yield [term for term, _ in terms[old]], [term for term, approved in terms[new] if approved]
