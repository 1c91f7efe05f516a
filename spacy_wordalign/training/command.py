"""Running a module as a command of `project.yml`."""

import sys
from collections.abc import Callable, Iterable

import typer


def run(main: Callable[..., None]) -> None:
    """Call `main` with the command line's arguments. A user's mistake gets no traceback."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    try:
        app(from_weasel(sys.argv[1:]))
    except (ValueError, OSError, ImportError) as error:
        sys.exit(f"Error: {error}")


def from_weasel(arguments: Iterable[str]) -> list[str]:
    """Take off the quotation marks that Weasel leaves on Windows, and drop empty options."""
    kept: list[str] = []
    for argument in arguments:
        if len(argument) > 1 and argument[0] == argument[-1] and argument[0] in "\"'":
            argument = argument[1:-1]
        if any(character in argument for character in "\b\f\n\r\t"):
            sys.exit(
                f"Error: Weasel read a backslash in {argument!r} as an escape. "
                "Write the path with forward slashes."
            )
        if not argument and kept and kept[-1].startswith("--"):
            kept.pop()
        else:
            kept.append(argument)
    return kept
