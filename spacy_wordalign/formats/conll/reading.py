"""Reading CoNLL columns: a token a line, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from ...errors import InputError
from ..labelled import tag_schemes
from ..labelled.tag_schemes import TAG, Entity
from ..record import excerpt, split_words
from ..source import Source
from .layout import TOKEN_ID, Layout, find_layout

DOCUMENT_START = "-DOCSTART-"

_SENTENCES_FOR_LAYOUT = 200
_MAX_SENTENCE_LINES = 1_000_000
_WORD_HEADINGS = {"token", "tokens", "word", "words", "form"}
_CSV_ROW = re.compile(rf'(?:[,;]|\s")(?:{TAG.pattern})"?\s*$')
_MISC_LABEL = re.compile(r"(?:^|\|)(?i:ner?|name)=([^|]+)")


class Multiword(NamedTuple):
    """A token such as "au", which stands for several words."""

    words: range
    form: str


class Words(NamedTuple):
    """`spaces` says whether a space follows each word, if the file has a MISC column.

    `preamble` has the lines before the words.
    """

    words: list[str]
    spaces: list[bool] | None
    place: str
    preamble: list[str]
    multiwords: list[Multiword]


class Sentence(NamedTuple):
    """`Words` with their labels. `layers` has the spans of each label column."""

    words: list[str]
    spaces: list[bool] | None
    place: str
    preamble: list[str]
    multiwords: list[Multiword]
    layers: list[list[Entity]]
    scheme: str
    attributes: dict[str, list[str]]


class _Line(NamedTuple):
    number: int
    text: str
    cells: list[str]


def looks_like_conll(source: Source) -> bool:
    """Whether most of the first lines are a word with its labels, or rows of CoNLL-U."""
    rows = [_cells(line) for line in source.head_lines() if not line.startswith("#")]
    return sum(map(_looks_like_token, rows)) > len(rows) / 2


def read_words(source: Source) -> Iterator[Words]:
    """The words of each sentence, whatever the other columns hold."""
    for _, _, words in _sentences(source):
        yield words


def read(source: Source) -> Iterator[Sentence]:
    """Read CoNLL 2002 and 2003 (IOB1, IOB2, BIOES, BMES or BILUO), GermEval and CoNLL-U."""
    for layout, rows, words in _sentences(source):
        columns = [[row.cells[k] for row in rows] for k in layout.labels]
        if layout.misc is not None and not columns:
            found = (_MISC_LABEL.search(row.cells[layout.misc]) for row in rows)
            columns = [[match[1] if match else "O" for match in found]]
        columns = [["O" if tag in ("_", "-") else tag for tag in tags] for tags in columns]
        for row, *tags in zip(rows, *columns, strict=True):
            for tag in tags:
                if not TAG.fullmatch(tag):
                    raise InputError(
                        f"{source.place(row.number)}: {excerpt(tag)} is not a label such as O, "
                        "B-PER or I-PER"
                    )
        attributes = {
            name: ["" if row.cells[k] == "_" else row.cells[k] for row in rows]
            for name, k in layout.attributes.items()
        }
        layers = [tag_schemes.decode(tags) for tags in columns]
        scheme = tag_schemes.scheme_of(chain(*columns))
        yield Sentence(*words, layers, scheme, attributes)


def _words(
    layout: Layout, lines: list[_Line], preamble: list[str], source: Source
) -> tuple[list[_Line], Words]:
    """CoNLL-U's multiword tokens (1-2) and empty nodes (1.1) are not words."""
    rows: list[_Line] = []
    multiwords, joined = [], set()
    for line in lines:
        first, _, last = line.cells[0].partition("-")
        if not layout.numbered or line.cells[0].isdigit():
            rows.append(line)
            end = len(rows)
        elif last:
            end = len(rows) + int(last) - int(first) + 1
            multiwords.append(Multiword(range(len(rows), end), line.cells[layout.word]))
        else:
            continue
        if layout.misc is not None and "SpaceAfter=No" in line.cells[layout.misc]:
            joined.add(end - 1)
    place = source.place((rows or lines)[0].number)
    for words, form in multiwords:
        if not words or words.stop > len(rows):
            raise InputError(f"{place}: the multiword token {form!r} lacks some of its words")
    spaces = None if layout.misc is None else [k not in joined for k in range(len(rows))]
    return rows, Words([x.cells[layout.word] for x in rows], spaces, place, preamble, multiwords)


