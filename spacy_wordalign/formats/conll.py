"""Labelled sentences in CoNLL columns: a token a line, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError
from .record import excerpt, split_words
from .source import Source

_LABEL = re.compile(r"O|[BIESLU][-_].+")
_CONLLU_COLUMNS = 10


class Sentence(NamedTuple):
    """`entities` are (start, end, label). A layer that the file lacks is None."""

    words: list[str]
    entities: list[tuple[int, int, str]] | None
    pos: list[str] | None
    tags: list[str] | None
    place: str


class _Columns(NamedTuple):
    width: int
    word: int
    label: int | None
    pos: int | None
    tag: int | None


def looks_like_conll(source: Source) -> bool:
    rows = [split_words(line) for line in source.head_lines() if not line.startswith("#")]
    labelled = sum(1 < len(row) < 6 and bool(_LABEL.fullmatch(row[-1])) for row in rows)
    return labelled > len(rows) / 2


def read(source: Source) -> Iterator[Sentence]:
    """Read CoNLL 2002 and 2003 (IOB1, IOB2, BIOES or BILUO) and CoNLL-U.

    The first sentence shows which column is which.
    """
    columns = None
    for rows in _blocks(source):
        columns = columns or _find_columns(list(rows.values()))
        for number, row in rows.items():
            if len(row) != columns.width or not row[columns.word]:
                raise InputError(
                    f"{source.place(number)}: expected a word and {columns.width} columns in all, "
                    f"found {excerpt(' '.join(row))}"
                )
        if columns.word:  # CoNLL-U's multiword tokens (1-2) and empty nodes (1.1) are not words
            rows = {number: row for number, row in rows.items() if row[0].isdigit()}
        if not rows:
            continue
        pos, tags = (
            None if k is None else ["" if row[k] == "_" else row[k] for row in rows.values()]
            for k in (columns.pos, columns.tag)
        )
        entities = None if columns.label is None else _entities(rows, columns.label, source)
        words = [row[columns.word] for row in rows.values()]
        yield Sentence(words, entities, pos, tags, source.place(min(rows)))


def _blocks(source: Source) -> Iterator[dict[int, list[str]]]:
    rows: dict[int, list[str]] = {}
    for number, line in enumerate(source.lines(), 1):
        try:
            source.check(line)
        except ValueError as error:
            raise InputError(f"{source.place(number)}: {error}") from None
        cells = line.rstrip(" \t").split("\t") if "\t" in line.strip() else split_words(line)
        row = [cell.strip(" ") for cell in cells]
        if not row or row[0] == "-DOCSTART-":
            if rows:
                yield rows
            rows = {}
        elif rows or not _is_comment(line, row):
            rows[number] = row
    if rows:
        yield rows


def _is_comment(line: str, row: list[str]) -> bool:
    is_token = "\t" in line or (" = " not in line and _LABEL.fullmatch(row[-1]))
    return line.startswith("#") and not is_token


def _find_columns(rows: list[list[str]]) -> _Columns:
    width = len(rows[0])
    numbered = width > 2 and all(re.fullmatch(r"\d+([-.]\d+)?", row[0]) for row in rows)
    word = int(numbered and (len(rows) > 1 or width == _CONLLU_COLUMNS))
    labels = [k for k in range(word + 1, width) if _LABEL.fullmatch(rows[0][k])]
    if word and width >= _CONLLU_COLUMNS:
        return _Columns(width, word, max((k for k in labels if k > 8), default=None), 3, 4)
    label = labels[-1] if labels else width - 1 if width > 1 else None
    return _Columns(width, word, label, None, word + 1 if label and label > word + 1 else None)


def _entities(
    rows: dict[int, list[str]], column: int, source: Source
) -> list[tuple[int, int, str]]:
    entities: list[tuple[int, int, str]] = []
    inside = None
    for k, (number, row) in enumerate(rows.items()):
        tag = row[column]
        if not _LABEL.fullmatch(tag):
            raise InputError(
                f"{source.place(number)}: {excerpt(tag)} is not a label such as O, B-PER or I-PER"
            )
        if tag[0] in "IEL" and tag[2:] == inside:
            entities[-1] = (entities[-1][0], k + 1, tag[2:])
        elif tag != "O":
            entities.append((k, k + 1, tag[2:]))
        inside = tag[2:] if tag[0] in "BI" else None
    return entities
