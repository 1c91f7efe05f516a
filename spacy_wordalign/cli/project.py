"""`wordalign project`."""

import json
from collections.abc import Iterable, Iterator
from itertools import tee, zip_longest
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, read_records
from ..formats.sink import open_sink
from ..links import WordAlignment
from . import options as opt
from .linked_input import target_and_output, with_links
from .reporting import note

_REPORT_VERSION = 1


def project(
    corpus: Annotated[str | None, Argument(help="The labelled CoNLL or .spacy file.")] = None,
    more: Annotated[list[str] | None, Argument(metavar="[TRANSLATIONS] [OUTPUT]")] = None,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="The .spacy file to write.")
    ] = "-",
    source: Annotated[
        str | None, Option("--source", "--source-file", metavar="FILE", help="The same as CORPUS.")
    ] = None,
    target: Annotated[
        str | None,
        Option(
            "--target",
            "--target-file",
            "--translations",
            metavar="FILE",
            help="A translation a line, or the tokens of a CoNLL or .spacy file.",
        ),
    ] = None,
    attributes: Annotated[
        list[str] | None, Option("--attribute", "--attr", help="Also project pos, tag or morph.")
    ] = None,
    drop_incomplete: Annotated[
        bool, Option("--drop-incomplete", help="Leave out sentences with an unplaced span.")
    ] = False,
    report: Annotated[
        str | None, Option("--report", metavar="FILE", help="List the unplaced spans, as JSONL.")
    ] = None,
    links: opt.LinksFile = None,
    gold_base: opt.GoldBase = 0,
    source_lang: Annotated[
        str | None, Option("--source-lang", help="No effect: the corpus has its tokens.")
    ] = None,
    target_lang: opt.TargetLang = None,
    encoding: opt.Encoding = None,
    preset: opt.Preset = None,
    model: opt.Model = None,
    threshold: opt.Threshold = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    overrides: opt.Overrides = None,
    quiet: opt.Quiet = False,
) -> None:
    """Carry a corpus's entities and span groups to its translations, for `spacy train`."""
    from spacy.tokens import DocBin
    from tqdm import tqdm

    from ..tasks.projection.datasets import ATTRIBUTES, label_target, read_pairs

    if corpus and source:
        more = [corpus, *(more or ())]
        corpus = None
    # A lone second .spacy file could be the translations, which must not be overwritten.
    is_clear = target is not None or len(more or ()) > 1
    target, output = target_and_output(more, target, output, ["spacy"] if is_clear else [])
    if output == "-":
        raise InputError("name the .spacy file to write with --output")
    attributes = [name.lower().rstrip("_") for name in attributes or ()]
    if unknown := set(attributes) - set(ATTRIBUTES):
        raise InputError(f"--attribute takes {', '.join(ATTRIBUTES)}; not {min(unknown)!r}")
    path = opt.input_path(corpus, source)
    pairs, ahead = tee(read_pairs(path, target, target_lang, encoding))
    records: Iterable[Record] = (_record(doc, place) for doc, place in ahead)
    if links:
        records = _with_given_links(records, links, gold_base)
    settings = opt.aligner_settings(preset, model, threshold, device, precision, overrides)
    aligned = zip(with_links(records, settings), pairs, strict=True)

    docs, lost, spans = DocBin(), [], 0
    progress = tqdm(aligned, unit=" pairs", disable=quiet or None)
    for number, (record, (doc, place)) in enumerate(progress, 1):
        doc._.alignment = record.alignment or ()
        unplaced = label_target(doc, attributes)
        spans += len(doc.ents) + sum(map(len, doc.spans.values()))
        for group, (span, reason) in unplaced:
            where = {"sentence": number, "place": place, "start": span.start, "end": span.end}
            what = {"group": group, "text": span.text, "label": span.label_, "reason": reason}
            lost.append(where | what | {"version": _REPORT_VERSION})
        if not (unplaced and drop_incomplete):
            docs.add(doc._.target)
    if not spans and not attributes:
        note(f"Warning: {path} has no entities or span groups.")
    with open_sink(output) as sink:
        sink.write(docs.to_bytes())
        if report:
            with open_sink(report) as lines:
                lines.writelines(f"{json.dumps(x, ensure_ascii=False)}\n".encode() for x in lost)
    hint = f"; {len(lost)} unplaced (see {report or '--report'})" if lost else ""
    placed = f"Placed {spans - len(lost)} of {spans} spans{hint}."
    note(f"Wrote {len(docs)} documents to {output}. {placed}")


def _record(doc: Any, place: str) -> Record:
    source, target = (tuple(token.text for token in side) for side in (doc, doc._.target))
    return Record(source, target, doc._.alignment, place)


def _with_given_links(records: Iterable[Record], path: str, base: int) -> Iterator[Record]:
    for record, given in zip_longest(records, read_records(path, gold_base=base)):
        if record is None or given is None:
            raise InputError(f"{path} must have a line of links for each sentence")
        try:
            links = WordAlignment(given.alignment or (), words=(record.source, record.target))
        except ValueError as error:
            raise InputError(f"{given.place}: {error}") from None
        yield Record(record.source, record.target, links, record.place)
