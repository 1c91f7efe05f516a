"""One way out for every format."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..errors import InputError
from .record import Record
from .registry import BY_NAME, WRITABLE, load, output_format
from .sink import open_sink
from .source import PathName
from .tables.writing import Columns

# These mean nothing without the input, so they keep a line for each of its header rows too.
LINE_FOR_LINE = ("pharaoh", "probs", "words", "scores")
_NEED_WORDS = ("bitext", "tsv", "csv", "spacy", "tmx", "words", "scores")
_WHOLE_FILE = ("spacy", "tmx")
_RECORDS_FOR_COLUMNS = 100


def write_records(path: PathName, records: Iterable[Record], *, format: str | None = None) -> int:
    """Write `records` to `path` (`-` is standard output), and return how many there were.

    The format is the extension's when None. If this fails, an existing file is left as it was.
    """
    format = output_format(path, format, choices=WRITABLE)
    count = 0

    def kept() -> Iterator[Record]:
        nonlocal count
        for record in records:
            _check(record, format)
            if format in LINE_FOR_LINE or not record.heading:
                count += 1
                yield record

    with open_sink(path) as sink:
        if format in _WHOLE_FILE:
            load(BY_NAME[format].writer)(kept(), sink)
        else:
            rest = kept()
            first = list(islice(rest, _RECORDS_FOR_COLUMNS if format in ("tsv", "csv") else 0))
            columns = Columns.of(first)
            for number, record in enumerate(chain(first, rest), 1):
                sink.write(render(record, format, number, columns))
    return count


def render(record: Record, format: str, number: int, columns: Columns | None = None) -> bytes:
    """The bytes of the `number`th record (from 1) of a file in a text format.

    `columns` are those of the whole file, if it is a table.
    """
    write = load(BY_NAME[format].writer)
    try:
        if format in ("tsv", "csv"):
            return write(record, number, columns).encode()
        return (write(record, number) if format == "naacl" else write(record)).encode()
    except ValueError as error:
        raise InputError(f"{record.place or f'record {number}'}: {error}") from None


def _check(record: Record, format: str) -> None:
    if record.links_only and format in _NEED_WORDS:
        raise InputError(
            f"{record.place} has links but no words, which {format} needs; "
            "give the text as the input and this file as --links"
        )
    if record.alignment is None and record.source and format in (*LINE_FOR_LINE, "naacl"):
        raise InputError(f"{record.place} has no links to write; add --links, or align it first")
