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
from ..formats.labelled.rows import TranslationReader
from ..formats.labelled.text import ATTRIBUTES, LabelledText
from ..formats.labelled.writing import TOKEN_FORMATS, format_for, write_corpus
from ..formats.reading import PairInput
from ..formats.registry import output_format
from ..formats.sink import open_sink
from ..formats.source import suffix_of
from ..links import WordAlignment
from . import options as opt
from .linked_input import target_and_output, with_links
from .reporting import note

_OUTPUT_SUFFIXES = ("spacy", "conll", "conllu", "iob", "bio", "bmes", "json", "jsonl")


@opt.expand(without=("delimiter", "header", "on_error"))
def project(
    corpus: Annotated[
        str | None, Argument(help="The labelled CoNLL, CoNLL-U, JSONL, SQuAD or .spacy file.")
    ] = None,
    more: Annotated[
        list[str] | None, Argument(metavar="[TRANSLATIONS] [OUTPUT]", help=opt.MORE_FILES)
    ] = None,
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
    columns: Annotated[
        str | None,
        Option(
            "--columns",
            metavar="TEXT[,TRANSLATION]",
            help="The fields of JSON rows that hold the text and its translation.",
        ),
    ] = None,
    ignore_ids: Annotated[
        bool, Option("--ignore-ids", help="Match rows by position, even if both files have ids.")
    ] = False,
    attributes: Annotated[
        list[str] | None,
        Option("--attribute", "--attr", help="Also project pos, tag, morph, or dep (the tree)."),
    ] = None,
    one_to_one: Annotated[
        bool, Option("--one-to-one", help="A word gives its attributes to one word only.")
    ] = False,
    fill: Annotated[
        bool,
        Option("--fill", help="A word with no attribute gets its commonest one in the output."),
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
    """Carry a dataset's entities, spans, answers, token attributes or trees to its translations."""
    from tqdm import tqdm

    from ..tasks.projection.corpus import require_labels, tokenised
    from ..tasks.projection.datasets import label_translation
    from ..tasks.projection.filling import filled
    from ..tasks.projection.matching import Pair, PairWatch, with_translations
    from ..tasks.projection.projector import USUAL_THRESHOLD
    from ..tasks.projection.trees import WEAKEST_LINK

    if corpus and source:
        more, corpus = [corpus, *(more or ())], None
    # A lone second dataset could be the translations, which must not be overwritten.
    is_clear = target is not None or len(more or ()) > 1
    target, output = target_and_output(more, target, output, _OUTPUT_SUFFIXES if is_clear else ())
    format = _format(output, format)
    names = _attribute_names(attributes or (), "--one-to-one" * one_to_one or "--fill" * fill)
    files = inputs.pairs(corpus, None if inputs.target else target)
    if [str(path) for path in files.paths].count("-") > 1:
        raise InputError("only one of the files can be standard input")
    guard_outputs([output, report], [*files.paths, *aligner.paths])
    if report:
        output_format(report, None, "jsonl", choices=["jsonl"])

    are_lines = input_format == "text"
    tag_names = [name.strip() for name in labels.split(",")] if labels else ()
    if len(files.columns) > 2:
        raise InputError("--columns takes the field of the text, and that of its translation")
    text_field, translation_field = (*files.columns, None, None)[:2]
    rows = TranslationReader(translation_field, files.target_lang)
    texts = read_corpus(
        files.path,
        format=None if are_lines else input_format,
        encoding=files.encodings[0],
        tag_names=tag_names,
        field=text_field,
        translations=rows if target is None else None,
    )
    translations = (
        None
        if target is None
        else read_translations(target, rows, files.encodings[1], are_lines=are_lines)
    )
    texts = require_labels(texts, str(files.path), names)
    pairs = with_translations(
        texts, translations, (str(files.path), str(target)), ignore_ids=ignore_ids
    )
    pairs = tokenised(
        pairs, (files.source_lang, files.target_lang), has_links=bool(files.links_path)
    )
    first = next(pairs)
    written = format_for(first[0], format, output)
    if names and written not in TOKEN_FORMATS:
        raise InputError("character spans have no tokens to hold --attr; write .conllu or .spacy")
    if "dep" in names and written == "conll":
        raise InputError("CoNLL has no columns for a tree; write .conllu or .spacy")
    pairs, ahead = tee(chain([first], pairs))
    weakest = WEAKEST_LINK if "dep" in names and aligner.threshold is None else None
    aligned = with_links(_records(ahead, files), aligner.settings(), weakest)
    counts: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    watch = PairWatch()

    def labelled() -> Iterator[Pair]:
        progress = tqdm(zip(aligned, pairs, strict=True), unit=" pairs", disable=quiet or None)
        for number, (record, (original, translation)) in enumerate(progress, 1):
            if reason := original.left_out or translation.left_out:
                left_out[reason] += 1
                continue
            links = WordAlignment() if record.alignment is None else record.alignment
            watch.see(original, translation, links)
            is_lowered = weakest and links.word_scores and links is not original.links
            text, unplaced = label_translation(
                original,
                translation,
                links,
                format=written,
                attributes=names,
                one_to_one=one_to_one,
                threshold=USUAL_THRESHOLD if is_lowered else 0.0,
            )
            counts.update(spans=len(original.spans), unplaced=len(unplaced))
            if lost is not None:
                lost.writelines(json_line({"sentence": number} | x).encode() for x in unplaced)
            if drop_incomplete and (unplaced or not text.tokens):
                left_out["incomplete"] += 1
            else:
                counts["texts"] += 1
                yield text, original

    with open_sink(report) if report else nullcontext() as lost:
        write_corpus(output, filled(labelled()) if fill else labelled(), written)
    note(_summary(counts, left_out, output, report))
    watch.report()


def _format(output: str, format: str | None) -> str:
    if output == "-" and not format:
        raise InputError("name the file to write with --output, or its format with --to")
    if not format and suffix_of(output) in ("", ".bin"):
        return "spacy"
    return output_format(output, format, choices=FORMATS)


def _attribute_names(attributes: Iterable[str], needed_by: str) -> list[str]:
    names = list(dict.fromkeys(name.lower().rstrip("_") for name in attributes))
    if unknown := set(names) - set(ATTRIBUTES):
        raise InputError(f"--attribute takes {', '.join(ATTRIBUTES)}; not {min(unknown)!r}")
    if needed_by and not names:
        raise InputError(f"{needed_by} is for token attributes; name one, as in --attr pos")
    return names


def _records(
    pairs: Iterable[tuple[LabelledText, LabelledText]], files: PairInput
) -> Iterator[Record]:
    """The words of each pair, with the links of `--links`. A pair that is left out has neither."""
    records: Iterable[Record] = (
        Record(place=a.place, heading=True)
        if a.left_out or b.left_out
        else Record(tuple(a.tokenized.words), tuple(b.tokenized.words), a.links, a.place)
        for a, b in pairs
    )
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
        if record.heading:
            yield record
            continue
        if given.alignment is None and given.source:
            raise InputError(f"{given.place}: expected links such as 0-1, found text")
        try:
            links = WordAlignment(given.alignment or (), words=(record.source, record.target))
        except ValueError as error:
            raise InputError(f"{given.place}: {error}") from None
        yield Record(record.source, record.target, links, record.place)


def _summary(counts: Counter[str], left_out: Counter[str], output: str, report: str | None) -> str:
    texts, spans, unplaced = counts["texts"], counts["spans"], counts["unplaced"]
    where = "standard output" if output == "-" else output
    hint = f"; {unplaced} unplaced (see {report or '--report'})" if unplaced else ""
    placed = f" Placed {spans - unplaced} of {spans} spans{hint}." if spans else ""
    rows = ", ".join(f"{n} {reason} row{'s' * (n != 1)}" for reason, n in left_out.items())
    omitted = f" Left out {rows}." if rows else ""
    return f"Wrote {texts} document{'s' * (texts != 1)} to {where}.{placed}{omitted}"
