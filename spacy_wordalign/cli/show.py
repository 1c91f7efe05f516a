"""`wordalign show`."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record
from ..formats.guard import guard_outputs
from ..formats.rawtext import PairTokenizer
from ..formats.registry import output_format
from ..formats.sink import open_sink
from ..formats.source import suffix_of
from ..links import WordAlignment
from . import options as opt
from .linked_input import target_and_output, with_links
from .reporting import Skipped, note


@opt.expand()
def show(
    file: Annotated[
        str | None, Argument(help="A file of pairs, or the first of two quoted sentences.")
    ] = None,
    more: Annotated[list[str] | None, Argument(metavar="[TARGET] [OUTPUT]")] = None,
    output: opt.Output = "-",
    view: Annotated[str, Option("--view", help="links, matrix, gold or edits.")] = "links",
    format: Annotated[
        str | None,
        Option(*opt.OUTPUT_FORMAT_FLAGS, help="html (default) or svg."),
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
    *,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
) -> None:
    """Draw alignments in one self-contained HTML or SVG file.

    The input's own links are drawn if it has any; otherwise it is aligned. With --view gold and
    no --gold, the input's links are the gold. A document is drawn as its sentence pairs.
    """
    from ..tasks.editor import editor_page
    from ..tasks.render import render

    target, output = target_and_output(more, inputs.target, output, ("html", "htm", "svg"))
    format = output_format(output, format, "html", ("html", "svg"))
    comparing = gold is not None or view == "gold"
    if edit and (comparing or view != "links" or format != "html"):
        raise InputError("--edit writes HTML and has no --view or --gold; give links with --links")
    limit = (1000 if edit else 100) if limit is None else limit
    draw = partial(render, view=view, format=format, width=width)
    draw([], gold=[] if comparing else None)  # refuse bad options before a model loads
    pairs = replace(inputs, target=target).pairs(file)
    path = str(pairs.path)
    guard_outputs([output], [*pairs.paths, gold, *aligner.paths])

    def read(links_path: str | None, as_gold: bool) -> list[Record]:
        if target and _are_sentences(path, target):
            if links_path:
                raise InputError("--links and --gold go with a file of pairs, not with sentences")
            record = Record.from_text(path, target, place="the command line")
            return [PairTokenizer(inputs.source_lang, inputs.target_lang)(record)]
        chosen = pairs if as_gold else replace(pairs, gold_base=0, gold_reversed=False)
        records = replace(chosen, links_path=links_path).read()
        return list(islice(skipped.watch(records), start - 1, start + limit if limit else None))

    skipped = Skipped()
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
    linked = with_links(records, aligner.settings())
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
