"""`wordalign convert`."""

from typing import Annotated

from typer import Argument

from ..errors import InputError
from ..formats import read_records, write_records
from ..formats.writing import output_format
from . import options as opt
from .reporting import Skipped


def convert(
    file: Annotated[str | None, Argument(help="The input; - or none is standard input.")] = None,
    destination: Annotated[str | None, Argument(help="The same as --output.")] = None,
    output: opt.Output = "-",
    input_format: opt.InputFormat = None,
    format: opt.OutputFormat = None,
    source: opt.SourceFile = None,
    target: opt.TargetFile = None,
    links: opt.LinksFile = None,
    gold_base: opt.GoldBase = 0,
    gold_reversed: opt.GoldReversed = False,
    source_lang: opt.SourceLang = None,
    target_lang: opt.TargetLang = None,
    columns: opt.Columns = None,
    header: opt.Header = None,
    encoding: opt.Encoding = None,
    on_error: opt.OnError = opt.ErrorPolicy.stop,
) -> None:
    """Move pairs and links from one format to another."""
    if destination and output != "-":
        raise InputError("two outputs were given; a second input goes in --target or --links")
    output = destination or output
    default = "jsonl" if output == "-" else "bitext" if ".txt" in output.lower() else None
    records = read_records(
        opt.input_path(file, source),
        format=input_format,
        target_path=target,
        links_path=links,
        gold_base=gold_base,
        gold_reversed=gold_reversed,
        source_lang=source_lang,
        target_lang=target_lang,
        columns=opt.split_columns(columns),
        header=header,
        encoding=encoding,
        on_error=on_error,
        keep_headings=True,
    )
    skipped = Skipped()
    write_records(output, skipped.watch(records), format=output_format(output, format, default))
    skipped.report()
