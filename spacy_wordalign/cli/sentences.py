"""`wordalign sentences`."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, write_records
from ..formats.registry import output_format
from ..links import WordAlignment
from . import options as opt
from .document_input import DocumentInput, Lines
from .reporting import note


@opt.expand()
def sentences(
    source: Annotated[
        str, Argument(help="Text, HTML, Markdown, DOCX, EPUB, SRT or WebVTT, or a folder.")
    ],
    target: Annotated[str, Argument(help="Its translation, or a folder with the same names.")],
    output: opt.Output = "-",
    format: Annotated[
        str | None,
        Option(
            *opt.OUTPUT_FORMAT_FLAGS,
            help="tsv, tmx or jsonl. By default, the output's extension, or else tsv.",
        ),
    ] = None,
    source_lang: Annotated[
        str | None, Option("--source-lang", help="The source's language. TMX needs it.")
    ] = None,
    target_lang: Annotated[
        str | None, Option("--target-lang", help="The target's language. TMX needs it.")
    ] = None,
    lines: Lines = None,
    min_score: Annotated[
        float,
        Option(
            "--min-score",
            min=0,
            max=1,
            help="Leave out pairs that score less. Text with no counterpart scores 0.",
        ),
    ] = 0.0,
    encoding: opt.Encoding = None,
    *,
    aligner: opt.AlignerOptions,
    quiet: opt.Quiet = False,
) -> None:
    """Find the sentence pairs and word links of a document and its translation.

    Text with no counterpart is written too, with nothing on the other side.
    """
    from ..tasks.sentences.records import without_tokens

    format = output_format(output, format, "tsv", ("tsv", "tmx", "jsonl"))
    if format == "tmx" and not (source_lang and target_lang):
        raise InputError("TMX must name both languages; pass --source-lang and --target-lang")
    documents = DocumentInput(source, target, (source_lang, target_lang), lines, encoding)
    found = documents.sentence_pairs(aligner, output, quiet)
    counts: Counter[str] = Counter()

    def kept() -> Iterator[Record]:
        for record in found:
            kind = "source" * bool(record.source) + "target" * bool(record.target)
            # As it is written, so that a pair's printed score never contradicts the option.
            is_low = round((record.alignment or WordAlignment()).score, 4) < min_score
            counts.update([kind, *["low", f"low {kind}"] * is_low])
            if not is_low:
                yield (
                    record
                    if format == "jsonl"
                    else without_tokens(record, keep_empty=format == "tsv")
                )

    write_records(output, kept(), format=format)
    if not quiet or counts["source"] or counts["target"]:
        note(
            f"Sentence pairs: {counts['sourcetarget']:,}. Sentences with no counterpart: "
            f"{counts['source']:,} in the source and {counts['target']:,} in the target."
        )
    if counts["low"] or (min_score and not quiet):
        note(
            f"Left out {counts['low']:,} with a score below {min_score:g}: "
            f"{counts['low sourcetarget']:,} of the pairs, and "
            f"{counts['low source'] + counts['low target']:,} with no counterpart."
        )
