"""`wordalign edits`."""

from typing import Annotated

from typer import Argument

from ..formats.guard import guard_outputs
from ..formats.json_lines import json_line
from ..formats.registry import output_format
from ..formats.sink import open_sink
from ..tasks.edits.rows import edit_row
from . import options as opt
from .linked_input import with_links
from .reporting import Skipped


@opt.expand()
def edits(
    file: Annotated[str | None, Argument(help="The pairs; - or none is standard input.")] = None,
    target_file: Annotated[str | None, Argument(help="The revisions, one a line.")] = None,
    output: opt.Output = "-",
    *,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
    quiet: opt.Quiet = False,
) -> None:
    """Write each pair's edit operations and EditNTS program, as JSONL.

    The input's own links are used if it has any; otherwise it is aligned.
    """
    from tqdm import tqdm

    pairs = inputs.pairs(file, target_file)
    output_format(output, None, "jsonl", choices=["jsonl"])
    guard_outputs([output], [*pairs.paths, *aligner.paths])
    skipped = Skipped()
    records = skipped.watch(with_links(pairs.read(), aligner.settings()))
    with open_sink(output) as sink:
        for record in tqdm(records, unit=" pairs", disable=quiet or output == "-" or None):
            sink.write(json_line(edit_row(record)).encode())
    skipped.report()
