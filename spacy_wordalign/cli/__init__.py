"""The `wordalign` command. Commands import spaCy and torch only when they run."""

import gc
import sys

import typer

from . import (
    adapt,
    align,
    check,
    convert,
    edits,
    evaluate,
    init,
    lexicon,
    markup,
    project,
    score,
    sentences,
    show,
    symmetrize,
    train,
)
from .reporting import without_tracebacks

app = typer.Typer(
    name="wordalign",
    help="Find which words of one text correspond to which words of another.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    align.align,
    sentences.sentences,
    evaluate.evaluate,
    score.score,
    convert.convert,
    symmetrize.symmetrize,
    project.project,
    markup.markup,
    check.check,
    lexicon.lexicon,
    edits.edits,
    show.show,
    train.train,
    adapt.adapt,
    init.init,
):
    app.command()(without_tracebacks(command))


def main() -> None:
    try:
        app(prog_name="wordalign")
    finally:
        # Freeing torch and the model takes a second. Triton would report what is left as a leak.
        if "triton" not in sys.modules:
            gc.freeze()
