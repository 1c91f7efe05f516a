"""`wordalign show`."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, read_records
from ..formats.rawtext import PairTokenizer
from ..formats.sink import open_sink
from ..formats.source import suffix_of
from ..links import WordAlignment
from . import options as opt
from .linked_input import target_and_output, with_links
from .reporting import note


def show(
    file: Annotated[
        str | None, Argument(help="A file of pairs, or the first of two quoted sentences.")
    ] = None,
    more: Annotated[list[str] | None, Argument(metavar="[TARGET] [OUTPUT]")] = None,
    output: opt.Output = "-",
    view: Annotated[str, Option("--view", help="links, matrix, gold or edits.")] = "links",
    format: Annotated[
        str | None,
        Option("--output-format", "--format", "--to", "-f", help="html (default) or svg."),
    ] = None,
    start: Annotated[int, Option("--start", min=1, help="The first pair to draw, from 1.")] = 1,
    limit: Annotated[
        int | None,
        Option("--limit", "-n", min=0, help="Most pairs; 0 is all. 100, or 1000 with --edit."),
    ] = None,
    edit: Annotated[bool, Option("--edit", help="Write a page on which to correct links.")] = False,
    width: Annotated[int, Option("--width", min=200, help="Where to wrap, in pixels.")] = 960,
    links: Annotated[
        str | None, Option("--links", "--predicted", metavar="FILE", help="Links to draw, 0-based.")
    ] = None,
    gold: Annotated[
        str | None, Option("--gold", metavar="FILE", help="Gold links to compare with.")
    ] = None,
    gold_base: opt.GoldBase = 0,
    gold_reversed: opt.GoldReversed = False,
    input_format: opt.InputFormat = None,
    source: opt.SourceFile = None,
    target: opt.TargetFile = None,
    source_lang: opt.SourceLang = None,
    target_lang: opt.TargetLang = None,
    columns: opt.Columns = None,
    header: opt.Header = None,
    encoding: opt.Encoding = None,
    preset: opt.Preset = None,
    model: opt.Model = None,
    threshold: opt.Threshold = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    overrides: opt.Overrides = None,
) -> None:
    """Draw alignments in one self-contained HTML or SVG file.

    The input's own links are drawn if it has any; otherwise it is aligned. With --view gold and
    no --gold, the input's links are the gold.
    """
    from ..tasks.editor import editor_page
    from ..tasks.render import render

    target, output = target_and_output(more, target, output, ("html", "htm", "svg"))
    if not format and suffix_of(output) in (".png", ".pdf", ".jpg", ".jpeg"):
        raise InputError(f"cannot write {output}: pictures are .html or .svg")
    format = format or ("svg" if suffix_of(output) == ".svg" else "html")
    comparing = gold is not None or view == "gold"
    if edit and (comparing or view != "links" or format != "html"):
        raise InputError("--edit writes HTML and has no --view or --gold; give links with --links")
    limit = (1000 if edit else 100) if limit is None else limit
    draw = partial(render, view=view, format=format, width=width)
    draw([], gold=[] if comparing else None)  # refuse bad options before a model loads
    path = opt.input_path(file, source)

    def read(links_path: str | None, as_gold: bool) -> list[Record]:
        if target and _are_sentences(path, target):
            if links_path:
                raise InputError("--links and --gold go with a file of pairs, not with sentences")
            record = Record.from_text(path, target, place="the command line")
            return [PairTokenizer(source_lang, target_lang)(record)]
        records = read_records(
            path,
            format=input_format,
            target_path=target,
            links_path=links_path,
            gold_base=gold_base if as_gold else 0,
            gold_reversed=gold_reversed and as_gold,
            source_lang=source_lang,
            target_lang=target_lang,
            columns=opt.split_columns(columns),
            header=header,
            encoding=encoding,
        )
        return list(islice(records, start - 1, start + limit if limit else None))

    golds = read(gold, True) if comparing else []
    if comparing and path == "-" and links:
        raise InputError("to compare two sets of links, give the pairs as a file, not on a pipe")
    if comparing and not links and (gold is None or path == "-"):
        records = [replace(record, alignment=None) for record in golds]
    else:
        records = read(links, not comparing)
    if not records:
        raise InputError(f"{path} has no pair number {start}")
    if limit and len(records) > limit:
        note(f"Drawing pairs {start} to {start + limit - 1}; see --start and --limit for the rest.")
        records, golds = records[:limit], golds[:limit]
    if comparing and all(record.alignment is None for record in golds):
        raise InputError("there are no gold links to compare with: name a file with --gold")
    settings = opt.aligner_settings(preset, model, threshold, device, precision, overrides)
    linked = with_links(records, settings)
    if edit:
        picture = editor_page(linked, start)
    else:
        picture = draw(_alignments(linked), gold=_alignments(golds) if comparing else None)
    with open_sink(output) as sink:
        sink.write(picture.encode())


def _are_sentences(first: str, second: str) -> bool:
    both = (first, second)
    paths = any(os.path.exists(x) or x == "-" or suffix_of(x)[1:].isalpha() for x in both)
    return not paths and any(" " in x for x in both)


def _alignments(records: Iterable[Record]) -> list[WordAlignment]:
    return [(r.alignment or WordAlignment()).with_words(r.source, r.target) for r in records]
