"""`wordalign symmetrize`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, read_records, write_records
from ..formats.link_files import Readings, links_in_step
from ..formats.writing import output_format
from ..links import WordAlignment
from ..symmetrize import METHODS
from ..symmetrize import symmetrize as merge
from . import options as opt
from .reporting import note


def symmetrize(
    forward: Annotated[str, Argument(help="The links of one direction.")],
    reverse: Annotated[str, Argument(help="The links of the other, also written source-target.")],
    method: Annotated[
        str, Option("--method", "--heuristic", "-m", "-c", help=", ".join(METHODS))
    ] = "grow-diag-final-and",
    flip_reverse: Annotated[
        bool, Option("--flip-reverse", help="The second file is written target-source.")
    ] = False,
    output: opt.Output = "-",
    format: opt.OutputFormat = None,
) -> None:
    """Merge the links of two directions, as from fast_align or eflomal."""
    merge(set(), set(), method)  # refuse an unknown method, even for empty files
    if forward == reverse == "-":
        raise InputError("only one of the files can be standard input")
    first = read_records(forward, expect="pharaoh")
    second = read_records(reverse, gold_reversed=flip_reverse, expect="pharaoh")
    readings = Readings()

    def merged() -> Iterator[Record]:
        for record, one, other in links_in_step(first, second, forward, reverse):
            readings.add(one, other)
            links = WordAlignment(merge(one.pairs, other.pairs, method))
            if not record.links_only:
                links = links.with_words(record.source, record.target)
            yield replace(record, alignment=links)

    write_records(output, merged(), format=output_format(output, format, "pharaoh"))
    if readings.best()[1]:
        note(f"Warning: {reverse} looks reversed against {forward} (see --flip-reverse)")
