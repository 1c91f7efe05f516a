"""The `wordalign` command. Commands import spaCy and torch only when they run."""

from importlib import import_module
from importlib.util import find_spec

import typer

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
COMMANDS = [
    "align",
    "sentences",
    "evaluate",
    "score",
    "convert",
    "symmetrize",
    "project",
    "markup",
    "check",
    "lexicon",
    "edits",
    "show",
    "train",
    "adapt",
    "init",
]
for name in COMMANDS:
    if find_spec(f"{__name__}.{name}"):
        app.command()(without_tracebacks(getattr(import_module(f".{name}", __name__), name)))


def main() -> None:
    app(prog_name="wordalign")
