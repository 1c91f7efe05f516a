"""Word alignment for spaCy.

Names load on first use, so that the parts which need neither spaCy nor torch import neither.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .component import WordAligner
    from .errors import InputError
    from .extensions import pair
    from .formats import Record, read_records, write_records
    from .links import Link, WordAlignment
    from .tasks.edits.editnts import apply_editnts, editnts_program
    from .tasks.edits.operations import apply_edits, edits
    from .tasks.lexicon.counts import Lexicon
    from .tasks.markup import transfer_markup
    from .tasks.projection.docs import project_spans, project_tokens
    from .tasks.render import render

__all__ = [
    "InputError",
    "Lexicon",
    "Link",
    "Record",
    "WordAligner",
    "WordAlignment",
    "apply_editnts",
    "apply_edits",
    "editnts_program",
    "edits",
    "pair",
    "project_spans",
    "project_tokens",
    "read_records",
    "render",
    "transfer_markup",
    "write_records",
]

_MODULES = {
    "InputError": "errors",
    "Lexicon": "tasks.lexicon.counts",
    "Link": "links",
    "Record": "formats",
    "WordAligner": "component",
    "WordAlignment": "links",
    "apply_editnts": "tasks.edits.editnts",
    "apply_edits": "tasks.edits.operations",
    "editnts_program": "tasks.edits.editnts",
    "edits": "tasks.edits.operations",
    "pair": "extensions",
    "project_spans": "tasks.projection.docs",
    "project_tokens": "tasks.projection.docs",
    "read_records": "formats",
    "render": "tasks.render",
    "transfer_markup": "tasks.markup",
    "write_records": "formats",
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
