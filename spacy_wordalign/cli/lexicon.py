"""`wordalign lexicon`."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError
from ..formats import Record, lexicon_table, tbx_writing
from ..formats.guard import guard_outputs
from ..formats.registry import output_format
from ..tasks.lexicon.counts import Entry, Lexicon
from ..tasks.lexicon.function_words import FunctionWords, function_words
from ..tasks.lexicon.terms import Term, Terms
from . import options as opt
from .linked_input import target_and_output, with_links
from .reporting import Skipped, note

_PAIRS_FOR_FUNCTION_WORDS = 2000
_EXAMPLES = 2
_FORMATS = (*lexicon_table.FORMATS, "tbx")


@opt.expand()
def lexicon(
    file: Annotated[str | None, Argument(help="The corpus; - or none is standard input.")] = None,
    more: Annotated[
        list[str] | None, Argument(metavar="[TARGET] [OUTPUT]", help=opt.MORE_FILES)
    ] = None,
    output: opt.Output = "-",
    format: Annotated[
        str | None,
        Option(*opt.OUTPUT_FORMAT_FLAGS, help="csv (default), tsv, jsonl or tbx."),
    ] = None,
    terms: Annotated[
        bool,
        Option(
            "--terms", help="List terms: no function words, ranked by association, with examples."
        ),
    ] = False,
    lookups: Annotated[
        list[str] | None,
        Option("--lookup", metavar="WORD", help="List only the terms with this word or phrase."),
    ] = None,
    examples: Annotated[
        int | None, Option("--examples", min=0, help=f"Sentence pairs for each term ({_EXAMPLES}).")
    ] = None,
    max_length: Annotated[
        int,
        Option("--max-length", "--max-phrase-length", min=1, help="In words; 1 gives no phrases."),
    ] = 3,
    min_count: Annotated[int, Option("--min-count", min=1, help="Leave out rarer pairs.")] = 1,
    lowercase: Annotated[bool, Option("--lowercase", help="Count without case.")] = False,
    *,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
    quiet: opt.Quiet = False,
) -> None:
    """Count word and phrase pairs, or list terms with examples.

    The corpus's own links are used if it has any; otherwise it is aligned.
    """
    from tqdm import tqdm

    target, output = target_and_output(more, inputs.target, output, _FORMATS)
    if format and format.lower() not in _FORMATS:
        raise InputError(f"the format must be csv, tsv, jsonl or tbx; not {format!r}")
    format = output_format(output, format, "csv", choices=_FORMATS)
    pairs = inputs.pairs(file, None if inputs.target else target)
    guard_outputs([output], [*pairs.paths, *aligner.paths])
    skipped = Skipped()
    corpus, langs = pairs.read(), [inputs.source_lang, inputs.target_lang]
    if format == "tbx":
        corpus = _in_two_languages(corpus, langs)
    aligned = skipped.watch(with_links(corpus, aligner.settings()))
    records = (r for r in tqdm(aligned, unit=" pairs", disable=quiet or None) if r.alignment)
    if terms or lookups or examples is not None or format == "tbx":
        examples = _EXAMPLES if examples is None else examples
        head = list(islice(records, _PAIRS_FOR_FUNCTION_WORDS))
        stop = [_function_words(head, side, quiet) for side in ("source", "target")]
        found = Terms(stop, max_length=max_length, lowercase=lowercase, lookups=lookups or ())
        with closing(found):
            for record in chain(head, records):
                found.add(record)
            ranked = found.entries(min_count=min_count, examples=examples)
            if format == "tbx":
                written = tbx_writing.write(output, map(Term._asdict, ranked), filter(None, langs))
            else:
                written = lexicon_table.write_terms(output, Term._fields, ranked, format, examples)
    else:
        with Lexicon(max_length=max_length, lowercase=lowercase) as counts:
            for record in records:
                counts.add(record.source, record.target, record.alignment)
            entries = counts.entries(min_count=min_count)
            written = lexicon_table.write(output, Entry._fields, entries, format)
    skipped.report()
    if lookups and not written:
        note(f"No linked word or phrase matches {' or '.join(map(repr, lookups))}.")
    elif not quiet and output != "-":
        note(f"Wrote {written} entries to {output}.")


def _in_two_languages(records: Iterable[Record], langs: list[str | None]) -> Iterator[Record]:
    """Pass the records on, and fill in the `langs` that only the file names."""
    for record in records:
        for k, side in enumerate(("source", "target") if record.source and record.target else ()):
            langs[k] = langs[k] or getattr(record, f"{side}_lang")
            if langs[k] in (None, "und", "xx"):
                raise InputError(f"TBX must name the {side}'s language; pass --{side}-lang")
        yield record


def _function_words(records: list[Record], side: str, quiet: bool) -> FunctionWords:
    tag = getattr(records[0], f"{side}_lang") if records else None
    found = function_words([getattr(record, side) for record in records], tag)
    if not quiet:
        listed = f"spaCy's stop list for {found.lang!r}"
        common = f"the {len(found.words)} commonest words"
        note(f"Function words of the {side}: {listed if found.lang else common}.")
    return found
