"""`wordalign adapt`."""

from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..formats.guard import guard_outputs
from ..training.adaptation.sample import MAX_PAIRS, MODEL_PAIRS
from . import options as opt
from .reporting import Skipped, note


@opt.expand(without=[*opt.LINK_OPTIONS, "threshold"])
def adapt(
    file: Annotated[
        str | None, Argument(metavar="[CORPUS]", help="Parallel text, in any format.")
    ] = None,
    target_file: Annotated[str | None, Argument(help="The same as --target.")] = None,
    *,
    output: Annotated[
        Path,
        Option(
            "--output", "-o", help="A preset file, NAME.safetensors, or a folder for a pipeline."
        ),
    ],
    max_pairs: Annotated[
        int, Option("--max-pairs", help="Sample at most this many pairs from the corpus.")
    ] = MAX_PAIRS,
    model_pairs: Annotated[
        int, Option("--model-pairs", help="How many of them the neural model reads: the slow step.")
    ] = MODEL_PAIRS,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
    quiet: opt.Quiet = False,
) -> None:
    """Teach a preset your languages from parallel text, with no links.

    The result aligns new sentences too: pass it to any command as --preset, or as --model if it
    is a folder.
    """
    from ..training.adaptation.adapt import adapt
    from ..training.output import aligners, check_output, save_output

    corpus = inputs.pairs(file, target_file)
    check_output(output)
    guard_outputs([output], [*corpus.paths, *aligner.paths])
    skipped = Skipped()
    records = (record for record in skipped.watch(corpus.read()) if not record.error)
    first = list(islice(records, 1))  # A wrong file is reported before the model loads.
    nlp = aligner.settings().load_pipeline()
    found = adapt(
        aligners(nlp)[0],
        ((record.source, record.target) for record in chain(first, records)),
        max_pairs=max_pairs,
        model_pairs=model_pairs,
        progress=not quiet,
    )
    save_output(nlp, output)
    skipped.report()
    if not quiet:
        note(f"Counted {found.pairs:,} distinct pairs; the model read {found.model_pairs:,}.")
        verdict = (
            f"the statistics get {found.weight:.0%} of the weight"
            if found.weight
            else "its links stay as they were, except for words that it cannot spell"
        )
        note(f"The model finds {found.agreement:.0%} of the corpus's surest links, so {verdict}.")
        note(f"Wrote {output}.")
