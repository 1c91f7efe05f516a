"""One way in for every format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ..errors import InputError
from . import alibi, bitext, jsonl, naacl, pharaoh, table
from .gold import fit_links
from .pairing import in_step
from .rawtext import PairTokenizer
from .record import Record
from .registry import READABLE, canonical, format_of
from .source import PathName, Source, open_source
from .unspaced import warn_if_unspaced


@dataclass(frozen=True)
class PairInput:
    """The files of a run and how to read them. The fields are `read_records`'s arguments."""

    path: PathName
    format: str | None = None
    target_path: PathName | None = None
    links_path: PathName | None = None
    gold_base: int = 0
    gold_reversed: bool = False
    source_lang: str | None = None
    target_lang: str | None = None
    columns: Sequence[str] = ()
    delimiter: str | None = None
    header: bool | None = None
    encoding: str | None = None
    on_error: str = "stop"
    expect: str = "bitext"

    @property
    def paths(self) -> list[PathName]:
        return [path for path in (self.path, self.target_path, self.links_path) if path is not None]

    def read(self, *, keep_headings: bool = False) -> Iterator[Record]:
        """Records that are tokenised and checked."""
        return read_records(**asdict(self), keep_headings=keep_headings)

    def read_unchecked(self) -> Iterator[Record]:
        """Records as the file has them: split on blanks, links unchecked, errors not raised."""
        return read_unchecked(
            self.path,
            format=self.format,
            target_path=self.target_path,
            langs=(self.source_lang, self.target_lang),
            columns=self.columns,
            header=self.header,
            encoding=self.encoding,
            expect=self.expect,
        )


def read_records(
    path: PathName,
    *,
    format: str | None = None,
    target_path: PathName | None = None,
    links_path: PathName | None = None,
    gold_base: int = 0,
    gold_reversed: bool = False,
    source_lang: str | None = None,
    target_lang: str | None = None,
    columns: Sequence[str] = (),
    delimiter: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    on_error: str = "stop",
    keep_headings: bool = False,
    expect: str = "bitext",
) -> Iterator[Record]:
    """Stream a record for each line, row or unit of `path` (`-` is standard input).

    format: guessed from the name and the first lines when None.
    target_path: the second of two parallel files.
    links_path: a file of links for the pairs.
    gold_base, gold_reversed: how the file counts and orders links. Records are always 0-based
        and source-first.
    source_lang, target_lang: tokenise that side with spaCy, rather than split it on blanks.
    columns: the source, target and (optionally) links: names, or numbers from 1.
    header: whether a table has a header row; guessed when None.
    on_error: "stop" raises InputError at a malformed line. "skip" yields an empty record in its
        place, with `.error` set.
    keep_headings: also yield an empty record for each header or title row.
    expect: the format to assume when nothing in the file tells.
    """
    if gold_base not in (0, 1):
        raise InputError(f"the gold base must be 0 or 1, not {gold_base!r}")
    if on_error not in ("stop", "skip"):
        raise InputError(f"on_error must be 'stop' or 'skip', not {on_error!r}")
    if [str(path), str(target_path), str(links_path)].count("-") > 1:
        raise InputError("only one of the files can be standard input")
    records = read_unchecked(
        path,
        format=format,
        target_path=target_path,
        langs=(source_lang, target_lang),
        columns=columns,
        header=header,
        encoding=encoding,
        expect=expect,
    )
    if source_lang or target_lang:
        records = map(PairTokenizer(source_lang, target_lang), records)
    records = warn_if_unspaced(records, {"source", "target"})
    if links_path is not None:
        links = read_unchecked(links_path, encoding=encoding, expect="pharaoh")
        records = _with_links(in_step(records, links, str(path), str(links_path)))
    for record in fit_links(records, base=gold_base, reverse=gold_reversed):
        if record.error and on_error == "stop":
            raise InputError(f"{record.place}: {record.error}")
        if keep_headings or not record.heading:
            yield record


def read_unchecked(
    path: PathName,
    *,
    format: str | None = None,
    target_path: PathName | None = None,
    langs: tuple[str | None, str | None] = (None, None),
    columns: Sequence[str] = (),
    header: bool | None = None,
    encoding: str | None = None,
    expect: str = "bitext",
) -> Iterator[Record]:
    """Records as the file has them: split on blanks, links unchecked, errors not raised."""
    format = format and canonical(format, READABLE)
    if len(columns) not in (0, 2, 3, 4) or len(set(columns)) < len(columns) or "0" in columns:
        raise InputError("--columns takes SOURCE,TARGET[,LINKS]: names, or numbers from 1")
    if format == "alibi" or Path(path).is_dir():
        yield from alibi.read(Path(path))
        return
    with open_source(path, encoding) as source:
        if target_path is not None:
            with open_source(target_path, encoding) as target:
                yield from bitext.read_parallel(source, target)
            return
        match format or _guess(path, source, expect):
            case "bitext":
                yield from bitext.read(source)
            case "pharaoh":
                yield from pharaoh.read(source)
            case "naacl":
                yield from naacl.read(source)
            case "jsonl":
                yield from jsonl.read(source, tuple(columns))
            case "tmx":
                from . import tmx

                yield from tmx.read(source, *langs)
            case "spacy":
                from . import docbin

                yield from docbin.read(source)
            case name:
                yield from table.read(source, tabs=name == "tsv", columns=columns, header=header)


def _guess(path: PathName, source: Source, default: str) -> str:
    named = format_of(path)
    if named in ("tsv", "csv", "jsonl", "tmx", "spacy"):
        return named
    if source.head.startswith(b"x\x9c"):
        return "spacy"
    if re.match(r"\s*<(\?xml|!DOCTYPE tmx|tmx)\b", source.head_text):
        return "tmx"
    lines = source.head_lines()
    votes = {
        "jsonl": sum(bool(re.match(r'\s*\{\s*".*"\s*:', line)) for line in lines),
        "bitext": sum("|||" in line for line in lines),
        "pharaoh": sum(map(pharaoh.looks_like_links, lines)),
        "naacl": sum(bool(naacl.LINE.fullmatch(line)) for line in lines),
        "tsv": sum("\t" in line for line in lines),
    }
    best = max(votes, key=votes.__getitem__)
    if votes[best]:
        return best
    if lines and re.match(r'(?i)"?(source|src)"?[,;]', lines[0]):
        return "csv"
    return named if named in READABLE else default


def _with_links(pairs: Iterable[tuple[Record, Record]]) -> Iterator[Record]:
    for words, links in pairs:
        if words.error or words.heading:
            yield words
        elif links.error:
            yield links
        elif links.alignment is None and links.source:
            yield Record(place=links.place, error="expected links such as 0-1, found text")
        else:
            yield replace(
                words,
                alignment=links.alignment,
                place=links.place,
                scored=links.scored,
                fixed_base=links.fixed_base,
            )
