"""`wordalign lexicon`."""

from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import lexicon_table, read_records
from ..formats.source import suffix_of
from ..tasks.lexicon.counts import Entry, Lexicon
from . import options as opt
from .linked_input import target_and_output, with_links
from .reporting import Skipped, note


def lexicon(
    file: Annotated[str | None, Argument(help="The corpus; - or none is standard input.")] = None,
    more: Annotated[list[str] | None, Argument(metavar="[TARGET] [OUTPUT]")] = None,
    output: opt.Output = "-",
    format: Annotated[
        str | None,
        Option("--output-format", "--format", "--to", "-f", help="csv (default), tsv or jsonl."),
    ] = None,
    max_length: Annotated[
        int,
        Option("--max-length", "--max-phrase-length", min=1, help="In words; 1 gives no phrases."),
    ] = 3,
    min_count: Annotated[int, Option("--min-count", min=1, help="Leave out rarer pairs.")] = 1,
    lowercase: Annotated[bool, Option("--lowercase", help="Count without case.")] = False,
    input_format: opt.InputFormat = None,
    source: opt.SourceFile = None,
    target: opt.TargetFile = None,
    links: opt.LinksFile = None,
    gold_base: opt.GoldBase = 0,
    gold_reversed: opt.GoldReversed = False,
    source_lang: opt.SourceLang = None,
    target_lang: opt.TargetLang = None,
    columns: opt.Columns = None,
    header: opt.Header = None,
    encoding: opt.Encoding = None,
    on_error: opt.OnError = opt.ErrorPolicy.stop,
    preset: opt.Preset = None,
    model: opt.Model = None,
    threshold: opt.Threshold = None,
    device: opt.Device = None,
    precision: opt.Precision = None,
    overrides: opt.Overrides = None,
    quiet: opt.Quiet = False,
) -> None:
    """Count word and phrase pairs, with probabilities in both directions.

    The corpus's own links are used if it has any; otherwise it is aligned.
    """
    from tqdm import tqdm

    target, output = target_and_output(more, target, output, lexicon_table.FORMATS)
    named = suffix_of(output).lstrip(".")
    format = format or (named if named in lexicon_table.FORMATS else "csv")
    if format not in lexicon_table.FORMATS:
        raise InputError(f"the format must be csv, tsv or jsonl; not {format!r}")
    records = read_records(
        opt.input_path(file, source),
        format=input_format,
        target_path=target,
        links_path=links,
        gold_base=gold_base,
        gold_reversed=gold_reversed,
        source_lang=source_lang,
        target_lang=target_lang,
        columns=opt.split_columns(columns),
        header=header,
        encoding=encoding,
        on_error=on_error,
    )
    settings = opt.aligner_settings(preset, model, threshold, device, precision, overrides)
    skipped = Skipped()
    aligned = skipped.watch(with_links(records, settings))
    with Lexicon(max_length=max_length, lowercase=lowercase) as counts:
        for record in tqdm(aligned, unit=" pairs", disable=quiet or None):
            if record.alignment:
                counts.add(record.source, record.target, record.alignment)
        entries = counts.entries(min_count=min_count)
        written = lexicon_table.write(output, Entry._fields, entries, format)
    skipped.report()
    if not quiet and output != "-":
        note(f"Wrote {written} entries to {output}.")
