"""Running a module of this package as a command of `project.yml`."""

import sys
from collections.abc import Callable

import typer


def run(main: Callable[..., None]) -> None:
    """Call `main` with the command line's arguments. A user's mistake gets no traceback."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    try:
        app()
    except (ValueError, OSError, ImportError) as error:
        sys.exit(f"Error: {error}")
