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
    from .tasks.check import Finding, check
    from .tasks.edits.editnts import apply_editnts, editnts_program
    from .tasks.edits.operations import apply_edits, edits
    from .tasks.lexicon.counts import Lexicon
    from .tasks.markup import transfer_markup, transfer_markup_batch
    from .tasks.one_call import align, to_json
    from .tasks.projection.docs import project_offsets, project_spans, project_tokens, project_tree
    from .tasks.render import render
    from .tasks.sentences import SentencePair, sentence_pairs
    from .tokenization.pipeline import blank
    from .training.adaptation.adapt import adapt

__all__ = [
    "Finding",
    "InputError",
    "Lexicon",
    "Link",
    "Record",
    "SentencePair",
    "WordAligner",
    "WordAlignment",
    "adapt",
    "align",
    "apply_editnts",
    "apply_edits",
    "blank",
    "check",
    "editnts_program",
    "edits",
    "pair",
    "project_offsets",
    "project_spans",
    "project_tokens",
    "project_tree",
    "read_records",
    "render",
    "sentence_pairs",
    "to_json",
    "transfer_markup",
    "transfer_markup_batch",
    "write_records",
]

_MODULES = {
    "Finding": "tasks.check",
    "InputError": "errors",
    "Lexicon": "tasks.lexicon.counts",
    "Link": "links",
    "Record": "formats",
    "SentencePair": "tasks.sentences",
    "WordAligner": "component",
    "WordAlignment": "links",
    "adapt": "training.adaptation.adapt",
    "align": "tasks.one_call",
    "apply_editnts": "tasks.edits.editnts",
    "apply_edits": "tasks.edits.operations",
    "blank": "tokenization.pipeline",
    "check": "tasks.check",
    "editnts_program": "tasks.edits.editnts",
    "edits": "tasks.edits.operations",
    "pair": "extensions",
    "project_offsets": "tasks.projection.docs",
    "project_spans": "tasks.projection.docs",
    "project_tokens": "tasks.projection.docs",
    "project_tree": "tasks.projection.docs",
    "read_records": "formats",
    "render": "tasks.render",
    "sentence_pairs": "tasks.sentences",
    "to_json": "tasks.one_call",
    "transfer_markup": "tasks.markup",
    "transfer_markup_batch": "tasks.markup",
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
