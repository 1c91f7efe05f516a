"""The `wordalign` command. Commands import spaCy and torch only when they run."""

import typer

from . import align, convert, evaluate, lexicon, project, score, show, symmetrize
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
    evaluate.evaluate,
    score.score,
    convert.convert,
    symmetrize.symmetrize,
    project.project,
    lexicon.lexicon,
    show.show,
):
    app.command()(without_tracebacks(command))


def main() -> None:
    app(prog_name="wordalign")
