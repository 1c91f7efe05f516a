"""One way in for every format."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path

from ..errors import InputError, InputWarning
from .gold import fit_links
from .guessing import guess_format
from .kinds import keyed_format, refuse_binary
from .lines import alibi, parallel
from .pairing import in_step
from .record import Record
from .registry import BY_NAME, READABLE, canonical, load
from .source import PathName, Source, encodings_for, open_source
from .tables.delimiters import parse_delimiter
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

    def __post_init__(self) -> None:
        if self.gold_base not in (0, 1):
            raise InputError(f"the gold base must be 0 or 1, not {self.gold_base!r}")
        if self.on_error not in ("stop", "skip"):
            raise InputError(f"on_error must be 'stop' or 'skip', not {self.on_error!r}")
        if list(map(str, self.paths)).count("-") > 1:
            raise InputError("only one of the files can be standard input")
        columns = self.columns
        if len(columns) not in (0, 2, 3, 4) or len(set(columns)) < len(columns) or "0" in columns:
            raise InputError("--columns takes SOURCE,TARGET[,LINKS]: names, or numbers from 1")

    @property
    def paths(self) -> list[PathName]:
        return [path for path in (self.path, self.target_path, self.links_path) if path is not None]

    @property
    def encodings(self) -> list[str | None]:
        """The encoding of each of `paths`."""
        return encodings_for(self.encoding, len(self.paths))

    def read(self, *, keep_headings: bool = False, warn_unspaced: bool = True) -> Iterator[Record]:
        """Records that are tokenised, with their links checked.

        A caller that tokenises them further turns `warn_unspaced` off, and warns afterwards.
        """
        records = self._tokenized()
        if warn_unspaced:
            records = warn_if_unspaced(records, {"source", "target"})
        if self.links_path is not None:
            links = PairInput(
                self.links_path,
                gold_reversed=self.gold_reversed,
                encoding=self.encodings[-1],
                expect="pharaoh",
            )
            names = str(self.path), str(self.links_path)
            records = _with_links(in_step(records, links.read_unchecked(), *names))
        for record in fit_links(records, base=self.gold_base, reverse=self.gold_reversed):
            if record.error and self.on_error == "stop":
                raise InputError(f"{record.place}: {record.error}")
            if keep_headings or not record.heading:
                yield record

    def read_unchecked(self) -> Iterator[Record]:
        """Records as the file has them: split on blanks, links unchecked, errors not raised."""
        format = self.format and canonical(self.format, READABLE)
        if format == "alibi" or Path(self.path).is_dir():
            if self.target_path is not None:
                raise InputError(f"{self.path} is a folder; parallel text is a pair of files")
            yield from alibi.read(Path(self.path))
            return
        with open_source(self.path, self.encodings[0]) as source:
            if self.target_path is None:
                yield from self._read_one(source, self.format_of(source))
                return
            self._warn_of_unused((), "two parallel files")
            with open_source(self.target_path, self.encodings[1]) as target:
                if formats := _keyed_formats(source, target, format):
                    from .localisation import keyed

                    langs = self.source_lang, self.target_lang
                    yield from keyed.read((source, target), formats, langs)
                else:
                    yield from parallel.read(source, target, format)

    def format_of(self, source: Source) -> str:
        """The format that was named, or else the one that `source` shows."""
        if self.format:
            refuse_binary(source)
            return canonical(self.format, READABLE)
        guess = guess_format(source, self.expect)
        if parallel.is_naacl_text(source) and guess == "bitext":
            return "conll"
        if self.delimiter and guess in ("bitext", "tsv", "csv", "conll", "pharaoh", "naacl"):
            if parse_delimiter(self.delimiter) == "|||":
                return "bitext"
            return "csv" if guess == "csv" else "tsv"
        is_unclear = guess in ("conll", "pharaoh") or (
            guess == "bitext" and "|||" not in source.head_text
        )
        if self.columns and is_unclear and self.expect != guess:
            return "tsv" if "\t" in source.head_text else "csv"
        return guess

    def _tokenized(self) -> Iterator[Record]:
        """The tokenizers are imported only once there is raw text."""
        records = self.read_unchecked()
        for record in records:
            if record.raw or self.source_lang or self.target_lang:
                from .rawtext import PairTokenizer

                tokenize = PairTokenizer(self.source_lang, self.target_lang)
                yield from map(tokenize, chain([record], records))
            else:
                yield record

    def _read_one(self, source: Source, format: str) -> Iterator[Record]:
        row = BY_NAME[format]
        self._warn_of_unused(row.options, f"{source.name}, which is read as {format}")
        options = asdict(self) | {"delimiter": self.delimiter and parse_delimiter(self.delimiter)}
        if options["delimiter"] == "|||" and format != "bitext":
            raise InputError("--delimiter '|||' goes with --input-format bitext")
        return load(row.reader)(source, **{name: options[name] for name in row.options})

    def _warn_of_unused(self, used: Sequence[str], what: str) -> None:
        for name in ("columns", "header"):
            if getattr(self, name) and name not in used:
                warnings.warn(f"--{name} has no effect on {what}", InputWarning, stacklevel=2)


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
    source_lang, target_lang: tokenise that side as this language, rather than split it on blanks.
    columns: the source, target and (optionally) links: names, or numbers from 1.
    delimiter: the character between a table's columns; found when None, if only one fits.
    header: whether a table has a header row; guessed when None.
    encoding: of text that is not Unicode. One name is for every file, and "A,B" has one for each.
    on_error: "stop" raises InputError at a malformed line. "skip" yields an empty record in its
        place, with `.error` set.
    keep_headings: also yield an empty record for each header or title row.
    expect: the format to assume when nothing in the file tells.
    """
    pairs = PairInput(
        path,
        format=format,
        target_path=target_path,
        links_path=links_path,
        gold_base=gold_base,
        gold_reversed=gold_reversed,
        source_lang=source_lang,
        target_lang=target_lang,
        columns=columns,
        delimiter=delimiter,
        header=header,
        encoding=encoding,
        on_error=on_error,
        expect=expect,
    )
    yield from pairs.read(keep_headings=keep_headings)


def _keyed_formats(source: Source, target: Source, format: str | None) -> tuple[str, str] | None:
    """A file that does not show its kind, such as a pipe, has the other's."""
    if format:
        name = {"jsonl": "json", "yaml": "yaml", "properties": "properties"}.get(format)
        return (name, name) if name else None
    first, second = ("json" if x.suffix == ".json" else keyed_format(x) for x in (source, target))
    either = first or second
    return (either, second or either) if either else None


def _with_links(pairs: Iterable[tuple[Record, Record]]) -> Iterator[Record]:
    for words, links in pairs:
        sizes = [(len(record.source), len(record.target)) for record in (links, words)]
        if words.error or words.heading:
            yield words
        elif links.error:
            yield links
        elif links.alignment is None and links.source:
            yield Record(place=links.place, error="expected links such as 0-1, found text")
        elif links.source_tokenized and links.alignment and sizes[0] != sizes[1]:
            error = f"the links are for {sizes[0]} tokens, but {words.place} has {sizes[1]}"
            yield Record(place=links.place, error=error)
        else:
            yield words.relinked(
                links.alignment,
                place=links.place,
                text_place=words.place,
                scored=links.scored,
                fixed_base=links.fixed_base,
            )
