"""`wordalign convert`."""

from typing import Annotated

from typer import Argument

from ..errors import InputError
from ..formats import write_records
from ..formats.guard import guard_outputs
from ..formats.registry import output_format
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
    format = output_format(output, format, default)
    pairs = inputs.pairs(file)
    guard_outputs([output], pairs.paths)
    skipped = Skipped()
    write_records(output, skipped.watch(pairs.read(keep_headings=True)), format=format)
    skipped.report()
