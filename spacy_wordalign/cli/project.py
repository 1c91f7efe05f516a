"""`wordalign project`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, tee, zip_longest
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, read_records
from ..formats.guard import guard_outputs
from ..formats.json_lines import json_line
from ..formats.labelled.reading import FORMATS, read_corpus, read_translations
from ..formats.labelled.text import ATTRIBUTES
from ..formats.labelled.writing import format_for, write_corpus
from ..formats.reading import PairInput
from ..formats.registry import output_format
from ..formats.sink import open_sink
from ..formats.source import suffix_of
from ..formats.unspaced import warn_if_unspaced
from ..links import WordAlignment
from . import options as opt
from .linked_input import target_and_output, with_links
from .reporting import note

_OUTPUT_SUFFIXES = ("spacy", "conll", "conllu", "iob", "bio", "json", "jsonl")


@opt.expand(without=("columns", "delimiter", "header", "on_error"))
def project(
    corpus: Annotated[
        str | None, Argument(help="The labelled CoNLL, CoNLL-U, JSONL, SQuAD or .spacy file.")
    ] = None,
    more: Annotated[list[str] | None, Argument(metavar="[TRANSLATIONS] [OUTPUT]")] = None,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="The labelled translations.")
    ] = "-",
    format: Annotated[
        str | None,
        Option(
            *opt.OUTPUT_FORMAT_FLAGS,
            help=f"{', '.join(FORMATS)}. By default, the output's extension.",
        ),
    ] = None,
    input_format: Annotated[
        str | None,
        Option(
            "--input-format",
            "--from",
            help=f"{', '.join(FORMATS)}. Guessed if left out. text: the translations are lines.",
        ),
    ] = None,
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
            help="A translation a line, or a dataset whose labels are ignored.",
        ),
    ] = None,
    attributes: Annotated[
        list[str] | None, Option("--attribute", "--attr", help="Also project pos, tag or morph.")
    ] = None,
    one_to_one: Annotated[
        bool, Option("--one-to-one", help="A word gives its attributes to one word only.")
    ] = False,
    labels: Annotated[
        str | None,
        Option("--labels", metavar="O,B-PER,...", help="The tags that numbers in JSONL stand for."),
    ] = None,
    drop_incomplete: Annotated[
        bool, Option("--drop-incomplete", help="Leave out sentences with an unplaced span.")
    ] = False,
    report: Annotated[
        str | None, Option("--report", metavar="FILE", help="List the unplaced spans, as JSONL.")
    ] = None,
    *,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
    quiet: opt.Quiet = False,
) -> None:
    """Carry a dataset's entities, spans, answers or token attributes to its translations."""
    from tqdm import tqdm

    from ..tasks.projection.corpus import Pair, require_labels, tokenised, with_translations
    from ..tasks.projection.datasets import label_translation

    if corpus and source:
        more, corpus = [corpus, *(more or ())], None
    # A lone second dataset could be the translations, which must not be overwritten.
    is_clear = target is not None or len(more or ()) > 1
    target, output = target_and_output(more, target, output, _OUTPUT_SUFFIXES if is_clear else ())
    format = _format(output, format)
    names = _attribute_names(attributes or (), one_to_one)
    files = inputs.pairs(corpus, None if inputs.target else target)
    if [str(path) for path in files.paths].count("-") > 1:
        raise InputError("only one of the files can be standard input")
    guard_outputs([output, report], [*files.paths, *aligner.paths])
    if report:
        output_format(report, None, "jsonl", choices=["jsonl"])

    are_lines = input_format == "text"
    tag_names = [name.strip() for name in labels.split(",")] if labels else ()
    texts = read_corpus(
        files.path,
        format=None if are_lines else input_format,
        encoding=files.encodings[0],
        tag_names=tag_names,
    )
    translations = (
        None
        if target is None
        else read_translations(target, files.encodings[1], are_lines=are_lines)
    )
    texts = require_labels(texts, str(files.path), names)
    pairs = with_translations(texts, translations, (str(files.path), str(target)))
    pairs = tokenised(
        pairs, (files.source_lang, files.target_lang), has_links=bool(files.links_path)
    )
    first = next(pairs)
    written = format_for(first[0], format, output)
    if names and written not in ("spacy", "conll", "conllu", "hf"):
        raise InputError("character spans have no tokens to hold --attr; write .conllu or .spacy")
    pairs, ahead = tee(chain([first], pairs))
    records = (
        Record(tuple(a.tokenized.words), tuple(b.tokenized.words), a.links, a.place)
        for a, b in ahead
    )
    aligned = with_links(_checked(records, files), aligner.settings())
    counts: Counter[str] = Counter()

    def labelled() -> Iterator[Pair]:
        progress = tqdm(zip(aligned, pairs, strict=True), unit=" pairs", disable=quiet or None)
        for number, (record, (original, translation)) in enumerate(progress, 1):
            links = record.alignment or WordAlignment()
            text, unplaced = label_translation(
                original,
                translation,
                links,
                format=written,
                attributes=names,
                one_to_one=one_to_one,
            )
            counts.update(spans=len(original.spans), unplaced=len(unplaced))
            if lost is not None:
                lost.writelines(json_line({"sentence": number} | x).encode() for x in unplaced)
            if not (drop_incomplete and (unplaced or not text.tokens)):
                counts["texts"] += 1
                yield text, original

    with open_sink(report) if report else nullcontext() as lost:
        write_corpus(output, labelled(), written)
    note(_summary(counts, output, report))


def _format(output: str, format: str | None) -> str:
    if output == "-" and not format:
        raise InputError("name the file to write with --output, or its format with --to")
    if not format and suffix_of(output) in ("", ".bin"):
        return "spacy"
    return output_format(output, format, choices=FORMATS)


def _attribute_names(attributes: Iterable[str], one_to_one: bool) -> list[str]:
    names = list(dict.fromkeys(name.lower().rstrip("_") for name in attributes))
    if unknown := set(names) - set(ATTRIBUTES):
        raise InputError(f"--attribute takes {', '.join(ATTRIBUTES)}; not {min(unknown)!r}")
    if one_to_one and not names:
        raise InputError("--one-to-one is for token attributes; name one, as in --attr pos")
    return names


def _checked(records: Iterable[Record], files: PairInput) -> Iterator[Record]:
    """The records, with the links of `--links` if it was given."""
    records = warn_if_unspaced(records, {"source", "target"})
    if files.links_path is None:
        yield from records
        return
    lines = read_records(
        files.links_path,
        gold_base=files.gold_base,
        gold_reversed=files.gold_reversed,
        encoding=files.encodings[-1],
        expect="pharaoh",
    )
    for record, given in zip_longest(records, lines):
        if record is None and not given.alignment:
            continue
        if record is None or given is None:
            raise InputError(f"{files.links_path} must have a line of links for each sentence")
        if given.alignment is None and given.source:
            raise InputError(f"{given.place}: expected links such as 0-1, found text")
        try:
            links = WordAlignment(given.alignment or (), words=(record.source, record.target))
        except ValueError as error:
            raise InputError(f"{given.place}: {error}") from None
        yield Record(record.source, record.target, links, record.place)


def _summary(counts: Counter[str], output: str, report: str | None) -> str:
    texts, spans, unplaced = counts["texts"], counts["spans"], counts["unplaced"]
    where = "standard output" if output == "-" else output
    hint = f"; {unplaced} unplaced (see {report or '--report'})" if unplaced else ""
    placed = f" Placed {spans - unplaced} of {spans} spans{hint}." if spans else ""
    return f"Wrote {texts} document{'s' * (texts != 1)} to {where}.{placed}"
