"""`wordalign sentences`."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, write_records
from ..formats.guard import guard_outputs
from ..formats.registry import output_format
from ..formats.source import encodings_for
from . import options as opt
from .reporting import note

_BAR = "{desc}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@opt.expand()
def sentences(
    source: Annotated[str, Argument(help="A text file, or a folder of them.")],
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
    lines: Annotated[
        bool | None,
        Option("--lines/--raw", help="A sentence a line, or running text. Guessed if left out."),
    ] = None,
    encoding: opt.Encoding = None,
    *,
    aligner: opt.AlignerOptions,
    quiet: opt.Quiet = False,
) -> None:
    """Find the sentence pairs and word links of a document and its translation.

    Text with no counterpart is written too, with nothing on the other side.
    """
    from tqdm import tqdm

    from ..tasks.sentences.files import pair_files, read_text
    from ..tasks.sentences.records import Document, pair_records, without_tokens
    from ..tokenization import Tokenizer

    format = output_format(output, format, "tsv", ("tsv", "tmx", "jsonl"))
    if format == "tmx" and not (source_lang and target_lang):
        raise InputError("TMX must name both languages; pass --source-lang and --target-lang")
    files = pair_files(source, target)
    guard_outputs([output], [*(path for pair in files for path in pair[:2]), *aligner.paths])
    first, second = encodings_for(encoding, 2)
    texts = [(read_text(pair.source, first), read_text(pair.target, second)) for pair in files]
    langs = source_lang, target_lang
    tokenizers = [Tokenizer(lang or "und") for lang in langs]
    component = aligner.settings().load()
    counts: Counter[tuple[bool, bool]] = Counter()

    def records(bar: tqdm) -> Iterator[Record]:
        from ..nn.runner import align_document

        for pair, both in zip(files, texts, strict=True):
            left, right = map(Document.of, both, langs, tokenizers, (lines, lines))
            for path, document in (pair.source, left), (pair.target, right):
                if path and not document.tokens:
                    note(f"Warning: {path} holds no text")
                elif path and lines is None and not pair.name and not quiet:
                    shape = "a sentence a line" if document.by_line else "running text"
                    note(f"Reading {path} as {shape}; --lines or --raw overrides that.")
            done, size = bar.n, sum(map(len, both))
            alignment = align_document(
                component.module,
                (left.tokens.words, right.tokens.words),
                (left.starts, right.starts),
                component.threshold,
                lambda share: bar.update(done + share * size - bar.n),  # noqa: B023
            )
            bar.update(done + size - bar.n)
            found = list(pair_records(left, right, alignment, pair.name))
            matched = [x.alignment for x in found if x.alignment]
            component.coverage.see(matched or [alignment], component.module)
            for record in found:
                counts[bool(record.source), bool(record.target)] += 1
                yield (
                    record
                    if format == "jsonl"
                    else without_tokens(record, keep_empty=format == "tsv")
                )

    total = sum(len(text) for both in texts for text in both)
    with tqdm(total=total, bar_format=_BAR, leave=False, disable=quiet or None) as bar:
        write_records(output, records(bar), format=format)
    if not quiet or counts[True, False] or counts[False, True]:
        note(
            f"Sentence pairs: {counts[True, True]:,}. Sentences with no counterpart: "
            f"{counts[True, False]:,} in the source and {counts[False, True]:,} in the target."
        )
