"""`wordalign align`."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats.registry import output_format
from ..streaming.checkpoint import Destination
from ..streaming.chunks import Shard
from ..streaming.settings import AlignerSettings
from . import options as opt
from .reporting import Skipped

ProbFile = Annotated[
    str | None,
    Option("--output-prob-file", "--prob-file", "--probs", help="Also write each link's score."),
]
WordFile = Annotated[
    str | None,
    Option("--output-word-file", "--word-file", "--words", help="Also write src<sep>tgt items."),
]
ScoreFile = Annotated[
    str | None,
    Option("--output-score-file", "--score-file", "--scores", help="Also write each pair's score."),
]
BatchPieces = Annotated[
    int | None,
    Option("--batch-pieces", min=1, help="Word pieces in a batch; by default, to suit the device."),
]


@opt.expand(without=opt.LINK_OPTIONS)
def align(
    file: Annotated[str | None, Argument(help="The pairs; - or none is standard input.")] = None,
    target_file: Annotated[str | None, Argument(help="The same as --target.")] = None,
    output: opt.Output = "-",
    format: opt.OutputFormat = None,
    prob_file: ProbFile = None,
    word_file: WordFile = None,
    score_file: ScoreFile = None,
    *,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
    resume: Annotated[bool, Option("--resume", help="Resume an interrupted run.")] = False,
    workers: Annotated[
        int | None, Option("--workers", "-j", min=1, help="Processes, or Ray actors.")
    ] = None,
    threads: Annotated[int | None, Option(min=1, help="Threads for each worker.")] = None,
    shard: Annotated[
        str | None, Option(metavar="I/N", help="Align only the Ith of N parts, from 1.")
    ] = None,
    ray: Annotated[bool, Option("--ray", help="Align with Ray Data.")] = False,
    ray_address: Annotated[
        str | None, Option(help="The cluster to join; else RAY_ADDRESS, else a private local Ray.")
    ] = None,
    chunk_size: Annotated[
        int | None,
        Option("--chunk-size", "--batch-size", min=1, help="Pairs in a unit of work."),
    ] = None,
    batch_pieces: BatchPieces = None,
    quiet: opt.Quiet = False,
) -> None:
    """Align sentence pairs. Output line k holds the links of input line k."""
    from ..streaming.job import Engine, align_corpus

    pairs = inputs.pairs(file, target_file)
    side_files = {"probs": prob_file, "words": word_file, "scores": score_file}
    destinations = [Destination(output, output_format(output, format, "pharaoh"))]
    destinations += [Destination(path, name) for name, path in side_files.items() if path]
    if destinations[0].format == "bitext":
        raise InputError("`source ||| target` has no room for links; choose another --format")

    settings = replace(aligner.settings(), batch_pieces=batch_pieces)
    if not (ray or ray_address or workers or threads):
        workers = _usual_workers(settings, pairs.paths)
    engine: Engine
    if ray or ray_address:
        from ..streaming.engines.cluster import align_on_ray

        engine = partial(align_on_ray, address=ray_address, workers=workers, threads=threads)
    elif workers and workers > 1:
        from ..streaming.engines.processes import align_in_processes

        engine = partial(align_in_processes, workers=workers, threads=threads)
    else:
        from ..streaming.engines.local import align_here

        engine = partial(align_here, threads=threads)
    # A bar would be drawn over links that go to the same terminal.
    on_screen = output == "-" and sys.stdout.isatty()
    skipped = Skipped()
    skipped.count = align_corpus(
        pairs,
        destinations,
        settings,
        engine,
        chunk_size=chunk_size,
        shard=Shard.parse(shard) if shard else None,
        resume=resume,
        progress=not (quiet or on_screen),
        on_skip=skipped.see,
    )
    skipped.report()


def _usual_workers(settings: AlignerSettings, paths: Iterable[str | os.PathLike]) -> int:
    """`instant`'s operations are too small to share between threads, so large files get workers."""
    size = sum(os.path.getsize(path) for path in paths if os.path.isfile(path))
    if size < 1_000_000 or not settings.is_instant or settings.on_gpu:
        return 1
    from ..streaming.cores import available_cores

    return min(available_cores(), 4)
