"""`wordalign markup`."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats.guard import guard_outputs
from ..formats.reading import PairInput
from ..formats.record import excerpt
from ..formats.registry import READABLE, canonical, format_of, output_format
from ..formats.sink import open_sink
from ..formats.source import open_source
from . import options as opt
from .reporting import Skipped, note

if TYPE_CHECKING:
    from ..formats.localisation.editable import EditableFile, Unit
    from ..tasks.markup.units import Outcome

_REPORT_VERSION = 1
_EDITABLE = ("xliff", "tmx", "po")
_LEFT_ALONE = (
    *("tagged", "partly tagged", "untranslated", "locked", "approved", "tied"),
    *("malformed", "out of order"),
)


@opt.expand(without=opt.LINK_OPTIONS)
def markup(
    file: Annotated[
        str | None, Argument(help="XLIFF, TMX, PO, or pairs whose sources have tags.")
    ] = None,
    target_file: Annotated[str | None, Argument(help="The same as --target.")] = None,
    output: opt.Output = "-",
    report: Annotated[
        str | None, Option("--report", metavar="FILE", help="Write each tag's score as JSONL.")
    ] = None,
    min_score: Annotated[
        float, Option("--min-score", min=0, max=1, help="A tag that scores less is doubtful.")
    ] = 0.5,
    *,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
) -> None:
    """Put each source's inline codes into its plain target, and name the doubtful units.

    An XLIFF, TMX or PO file is written again with nothing else changed. Other pairs become JSONL.
    """
    from ..tasks.markup.units import transfer_units

    pairs = inputs.pairs(file, target_file)
    guard_outputs([output, report], [*pairs.paths, *aligner.paths])
    format, editable = _editable(pairs)
    output_format(output, None, format, (format,))
    output_format(report or "-", None, "jsonl", ("jsonl",))
    counts: Counter[str] = Counter()
    outcomes = transfer_units(
        aligner.settings().load,
        _plain(editable.units if editable else _units(pairs), counts),
        source_lang=pairs.source_lang,
        target_lang=pairs.target_lang,
        native_codes=format in ("xliff", "tmx") or None,
    )
    targets = []
    with open_sink(output) as sink, ExitStack() as stack:
        rows = [stack.enter_context(open_sink(report))] if report else []
        for outcome in outcomes:
            unit, state, result, error, insertions = outcome
            if result is None:
                if (
                    state == "malformed"
                    and not (editable or unit.is_message)
                    and pairs.on_error == "stop"
                ):
                    raise InputError(f"{unit.place}: {error}")
                note(f"Left alone: {unit.place}: {error}")
            elif doubts := [tag for tag in result.tags if tag.score < min_score]:
                counts["doubtful"] += 1
                for tag in doubts:
                    where = excerpt(unit.target_text[tag.start : tag.end])
                    how = f"is around {where}" if tag.start < tag.end else "is a guess"
                    how = how if tag.score else "is unplaced"
                    note(f"Doubtful: {unit.place}: {excerpt(tag.tag)} {how} ({tag.score:.2f})")
            counts[state] += 1
            if editable and result:
                targets.append((unit, insertions))
            for stream in rows if editable else [*rows, sink]:
                stream.write(_row(outcome, min_score))
        if editable:
            sink.write(editable.with_tags(targets))
    left = ", ".join(f"{counts[state]:,} {state}" for state in _LEFT_ALONE if counts[state])
    note(
        f"Targets given their codes: {counts['done']:,}, of which {counts['doubtful']:,} doubtful."
        + f" Left as they were: {left}." * bool(left)
    )


def _editable(pairs: PairInput) -> tuple[str, "EditableFile | None"]:
    """The format to write, and the file if it is one whose targets are replaced."""
    from ..formats.localisation import editable_po, editable_xml

    named = canonical(pairs.format, READABLE) if pairs.format else format_of(pairs.path)
    if named in _EDITABLE and pairs.target_path:
        raise InputError(f"{pairs.path} holds its own targets; name the output with -o")
    if pairs.target_path or (named and named not in _EDITABLE):
        return "jsonl", None
    with open_source(pairs.path, pairs.encodings[0]) as source:
        if (format := pairs.format_of(source)) == "po":
            return format, editable_po.read(source)
        if format in _EDITABLE:
            return format, editable_xml.read(source, format, pairs.source_lang)
    if not os.path.isfile(pairs.path):  # a pipe cannot be read a second time
        raise InputError(f"{source.name} is not XLIFF, TMX or PO; add --from {format}")
    return "jsonl", None


def _plain(units: Iterable["Unit"], counts: Counter[str]) -> Iterator["Unit"]:
    """The units to be given tags. The others are counted."""
    from ..formats.localisation.editable import REASONS

    for unit in units:
        counts[unit.state] += 1
        if unit.state in REASONS:
            note(f"Left alone: {unit.place}: {REASONS[unit.state]}")
        elif unit.state == "plain":
            yield unit


def _units(pairs: PairInput) -> Iterator["Unit"]:
    from ..formats.localisation.editable import Unit
    from ..formats.localisation.messages import state_of

    skipped = Skipped()
    for record in skipped.watch(pairs.read()):
        source = record.source_text or " ".join(record.source)
        target = record.target_text or " ".join(record.target)
        langs = record.source_lang, record.target_lang
        if state := state_of(source, target) if record.keyed else "plain":
            id = record.extra.get("id")
            yield Unit(id, record.place, source, target, *langs, state, is_message=record.keyed)
    skipped.report()


def _row(outcome: "Outcome", min_score: float) -> bytes:
    unit, _, result, error, _ = outcome
    row: dict[str, object] = {"version": _REPORT_VERSION, "id": unit.id, "place": unit.place}
    row |= {"source": unit.source_markup, "target": unit.target_text}
    if result is None:
        row["error"] = error
    else:
        tags = [tag._asdict() | {"score": round(tag.score, 3)} for tag in result.tags]
        row |= {"markup": result.markup, "doubtful": result.score < min_score, "tags": tags}
    return (json.dumps(row, ensure_ascii=False) + "\n").encode()
