"""`wordalign symmetrize`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, write_records
from ..formats.guard import guard_outputs
from ..formats.link_files import Readings, links_in_step
from ..formats.registry import output_format
from ..links import WordAlignment
from ..symmetrize import METHODS
from ..symmetrize import symmetrize as merge
from . import options as opt
from .reporting import note


@opt.expand(
    without=("source", "target", "source_lang", "target_lang", "on_error", *opt.LINK_OPTIONS)
)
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
    *,
    inputs: opt.InputOptions,
) -> None:
    """Merge the links of two directions, as from fast_align or eflomal."""
    merge(set(), set(), method)  # refuse an unknown method, even for empty files
    if forward == reverse == "-":
        raise InputError("only one of the files can be standard input")
    format = output_format(output, format, "pharaoh")
    guard_outputs([output], [forward, reverse])
    files = replace(inputs.pairs(forward), expect="pharaoh")
    first, second = files.read(), replace(files, path=reverse, gold_reversed=flip_reverse).read()
    readings = Readings()

    def merged() -> Iterator[Record]:
        for record, one, other in links_in_step(first, second, forward, reverse):
            readings.add(one, other)
            links = WordAlignment(merge(one.pairs, other.pairs, method))
            if not record.links_only:
                links = links.with_words(record.source, record.target)
            yield record.relinked(links)

    write_records(output, merged(), format=format)
    if readings.best()[1]:
        note(f"Warning: {reverse} looks reversed against {forward} (see --flip-reverse)")
