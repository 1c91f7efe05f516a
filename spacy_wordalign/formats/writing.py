"""One way out for every format."""

from collections.abc import Callable, Iterable, Iterator

from ..errors import InputError
from . import awesome, bitext, jsonl, naacl, pharaoh, table
from .record import Record
from .registry import output_format
from .sink import open_sink
from .source import PathName

# These mean nothing without the input, so they keep a line for each of its header rows too.
LINE_FOR_LINE = ("pharaoh", "probs", "words", "scores")
_NEED_WORDS = ("bitext", "tsv", "csv", "spacy", "words", "scores")
_PLAIN: dict[str, Callable[[Record], str]] = {
    "bitext": bitext.render,
    "jsonl": jsonl.render,
    "pharaoh": pharaoh.render,
    "probs": awesome.render_probabilities,
    "words": awesome.render_words,
    "scores": awesome.render_score,
}
_NUMBERED = {"tsv": table.render_tsv, "csv": table.render_csv, "naacl": naacl.render}


def write_records(path: PathName, records: Iterable[Record], *, format: str | None = None) -> int:
    """Write `records` to `path` (`-` is standard output), and return how many there were.

    The format is the extension's when None. If this fails, an existing file is left as it was.
    """
    format = output_format(path, format)
    count = 0

    def kept() -> Iterator[Record]:
        nonlocal count
        for record in records:
            _check(record, format)
            if format in LINE_FOR_LINE or not record.heading:
                count += 1
                yield record

    with open_sink(path) as sink:
        if format == "spacy":
            from . import docbin

            sink.write(docbin.to_bytes(kept()))
        else:
            for record in kept():
                sink.write(render(record, format, count))
    return count


def render(record: Record, format: str, number: int) -> bytes:
    """The bytes of the `number`th record (from 1) of a file in a text format."""
    try:
        text = _PLAIN[format](record) if format in _PLAIN else _NUMBERED[format](record, number)
        return text.encode()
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
