"""`wordalign convert`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Any

from typer import Argument

from ..errors import InputError
from ..formats import Record, write_records
from ..formats.guard import guard_outputs, same_file
from ..formats.reading import PairInput
from ..formats.registry import WRITABLE, output_format
from ..formats.source import open_source
from . import options as opt
from .reporting import Skipped


@opt.expand()
def convert(
    file: Annotated[str | None, Argument(help="The input; - or none is standard input.")] = None,
    destination: Annotated[str | None, Argument(help="The same as --output.")] = None,
    output: opt.Output = "-",
    format: opt.OutputFormat = None,
    *,
    inputs: opt.InputOptions,
) -> None:
    """Move pairs and links from one format to another."""
    if destination and output != "-":
        raise InputError("two outputs were given; a second input goes in --target or --links")
    output = destination or output
    default = "jsonl" if output == "-" else "bitext" if ".txt" in output.lower() else None
    format = output_format(output, format, default, WRITABLE)
    pairs = inputs.pairs(file)
    records = pairs.read(keep_headings=True)
    if _may_be_in_place(pairs, output, format):
        records = _losing_nothing(records, format, output)
    else:
        guard_outputs([output], pairs.paths)
    if format == "tmx":  # a tokenizer keeps only the `pt` of `pt-BR`
        tags = {"source_lang": pairs.source_lang, "target_lang": pairs.target_lang}
        given: dict[str, Any] = {name: tag for name, tag in tags.items() if tag}
        records = (replace(record, **given) for record in records)
    skipped = Skipped()
    write_records(output, skipped.watch(records), format=format)
    skipped.report()


def _may_be_in_place(pairs: PairInput, output: str, format: str) -> bool:
    """Whether a file is to replace itself, in a format that it has and with all of it read."""
    if len(pairs.paths) > 1 or "-" in (pairs.path, output) or not same_file(pairs.path, output):
        return False
    if pairs.columns or pairs.on_error == "skip" or format not in ("jsonl", "bitext", "pharaoh"):
        return False
    if format != "jsonl" and (pairs.source_lang or pairs.target_lang):  # the raw text would go
        return False
    with open_source(pairs.path, pairs.encodings[0]) as source:
        return pairs.format_of(source) == format


def _losing_nothing(records: Iterable[Record], format: str, output: str) -> Iterator[Record]:
    for record in records:
        links = record.alignment or ()
        drops_links = links if format == "bitext" else any(link.score != 1 for link in links)
        if format != "jsonl" and (record.extra or drops_links):
            raise InputError(
                f"{output} is already an input of this run, and {format} would lose part of "
                f"{record.place}; choose another output"
            )
        yield record
