"""`wordalign edits`."""

from collections import Counter
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats.guard import guard_outputs
from ..formats.json_lines import json_line
from ..formats.reading import PairInput
from ..formats.registry import output_format
from ..formats.sink import open_sink
from ..tasks.edits.drafts import draft_rows
from ..tasks.edits.rows import edit_row
from . import options as opt
from .document_input import DocumentInput, Lines
from .linked_input import with_links
from .reporting import Skipped, note


@opt.expand()
def edits(
    file: Annotated[str | None, Argument(help="The pairs; - or none is standard input.")] = None,
    target_file: Annotated[str | None, Argument(help="The revisions, or the second draft.")] = None,
    output: opt.Output = "-",
    documents: Annotated[
        bool, Option("--documents", help="The two files are two drafts of one document.")
    ] = False,
    lines: Lines = None,
    *,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
    quiet: opt.Quiet = False,
) -> None:
    """Write each pair's edit operations and EditNTS program, as JSONL.

    The input's own links are used if it has any; otherwise it is aligned.
    """
    from tqdm import tqdm

    pairs = inputs.pairs(file, target_file)
    output_format(output, None, "jsonl", choices=["jsonl"])
    skipped = Skipped()
    changes: Counter[str] = Counter()
    if documents:
        found = _drafts(pairs, lines).sentence_pairs(aligner, output, quiet)
    elif lines is not None:
        raise InputError("--lines and --raw go with --documents")
    else:
        guard_outputs([output], [*pairs.paths, *aligner.paths])
        records = skipped.watch(with_links(pairs.read(), aligner.settings()))
        found = iter(tqdm(records, unit=" pairs", disable=quiet or output == "-" or None))
    with open_sink(output) as sink:
        for row in draft_rows(found) if documents else map(edit_row, found):
            sink.write(json_line(row).encode())
            if documents:
                count = len(row["source_sentences"] or row["target_sentences"])
                changes.update({row["change"]: count, "moved": count * row["moved"]})
    skipped.report()
    if documents and not quiet:
        kinds = "added", "revised", "deleted", "unchanged", "moved"
        note(f"Sentences: {', '.join(f'{changes[kind]:,} {kind}' for kind in kinds)}.")


def _drafts(pairs: PairInput, lines: bool | None) -> DocumentInput:
    if pairs.target_path is None:
        raise InputError("--documents takes two files: the first draft and the second")
    if pairs.links_path or pairs.format or pairs.columns or pairs.delimiter or pairs.header:
        raise InputError("--documents takes no links, and no options for a table or its format")
    langs = pairs.source_lang or pairs.target_lang, pairs.target_lang or pairs.source_lang
    return DocumentInput(str(pairs.path), str(pairs.target_path), langs, lines, pairs.encoding)
