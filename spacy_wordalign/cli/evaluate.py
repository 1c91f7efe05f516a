"""`wordalign evaluate`."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, read_records
from ..formats.gold import warn_if_unchecked
from ..formats.guard import guard_outputs
from . import options as opt
from .align import BatchPieces
from .evaluation_report import evaluation_tables
from .reporting import Skipped


@opt.expand(without=("source", "links"))
def evaluate(
    files: Annotated[
        list[str], Argument(help="Gold files. A file of links goes with the text before it.")
    ],
    links_files: Annotated[
        list[str] | None,
        Option("--links", "--gold", metavar="FILE", help="Links for the text; one for each file."),
    ] = None,
    input_format: Annotated[
        str | None, Option("--input-format", "--format", "--from", help="Guessed if left out.")
    ] = None,
    *,
    inputs: opt.InputOptions,
    limit: Annotated[int | None, Option(min=1, help="Only the first pairs of each file.")] = None,
    aligner: opt.AlignerOptions,
    batch_pieces: BatchPieces = None,
    as_json: opt.Json = False,
    quiet: opt.Quiet = False,
) -> None:
    """Align gold pairs and score the links: a row for each file, and their mean."""
    from ..streaming.evaluation import mean_of, measure

    skipped = Skipped()
    corpora: dict[str, list[Record]] = {}
    # Every file is read before the slow load.
    for path, links_path in _with_links(files, links_files or (), inputs):
        gold = replace(inputs.pairs(path), links_path=links_path)
        guard_outputs(["-"], [*gold.paths, *aligner.paths])
        records = gold.read()
        pairs = [record for record in skipped.watch(records) if record.source or record.target]
        if not any(record.alignment for record in pairs):
            raise InputError(f"{path} has no pairs with gold links; give the links with --links")
        if unlabelled := next((record for record in pairs if record.alignment is None), None):
            raise InputError(f"{unlabelled.place} has no gold links")
        warn_if_unchecked(pairs[:limit], path)
        corpora[links_path if links_path and path in corpora else path] = pairs[:limit]

    component = replace(aligner.settings(), batch_pieces=batch_pieces).load()
    reports: dict[str, dict[str, Any]] = {
        name: measure(component, pairs, name, progress=not quiet) for name, pairs in corpora.items()
    }
    mean = mean_of(list(reports.values()))
    if as_json:
        print(json.dumps({"version": 1, **mean, "files": reports}))
    else:
        print(evaluation_tables(reports | {"mean": mean} if len(reports) > 1 else reports))
    skipped.report()


def _with_links(
    files: Sequence[str], links: Sequence[str], inputs: opt.InputOptions
) -> list[tuple[str, str | None]]:
    """Pair each text with its links: from --links, the next argument, or NAME.gold beside it."""
    if links:
        if len(links) != len(files):
            raise InputError(f"{len(files)} files need as many --links, not {len(links)}")
        return list(zip(files, links, strict=True))
    found: list[tuple[str, str | None]] = []
    for path in files:
        first = _first_record(path, (inputs.encoding or "").split(",")[0] or None)
        if first.links_only and found:
            found[-1] = (found[-1][0], path)
        elif first.source and first.alignment is None and Path(path).with_suffix(".gold").is_file():
            found.append((path, str(Path(path).with_suffix(".gold"))))
        else:
            found.append((path, None))
    return found


def _first_record(path: str, encoding: str | None) -> Record:
    if not Path(path).is_file():
        return Record()
    try:
        with warnings.catch_warnings(action="ignore"):
            records = read_records(path, encoding=encoding)
            return next((r for r in records if r.source or r.alignment), Record())
    except InputError:  # the real reading, which has all the options, reports it
        return Record()
