"""Opening a labelled dataset, or its translations, whatever the format."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ...errors import InputError
from ..guessing import guess_format
from ..json_lines import parse_json
from ..lines.parallel import read_side
from ..record import BLANKS, excerpt
from ..registry import canonical, format_of
from ..source import PathName, Source, open_source
from . import columns, label_studio, squad
from .rows import RowReader, TranslationReader
from .text import LabelledText

FORMATS = ("spacy", "conll", "conllu", "jsonl", "hf", "spans", "squad")
MAX_JSON = 200_000_000
"""The most characters in a file that is one JSON value. SQuAD 2.0's training set has a fifth."""
_TEXTS_FOR_SCHEME = 200

_Rows = Callable[[dict[str, Any], str, str], LabelledText]


def read_corpus(
    path: PathName,
    *,
    format: str | None = None,
    encoding: str | None = None,
    tag_names: Sequence[str] = (),
    field: str | None = None,
    translations: TranslationReader | None = None,
) -> Iterator[LabelledText]:
    """Stream the texts with their labels. The last three arguments are those of `RowReader`."""
    format = format and canonical(format, FORMATS)
    with open_source(path, encoding) as source:
        kind = format or _guess(source)
        if kind is None and format_of(path) not in (None, "tsv"):
            raise InputError(
                f"{source.name} is not a labelled dataset: those are CoNLL, CoNLL-U, JSONL, "
                "SQuAD's JSON and .spacy files"
            )
        rows = RowReader(field, tag_names, translations)
        yield from _in_one_scheme(_read(source, kind or "conll", rows, labels=True))


def read_translations(
    path: PathName, rows: TranslationReader, encoding: str | None = None, *, are_lines: bool = False
) -> Iterator[LabelledText]:
    """Stream the lines of a text file, or the texts of a dataset, whose labels are not read."""
    with open_source(path, encoding) as source:
        if not are_lines and (kind := _guess(source)):
            yield from _read(source, kind, rows, labels=False)
            return
        for line in read_side(source, "bitext" if are_lines else None):
            if line.error:
                raise InputError(f"{line.place}: {line.error}")
            yield LabelledText((line.source_text or "").rstrip(BLANKS), line.place, "text")


def _in_one_scheme(texts: Iterator[LabelledText]) -> Iterator[LabelledText]:
    """BMES differs from BIOES only inside a span of three words, which many sentences lack."""
    head = list(islice(texts, _TEXTS_FOR_SCHEME))
    is_bmes = any(text.scheme == "BMES" for text in head)
    for text in chain(head, texts):
        if is_bmes := is_bmes or text.scheme == "BMES":
            text.scheme = "BMES"
        yield text


def _guess(source: Source) -> str | None:
    if re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:', source.head_text):
        return "jsonl"
    kind = guess_format(source, "bitext")
    is_dataset = kind in ("spacy", "conll") or format_of(f"name{source.suffix}") == "jsonl"
    return kind if is_dataset else None


def _read(source: Source, kind: str, reader: _Rows, *, labels: bool) -> Iterator[LabelledText]:
    if kind == "spacy":
        from . import docs

        yield from docs.read(source)
    elif kind in ("conll", "conllu"):
        yield from columns.read(source, labels=labels)
    elif not _is_one_value(source):
        for line, place in _lines(source):
            if line.strip():
                yield _from_row(_parse(line, place), place, kind, reader)
    else:
        data = _parse(_whole(source), source.name)
        is_file = isinstance(data, dict) and "data" in data and not label_studio.is_task(data)
        rows = data["data"] if is_file else data if isinstance(data, list) else [data]
        if not isinstance(rows, list):
            raise InputError(f'{source.name}: "data" must be a list')
        if any(isinstance(row, dict) and "paragraphs" in row for row in rows):
            file = data if isinstance(data, dict) else {"data": data}
            yield from squad.read(file, source.name, labels=labels)
        else:
            for number, row in enumerate(rows, 1):
                yield _from_row(row, f"{source.name}, item {number}", kind, reader)


def _is_one_value(source: Source) -> bool:
    """Whether the file is a JSON document, and not JSON Lines."""
    lines = [line.strip() for line in source.head_lines()[:2]]
    if not lines or lines[0].startswith("[") or lines[0] == "{":
        return bool(lines)
    has_rows = all(line.startswith("{") for line in lines) and lines[0].endswith("}") and lines[1:]
    return not has_rows and bool(re.search(r'"data"\s*:\s*\[', source.head_text))


def _from_row(row: Any, place: str, kind: str, reader: _Rows) -> LabelledText:
    try:
        if not isinstance(row, dict):
            raise ValueError(f"expected a JSON object, not {excerpt(str(row))}")
        return reader(row, place, kind)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def _lines(source: Source) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(source.lines(), 1):
        yield _checked(source, line, source.place(number)), source.place(number)


def _whole(source: Source) -> str:
    text = source.text().read(MAX_JSON + 1)
    if len(text) > MAX_JSON:
        raise InputError(f"{source.name} has over {MAX_JSON:,} characters; use JSONL, a row a line")
    return _checked(source, text.lstrip("\ufeff").removesuffix("\x1a"), source.name)


def _checked(source: Source, text: str, place: str) -> str:
    try:
        source.check(text)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
    return text


def _parse(text: str, place: str) -> Any:
    try:
        return parse_json(text)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
