"""Let a command take a dataclass of options, where Typer wants a parameter for each."""

import functools
import inspect
from collections.abc import Callable, Collection
from dataclasses import fields, is_dataclass
from typing import Any

Command = Callable[..., None]


def expand(without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Turn each parameter that is annotated with a dataclass into that class's fields.

    Fields named in `without` keep their defaults. To give a field other flags or another help
    text, a command declares a parameter of the same name, whose value also goes to the dataclass.
    """

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters
        groups: dict[str, Any] = {
            name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)
        }
        parameters = []
        for name, parameter in own.items():
            if name not in groups:
                parameters.append(parameter)
                continue
            members = inspect.signature(parameter.annotation).parameters.values()
            parameters += [p for p in members if p.name not in own and p.name not in without]

        @functools.wraps(command)
        def run(**values: Any) -> None:
            built = {
                name: group(**{f.name: values[f.name] for f in fields(group) if f.name in values})
                for name, group in groups.items()
            }
            command(**{name: value for name, value in values.items() if name in own}, **built)

        keywords = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in parameters]
        run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        return run

    return decorate
