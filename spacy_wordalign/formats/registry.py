"""The one table of formats: their names, their extensions, and the modules that handle them."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from ..errors import InputError
from .source import PathName, suffix_of


class Format(NamedTuple):
    """reader, writer: `module:function` in this package, imported when first needed.
    options: the fields of `PairInput` that the reader takes after the open `Source`.

    A format with no function is written by a command of its own, such as `show`.
    """

    name: str
    extensions: tuple[str, ...] = ()
    reader: str = ""
    writer: str = ""
    options: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()


_TABLE = ("delimiter", "columns", "header")
_LANGUAGES = ("source_lang", "target_lang")
_ONE_SIDE = "lines.parallel:refuse_lone_side"
FORMATS = (
    Format(
        "bitext",
        ("bitext", "pairs", "src-tgt"),
        "lines.bitext:read",
        "lines.bitext:render",
        aliases=("fast-align", "fastalign", "text", "txt"),
    ),
    Format(
        "tsv",
        ("tsv", "tab"),
        "tables.reading:read_tsv",
        "tables.writing:render_tsv",
        ("format", *_TABLE),
        ("xl-wa", "xlwa", "multimwa"),
    ),
    Format("csv", ("csv",), "tables.reading:read_csv", "tables.writing:render_csv", _TABLE),
    Format("jsonl", ("jsonl", "json", "ndjson"), "jsonl:read", "jsonl:render", ("columns",)),
    Format("spacy", ("spacy", "docbin"), "docbin:read", "docbin:write"),
    Format(
        "pharaoh",
        ("pharaoh", "links", "align", "gold", "talp"),
        "lines.pharaoh:read",
        "lines.pharaoh:render",
        aliases=("moses", "simalign"),
    ),
    Format("naacl", ("naacl", "wa"), "lines.naacl:read", "lines.naacl:render"),
    Format(
        "giza", ("a3",), "lines.giza:read", options=("gold_reversed",), aliases=("giza++", "mgiza")
    ),
    Format("tmx", ("tmx",), "tmx.reading:read", "tmx.writing:write", _LANGUAGES),
    Format(
        "xliff",
        ("xliff", "xlf", "sdlxliff", "mqxliff", "mxliff", "txlf"),
        "localisation.xliff:read",
        options=_LANGUAGES,
    ),
    Format("po", ("po", "pot"), "localisation.po:read", options=_LANGUAGES, aliases=("gettext",)),
    Format("yaml", ("yaml", "yml"), "kinds:refuse_keyed"),
    Format("properties", ("properties",), "kinds:refuse_keyed"),
    Format("conll", ("conll", "conll02", "conll03", "iob", "iob2", "bio", "bmes"), _ONE_SIDE),
    Format("conllu", ("conllu", "conllup", "conllx"), _ONE_SIDE, aliases=("conll-u",)),
    Format("alibi", (), "lines.alibi:read"),
    Format(
        "probs", ("probs", "prob", "probabilities"), writer="lines.awesome:render_probabilities"
    ),
    Format("words", ("words", "word"), writer="lines.awesome:render_words"),
    Format("scores", ("scores", "score"), writer="lines.awesome:render_score"),
    Format("html", ("html", "htm")),
    Format("tbx", ("tbx",)),
    Format("svg", ("svg",)),
    Format("safetensors", ("safetensors",)),
)
READABLE = tuple(format.name for format in FORMATS if format.reader)
WRITABLE = tuple(format.name for format in FORMATS if format.writer)
# What the commands that find links write. TMX holds text, with no tokens for links to count.
FOR_LINKS = tuple(name for name in WRITABLE if name != "tmx")
BY_NAME = {format.name: format for format in FORMATS}

# Kinds of file that are never written, so an output cannot have their extensions.
_OTHER_KINDS = {
    extension: kind
    for kind, extensions in {
        "subtitles": "srt vtt ass ssa sbv ttml",
        "a workbook": "xlsx xlsm xlsb xls ods numbers",
        "a document": "pdf docx doc odt rtf pptx epub",
        "a picture": "png jpg jpeg gif webp",
        "XML": "xml",
        "binary data": "parquet arrow feather pkl pickle npy npz bin sqlite db sdltm",
        "an archive": "zip tar tgz 7z rar zst zstd lz4",
    }.items()
    for extension in extensions.split()
}
_BY_EXTENSION = {extension: format.name for format in FORMATS for extension in format.extensions}
_BY_ALIAS = {alias: format.name for format in FORMATS for alias in format.aliases}


@cache
def load(function: str) -> Callable[..., Any]:
    """A reader or writer of the table."""
    return resolve_name(f"{__package__}.{function}")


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
    choices: Sequence[str] = FOR_LINKS,
) -> str:
    """Which of `choices` to write: `format` if given, else the extension's, else `default`.

    An extension that promises another kind of file is refused. One that promises nothing, such
    as `.txt` or `.out`, gets the default. A choice need not be in the table.
    """
    last = Path(path).suffix.lower().lstrip(".")
    if _OTHER_KINDS.get(last) == "an archive":
        raise InputError(f"cannot write {path}: to compress it, end the name in .gz, .bz2 or .xz")
    if format:
        return canonical(format, choices)
    extension = suffix_of(path).lstrip(".")
    for name in (extension, format_of(path)):
        if name is not None and name in choices:
            return name
    if promised := format_of(path) or _OTHER_KINDS.get(extension):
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
