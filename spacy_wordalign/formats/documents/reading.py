"""Which kind of document a file is, and its text."""

import re
from pathlib import Path

from ...errors import InputError
from ..kinds import refuse_binary, refuse_other_kinds
from ..registry import load
from ..source import PathName, Source, open_source
from .text import MAX_BYTES, DocumentText

_ARCHIVES = {".docx": "docx", ".epub": "epub"}
_MARKED_UP = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".srt", ".vtt"], "subtitles"),
}
_OPENING = re.compile(
    r"(?is)\s*(?:(?P<html>(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+)?html\b)"
    r"|(?P<subtitles>WEBVTT\b|\d+\s+[\d:,.]+ *-->))"
)


def read_document(path: PathName, encoding: str | None = None) -> DocumentText:
    """The extension tells the kind of file, or else its opening does."""
    try:
        if kind := _ARCHIVES.get(Path(path).suffix.lower()):
            return load(f"documents.{kind}:read")(path)
        with open_source(path, encoding) as source:
            opening = _OPENING.match(source.head_text)
            kind = _MARKED_UP.get(source.suffix) or (opening and opening.lastgroup)
            (refuse_binary if kind else refuse_other_kinds)(source)
            text = _decoded(source, as_declared=kind == "html" and not encoding)
        if not kind:
            return DocumentText(text, plain=True)
        return load(f"documents.{kind}:read")(text, source.name)
    except ModuleNotFoundError as error:
        raise InputError(
            f"reading {path} needs {error.name}: pip install 'spacy-wordalign[documents]'"
        ) from None


def _decoded(source: Source, *, as_declared: bool) -> str:
    """The text with `\\n` for line ends and no byte order mark."""
    raw = source.binary.read(MAX_BYTES + 1)
    if len(raw) > MAX_BYTES:
        raise InputError(f"{source.name} is over the limit of {MAX_BYTES:,} bytes; split it")
    if as_declared and source.encoding == "utf-8":
        raw = load("documents.html:to_utf8")(raw)
    text = raw.decode(source.encoding, "wordalign-mark").removesuffix("\x1a")
    lines = [line.lstrip("\ufeff") for line in re.split("\r*\n|\r", text)]
    for number, line in enumerate(lines, 1):
        try:
            source.check(line)
        except ValueError as error:
            raise InputError(f"{source.place(number)}: {error}") from None
    return "\n".join(lines)
