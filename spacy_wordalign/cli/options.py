"""Options that several commands share, and what they turn into."""

import json
import sys
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from ..errors import InputError
from ..formats.reading import PairInput
from ..formats.registry import READABLE, WRITABLE
from ..streaming.settings import AlignerSettings
from .option_groups import expand as expand


class ErrorPolicy(StrEnum):
    stop = "stop"
    skip = "skip"


Preset = Annotated[
    str | None,
    Option(
        "--preset", "-p", help="default, fast, instant, semicrf, binaryalign, or a preset file."
    ),
]
Model = Annotated[
    str | None,
    Option("--model", "-m", help="A saved pipeline (folder or package), in place of a preset."),
]
Threshold = Annotated[
    float | None, Option("--threshold", min=0, max=1, help="The lowest score that makes a link.")
]
Device = Annotated[str | None, Option("--device", help="cpu, cuda, cuda:N, mps or auto.")]
Precision = Annotated[
    str | None, Option("--precision", help="auto, float32, bfloat16, float16 or int8.")
]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting of the preset's architecture."),
]

Output = Annotated[
    str, Option("--output", "-o", metavar="FILE", help="Where to write; - is standard output.")
]
InputFormat = Annotated[
    str | None,
    Option("--input-format", "--from", help=f"{', '.join(READABLE)}. Guessed if left out."),
]
MORE_FILES = "The same as --target and --output."
OUTPUT_FORMAT_FLAGS = ("--output-format", "--format", "--to", "-f")
OutputFormat = Annotated[
    str | None,
    Option(
        *OUTPUT_FORMAT_FLAGS,
        help=f"{', '.join(WRITABLE)}. By default, the output's extension.",
    ),
]
SourceFile = Annotated[
    str | None,
    Option("--source", "--source-file", metavar="FILE", help="The first of two parallel files."),
]
TargetFile = Annotated[
    str | None,
    Option("--target", "--target-file", metavar="FILE", help="The second of two parallel files."),
]
LinksFile = Annotated[
    str | None,
    Option("--links", "--gold", metavar="FILE", help="Pharaoh or NAACL links for the pairs."),
]
GoldBase = Annotated[
    int, Option("--gold-base", min=0, max=1, help="1 if the gold counts words from 1.")
]
GoldReversed = Annotated[bool, Option("--gold-reversed", help="The gold is target-source.")]
SourceLang = Annotated[
    str | None, Option("--source-lang", help="The source is raw text in this language: tokenise.")
]
TargetLang = Annotated[
    str | None, Option("--target-lang", help="The target is raw text in this language: tokenise.")
]
Columns = Annotated[
    str | None,
    Option("--columns", metavar="SOURCE,TARGET[,LINKS]", help="Names, or numbers from 1."),
]
Delimiter = Annotated[
    str | None,
    Option("--delimiter", help="Between a table's columns: a character, or tab, comma, semicolon."),
]
Header = Annotated[
    bool | None,
    Option("--header/--no-header", help="Whether a table has a header row. Guessed if left out."),
]
Encoding = Annotated[
    str | None,
    Option(
        "--encoding",
        help="For text that is not Unicode. One name is for every file; two, as in utf-8,cp1252, "
        "are for the first and the second.",
    ),
]
OnError = Annotated[
    ErrorPolicy, Option("--on-error", help="At a malformed line: stop, or leave its line empty.")
]
Json = Annotated[bool, Option("--json", help="Print JSON, with fractions from 0 to 1.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="No progress bar.")]


@dataclass(frozen=True)
class InputOptions:
    """How every command describes its input."""

    input_format: InputFormat = None
    source: SourceFile = None
    target: TargetFile = None
    links: LinksFile = None
    gold_base: GoldBase = 0
    gold_reversed: GoldReversed = False
    source_lang: SourceLang = None
    target_lang: TargetLang = None
    columns: Columns = None
    delimiter: Delimiter = None
    header: Header = None
    encoding: Encoding = None
    on_error: OnError = ErrorPolicy.stop

    def pairs(self, file: str | None, target_file: str | None = None) -> PairInput:
        """The input, given the command's positional files."""
        if target_file and self.target:
            raise InputError(f"two target files were given, {target_file} and {self.target}")
        return PairInput(
            input_path(file, self.source),
            format=self.input_format,
            target_path=target_file or self.target,
            links_path=self.links,
            gold_base=self.gold_base,
            gold_reversed=self.gold_reversed,
            source_lang=self.source_lang,
            target_lang=self.target_lang,
            columns=tuple(map(str.strip, self.columns.split(","))) if self.columns else (),
            delimiter=self.delimiter,
            header=self.header,
            encoding=self.encoding,
            on_error=str(self.on_error),
        )


# For `expand(without=...)`, in a command that has no use for the input's links.
LINK_OPTIONS = ("links", "gold_base", "gold_reversed")


@dataclass(frozen=True)
class AlignerOptions:
    """How every command chooses its aligner."""

    preset: Preset = None
    model: Model = None
    threshold: Threshold = None
    device: Device = None
    precision: Precision = None
    overrides: Overrides = None

    @property
    def paths(self) -> list[str]:
        """What may be a file or folder that the run reads."""
        return [name for name in (self.preset, self.model) if name]

    def settings(self) -> AlignerSettings:
        """Call `.load()` on the result for the component, or `.load_pipeline()` for an `nlp`."""
        overrides = dict(map(_setting, self.overrides or ()))
        return AlignerSettings(
            self.preset, self.model, self.threshold, self.device, self.precision, overrides
        )


def input_path(*given: str | None) -> str:
    """The one input that was named, or standard input unless that is a keyboard."""
    paths = [path for path in given if path is not None]
    if len(paths) > 1:
        raise InputError(f"two inputs were given, {paths[0]} and {paths[1]}")
    if not paths and sys.stdin.isatty():
        raise InputError("no input: name a file, or pipe one in (see --help)")
    return paths[0] if paths else "-"


def _setting(item: str) -> tuple[str, Any]:
    key, equals, value = item.partition("=")
    if not key or not equals:
        raise InputError(f"--set takes KEY=VALUE, not {item!r}")
    words = {"none": None, "true": True, "false": False}
    try:
        return key, words[value.lower()] if value.lower() in words else json.loads(value)
    except json.JSONDecodeError:
        return key, value
