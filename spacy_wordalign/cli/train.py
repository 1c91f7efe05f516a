"""`wordalign train`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument, Option

from ..formats.guard import guard_outputs
from . import options as opt


@opt.expand(without=["on_error"])
def train(
    file: Annotated[
        str | None, Argument(metavar="GOLD", help="Pairs with gold links, in any format.")
    ] = None,
    *,
    output: Annotated[
        Path,
        Option(
            "--output", "-o", help="A preset file, NAME.safetensors, or a folder for a pipeline."
        ),
    ],
    preset: opt.Preset = None,
    dev: Annotated[
        str | None, Option("--dev", metavar="GOLD", help="Gold that chooses the best step.")
    ] = None,
    test: Annotated[
        str | None, Option("--test", metavar="GOLD", help="Gold that is only scored.")
    ] = None,
    holdout: Annotated[
        float, Option("--holdout", help="With no --dev, the share of GOLD that serves as it.")
    ] = 0.2,
    steps: Annotated[
        int | None, Option("--steps", min=1, help="Updates, of 8 pairs each. By default, 200.")
    ] = None,
    gpu_id: Annotated[int, Option("--gpu-id", "-g", help="A CUDA device; -1 is the CPU.")] = -1,
    device: opt.Device = None,
    inputs: opt.InputOptions,
) -> None:
    """Fine-tune a preset on gold links, and print the scores before and after.

    A stopped run resumes when the command is repeated. To control every setting, use the spaCy
    project that `wordalign init` writes.
    """
    from spacy.util import load_config

    from ..training.output import check_output
    from ..training.prepare import gold_input, read_gold, write_corpus
    from ..training.project_files import FINE_TUNING_CONFIG
    from ..training.train import corpus_paths, train

    gold = inputs.pairs(file)
    sets = [gold, *(gold_input(files, gold) if files else None for files in (dev, test))]
    unfinished = Path(f"{output.resolve()}.unfinished")
    check_output(output)
    guard_outputs([output, unfinished], [preset, *(path for x in sets if x for path in x.paths)])
    given = {
        "components.word_aligner.preset": preset,
        "components.word_aligner.device": device,
        "training.max_steps": steps,
    }
    with TemporaryDirectory() as corpus:
        write_corpus(Path(corpus), *map(read_gold, sets), holdout=holdout)
        settings, test_file = corpus_paths(Path(corpus))
        settings |= {key: value for key, value in given.items() if value is not None}
        train(load_config(FINE_TUNING_CONFIG, settings), output, unfinished, test_file, gpu_id)