def _sentences(source: Source) -> Iterator[tuple[Layout, list[_Line], Words]]:
    """The layout, the rows of a sentence's words, and those words."""
    blocks = _blocks(source)
    head = list(islice(blocks, _SENTENCES_FOR_LAYOUT))
    layout = _layout(head)
    if layout is None:
        return
    lines = [line for block in head for line in block]
    if not layout.labels and 2 * sum(bool(_CSV_ROW.search(x.text)) for x in lines) > len(lines):
        raise InputError(
            f"{source.name} has commas, semicolons or quotation marks around its columns; "
            "save it with tabs or spaces between them, and no quoting"
        )
    if head[0] and _is_heading(head[0][0], layout):
        del head[0][0]
        layout = _layout(head) or layout
    preamble: list[str] = []
    for block in chain(head, blocks):
        rows: list[_Line] = []
        for line in block:
            if (layout.numbered or not rows) and _is_comment(line, layout):
                preamble.append(line.text)
            elif not _fits(line.cells, layout):
                what = "a number, a word" if layout.numbered else "a word"
                raise InputError(
                    f"{source.place(line.number)}: expected {what} and {layout.width} columns in "
                    f"all, found {excerpt(' '.join(line.cells))}"
                )
            else:
                rows.append(line)
        if rows:
            yield layout, *_words(layout, rows, preamble, source)
            preamble = []


def _blocks(source: Source) -> Iterator[list[_Line]]:
    block: list[_Line] = []
    for number, text in enumerate(source.lines(), 1):
        try:
            source.check(text)
        except ValueError as error:
            raise InputError(f"{source.place(number)}: {error}") from None
        cells = _cells(text)
        if block and cells[:1] in ([], [DOCUMENT_START]):
            yield block
            block = []
        if cells:
            block.append(_Line(number, text, cells))
        if len(block) > _MAX_SENTENCE_LINES:
            raise InputError(
                f"{source.place(block[0].number)}: a sentence has over {_MAX_SENTENCE_LINES:,} "
                "lines; a blank line must follow each sentence"
            )
    if block:
        yield block


def _cells(line: str) -> list[str]:
    cells = line.rstrip(" \t").split("\t") if "\t" in line.strip() else split_words(line)
    return [cell.strip(" ") for cell in cells]


def _layout(head: list[list[_Line]]) -> Layout | None:
    lines = [line for block in head for line in block if line.cells[0] != DOCUMENT_START]
    if not lines:
        return None
    declared = re.match(r"#\s*global\.columns\s*=(.*)", lines[0].text)
    sentences = [
        rows
        for block in head
        if (rows := [x.cells for x in block if not x.text.startswith(("#", DOCUMENT_START))])
    ]
    return find_layout(sentences or [[lines[-1].cells]], declared[1].split() if declared else ())


def _fits(cells: list[str], layout: Layout) -> bool:
    return (
        len(cells) == layout.width
        and bool(cells[layout.word])
        and (not layout.numbered or bool(TOKEN_ID.fullmatch(cells[0])))
    )


def _is_heading(line: _Line, layout: Layout) -> bool:
    names = [cell.lower() for cell in line.cells]
    labelled = any(map(TAG.fullmatch, line.cells[1:]))
    tagged = not layout.labels and not {"pos", "upos", "tag", "tags"} & set(names)
    return bool(_WORD_HEADINGS.intersection(names[:2])) and not labelled and not tagged


def _is_comment(line: _Line, layout: Layout) -> bool:
    """A line that starts with # is a token, such as a hashtag, if it has a token's columns."""
    if not line.text.startswith("#"):
        return line.cells[0] == DOCUMENT_START
    return (
        not _fits(line.cells, layout)
        or " " in line.cells[0]
        or " = " in line.text
        or not all(TAG.fullmatch(line.cells[k]) for k in layout.labels[:1])
    )


def _looks_like_token(row: list[str]) -> bool:
    if len(row) >= 10 and TOKEN_ID.fullmatch(row[0]):
        return "_" in row[2:] and not any(" " in cell for cell in row[3:9])
    tagged = any(TAG.fullmatch(cell) for cell in row[1:4]) or bool(row and TAG.fullmatch(row[-1]))
    return 1 < len(row) < 7 and tagged and " " not in row[0] and "|||" not in row
