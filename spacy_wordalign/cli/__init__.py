"""The `wordalign` command. Commands import spaCy and torch only when they run."""

import importlib
import importlib.util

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
for _name in (
    "align",
    "evaluate",
    "score",
    "convert",
    "symmetrize",
    "project",
    "lexicon",
    "show",
):
    if importlib.util.find_spec(f"{__name__}.{_name}"):
        _module = importlib.import_module(f"{__name__}.{_name}")
        app.command(_name)(without_tracebacks(getattr(_module, _name)))


def main() -> None:
    app(prog_name="wordalign")
