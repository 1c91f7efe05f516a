"""What the formats are called, and which extension means which."""

from collections.abc import Sequence

from ..errors import InputError
from .source import PathName, suffix_of

_BOTH = ("bitext", "tsv", "csv", "jsonl", "spacy", "pharaoh", "naacl")
READABLE = (*_BOTH, "tmx", "alibi")
WRITABLE = (*_BOTH, "probs", "words", "scores")

_ALIASES = {
    "bitext": ("fast-align", "fastalign", "text", "txt", "pairs", "src-tgt"),
    "tsv": ("xl-wa", "xlwa", "multimwa"),
    "jsonl": ("json", "ndjson"),
    "spacy": ("docbin",),
    "pharaoh": ("links", "moses", "align", "gold", "talp"),
    "naacl": ("wa",),
    "probs": ("prob", "probabilities"),
    "words": ("word",),
    "scores": ("score",),
}
_NAMES = {name: name for name in (*READABLE, *WRITABLE)} | {
    alias: name for name, aliases in _ALIASES.items() for alias in aliases
}


def canonical(format: str, choices: Sequence[str]) -> str:
    name = _NAMES.get(format.lower().replace("_", "-").lstrip("."))
    if name is None or name not in choices:
        raise InputError(f"the format must be one of {', '.join(choices)}; not {format!r}")
    return name


def format_of(path: PathName) -> str | None:
    """The format that the extension names. `.txt` names none."""
    suffix = suffix_of(path).lstrip(".")
    return None if suffix in ("txt", "text", "moses") else _NAMES.get(suffix)
