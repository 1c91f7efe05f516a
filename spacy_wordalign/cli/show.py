"""`wordalign show`."""

import os
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record
from ..formats.guard import guard_outputs
from ..formats.rawtext import PairTokenizer
from ..formats.reading import PairInput
from ..formats.registry import output_format
from ..formats.sink import is_stream, open_sink
from ..formats.source import suffix_of
from ..links import WordAlignment
from . import options as opt
from .linked_input import target_and_output, with_links
from .reporting import Skipped, note

_MOST_TO_COUNT = 100_000


@opt.expand()
def show(
    file: Annotated[
        str | None, Argument(help="A file of pairs, or the first of two quoted sentences.")
    ] = None,
    more: Annotated[
        list[str] | None, Argument(metavar="[TARGET] [OUTPUT]", help=opt.MORE_FILES)
    ] = None,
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
    from ..tasks.render.excerpt import Excerpt, label
    from ..tasks.render.page import draw_page

    target, output = target_and_output(more, inputs.target, output, ("html", "htm", "svg"))
    format = output_format(output, format, "html", ("html", "svg"))
    comparing = gold is not None or view == "gold"
    if edit and (comparing or view != "links" or format != "html"):
        raise InputError("--edit writes HTML and has no --view or --gold; give links with --links")
    limit = (1000 if edit else 100) if limit is None else limit
    draw = partial(draw_page, view=view, format=format, width=width)
    draw([], [] if comparing else None, [])  # refuse bad options before a model loads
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
        return list(islice(records, start - 1, start + limit if limit else None))

    golds = read(gold, True) if comparing else []
    if comparing and path == "-" and links:
        raise InputError("to compare two sets of links, give the pairs as a file, not on a pipe")
    if comparing and not links and (gold is None or path == "-"):
        records = [record.relinked(None) for record in golds]
    else:
        records = read(links, not comparing)
    if not records:
        raise InputError(f"{path} has no pair number {start}")
    following: int | None = 0
    if limit and len(records) > limit:
        note(f"Drawing pairs {start} to {start + limit - 1}; see --start and --limit for the rest.")
        records, golds = records[:limit], golds[:limit]
        following = _count_after(pairs, start + limit - 1)
    if comparing:
        if all(record.alignment is None for record in golds):
            raise InputError("there are no gold links to compare with: name a file with --gold")
        records = [_comparable(*both) for both in zip(records, golds, strict=True)]
    skipped = Skipped()
    linked = list(with_links(skipped.watch(records), aligner.settings()))
    excerpt = Excerpt(linked, start, following)
    if edit:
        picture = editor_page(excerpt, name=os.path.basename(output))
    else:
        shown = [k for k, record in enumerate(linked) if record.source or record.target]
        picture = draw(
            [_alignment(linked[k]) for k in shown],
            [_alignment(golds[k]) for k in shown] if comparing else None,
            [label(start + k, linked[k]) for k in shown],
            excerpt.omissions(one_sided="marked below"),
        )
    with open_sink(output) as sink:
        sink.write(picture.encode())


def _are_sentences(first: str, second: str) -> bool:
    both = (first, second)
    paths = any(os.path.exists(x) or x == "-" or suffix_of(x)[1:].isalpha() for x in both)
    return not paths and any(" " in x for x in both)


def _count_after(pairs: PairInput, last: int) -> int | None:
    """How many pairs follow, unless the input is a pipe, very long, or damaged further on."""
    if not any(map(is_stream, pairs.paths)):
        with suppress(InputError), warnings.catch_warnings(action="ignore"):
            records = (record for record in pairs.read_unchecked() if not record.heading)
            count = sum(1 for _ in islice(records, last, last + _MOST_TO_COUNT))
            return count if count < _MOST_TO_COUNT else None
    return None


def _comparable(record: Record, gold: Record) -> Record:
    """A pair with no gold is skipped, or all its links would be drawn as wrong."""
    if gold.alignment is None and gold.source and gold.target:
        return Record(place=gold.place, error="no gold links")
    return gold if gold.error else record


def _alignment(record: Record) -> WordAlignment:
    return (record.alignment or WordAlignment()).with_words(record.source, record.target)
