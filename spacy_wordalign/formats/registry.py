"""The one table of formats: their names, their extensions, and the modules that handle them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .source import PathName, suffix_of


class Format(NamedTuple):
    """reader, writer: `module:function` in this package, imported when first needed.

    A format with neither is written by a command of its own, such as `show`.
    """

    name: str
    extensions: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    reader: str | None = None
    writer: str | None = None


FORMATS = (
    Format(
        "bitext",
        ("bitext", "pairs", "src-tgt"),
        ("fast-align", "fastalign", "text", "txt"),
        "bitext:read",
        "bitext:render",
    ),
    Format(
        "tsv", ("tsv", "tab"), ("xl-wa", "xlwa", "multimwa"), "table:read_tsv", "table:render_tsv"
    ),
    Format("csv", ("csv",), (), "table:read_csv", "table:render_csv"),
    Format("jsonl", ("jsonl", "json", "ndjson"), (), "jsonl:read", "jsonl:render"),
    Format("spacy", ("spacy", "docbin"), (), "docbin:read", "docbin:to_bytes"),
    Format(
        "pharaoh",
        ("pharaoh", "links", "align", "gold", "talp"),
        ("moses",),
        "pharaoh:read",
        "pharaoh:render",
    ),
    Format("naacl", ("naacl", "wa"), (), "naacl:read", "naacl:render"),
    Format("tmx", ("tmx",), (), "tmx:read"),
    Format("xliff", ("xliff", "xlf", "sdlxliff", "mqxliff", "mxliff", "txlf")),
    Format("po", ("po", "pot"), ("gettext",)),
    Format("alibi", (), (), "alibi:read"),
    Format("probs", ("probs", "prob", "probabilities"), writer="awesome:render_probabilities"),
    Format("words", ("words", "word"), writer="awesome:render_words"),
    Format("scores", ("scores", "score"), writer="awesome:render_score"),
    Format("conll", ("conll", "iob", "iob2", "bio", "conll02", "conll03")),
    Format("conllu", ("conllu", "conllx"), ("conll-u",)),
    Format("html", ("html", "htm")),
    Format("svg", ("svg",)),
    Format("safetensors", ("safetensors",)),
)
READABLE = tuple(format.name for format in FORMATS if format.reader)
WRITABLE = tuple(format.name for format in FORMATS if format.writer)
BY_NAME = {format.name: format for format in FORMATS}

# Kinds of file that are neither read nor written, and so must not be taken for plain text.
OTHER_KINDS = {
    extension: kind
    for kind, extensions in {
        "subtitles": "srt vtt ass ssa sbv ttml",
        "a workbook": "xlsx xlsm xlsb xls ods numbers",
        "a document": "pdf docx doc odt rtf pptx epub",
        "a picture": "png jpg jpeg gif webp",
        "XML": "xml",
        "binary data": "parquet arrow feather pkl pickle npy npz pt bin sqlite db mo sdltm",
        "an archive": "zip tar tgz 7z rar zst zstd lz4",
    }.items()
    for extension in extensions.split()
}
_BY_EXTENSION = {extension: format.name for format in FORMATS for extension in format.extensions}
_BY_ALIAS = {alias: format.name for format in FORMATS for alias in format.aliases}


def canonical(format: str, choices: Sequence[str]) -> str:
    """The name among `choices` that a user's `format` stands for."""
    given = format.lower().replace("_", "-").lstrip(".")
    for name in (given, _BY_ALIAS.get(given), _BY_EXTENSION.get(given)):
        if name is not None and name in choices:
            return name
    raise InputError(f"the format must be one of {', '.join(choices)}; not {format!r}")


def format_of(path: PathName) -> str | None:
    """The format that the extension names. `.txt` names none."""
    return _BY_EXTENSION.get(suffix_of(path).lstrip("."))


def output_format(
    path: PathName,
    format: str | None,
    default: str | None = None,
    choices: Sequence[str] = WRITABLE,
) -> str:
    """Which of `choices` to write: `format` if given, else the extension's, else `default`.

    An extension that promises another kind of file is refused. One that promises nothing, such
    as `.txt` or `.out`, gets the default. A choice need not be in the table.
    """
    last = Path(path).suffix.lower().lstrip(".")
    if OTHER_KINDS.get(last) == "an archive":
        raise InputError(f"cannot write {path}: to compress it, end the name in .gz, .bz2 or .xz")
    if format:
        return canonical(format, choices)
    extension = suffix_of(path).lstrip(".")
    for name in (extension, format_of(path)):
        if name is not None and name in choices:
            return name
    if promised := format_of(path) or OTHER_KINDS.get(extension):
        raise InputError(
            f"cannot write {path}: .{extension} means {promised}, and the formats that can be "
            f"written here are {', '.join(choices)}"
        )
    if default is None:
        raise InputError(
            f"cannot tell the format from the name {str(path)!r}; "
            f"choose among {', '.join(choices)} with the extension or --format"
        )
    return default
