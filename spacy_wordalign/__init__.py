"""Word alignment for spaCy.

Names load on first use, so that the parts which need neither spaCy nor torch import neither.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .component import WordAligner
    from .extensions import pair
    from .links import Link, WordAlignment
    from .tasks.edits import edits
    from .tasks.markup import transfer_markup
    from .tasks.projection import project_spans
    from .tasks.render import render

__all__ = [
    "Link",
    "WordAligner",
    "WordAlignment",
    "edits",
    "pair",
    "project_spans",
    "render",
    "transfer_markup",
]

_MODULES = {
    "Link": "links",
    "WordAligner": "component",
    "WordAlignment": "links",
    "edits": "tasks.edits",
    "pair": "extensions",
    "project_spans": "tasks.projection",
    "render": "tasks.render",
    "transfer_markup": "tasks.markup",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# If spaCy comes later, entry points register the extensions with its first pipeline or DocBin.
if hasattr(sys.modules.get("spacy"), "blank"):
    import_module(".extensions", __name__)
