"""`wordalign check`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ..errors import InputError
from ..formats import Record
from ..formats.guard import guard_outputs
from ..formats.registry import output_format
from ..formats.sink import open_sink
from . import options as opt
from .linked_input import with_links
from .reporting import Skipped, note, without_tracebacks

if TYPE_CHECKING:
    from ..tasks.check.findings import Checker


@opt.expand()
def check(
    file: Annotated[str | None, Argument(help="The pairs; - or none is standard input.")] = None,
    target_file: Annotated[str | None, Argument(help="The same as --target.")] = None,
    output: opt.Output = "-",
    format: Annotated[
        str | None,
        Option(*opt.OUTPUT_FORMAT_FLAGS, help="text, jsonl or html."),
    ] = None,
    kinds: Annotated[
        str | None,
        Option("--kinds", help="The findings to report, with commas between. By default, all."),
    ] = None,
    glossary: Annotated[
        str | None,
        Option("--glossary", help="Source terms and their approved translations, as CSV or TBX."),
    ] = None,
    min_score: Annotated[
        float, Option("--min-score", min=0, max=1, help="Leave out findings that score less.")
    ] = 0.5,
    *,
    inputs: opt.InputOptions,
    aligner: opt.AlignerOptions,
) -> None:
    """Report what translations left out, added or changed, and placeholders that they broke.

    The exit status is 0 with no findings, 1 with some, and 2 if the input could not be checked.
    """
    counts: Counter[str] = Counter()

    def run() -> None:
        from ..formats.unspaced import warn_if_unspaced
        from ..tasks.check import report
        from ..tasks.check.fault import KINDS
        from ..tasks.check.records import CheckedPair, check_record

        writers = {"text": report.as_text, "jsonl": report.as_jsonl, "html": report.as_html}
        write = writers[output_format(output, format, "text", tuple(writers))]
        checker = _checker(kinds, min_score, glossary)
        pairs = inputs.pairs(file, target_file)
        guard_outputs([output], [*pairs.paths, *aligner.paths, *filter(None, [glossary])])
        skipped = Skipped()
        texts = _tokenised(skipped.watch(pairs.read(warn_unspaced=False)), counts)
        records = with_links(warn_if_unspaced(texts, {"source", "target"}), aligner.settings())

        def checked() -> Iterator[CheckedPair]:
            for number, record in enumerate(records, 1):
                if record.source or record.target or any(record.codes):
                    pair = check_record(number, record, checker)
                    counts.update(["pairs", *(fault.kind for fault in pair.faults)])
                    counts["flagged"] += bool(pair.faults)
                    yield pair
            if not counts["pairs"] and not counts["empty"]:
                raise InputError(f"{pairs.path} has no pairs to check")

        with open_sink(output) as sink:
            for piece in write(checked()):
                sink.write(piece.encode())
        skipped.report()
        found = ", ".join(f"{kind} {counts[kind]:,}" for kind in KINDS if counts[kind])
        note(
            f"Pairs with findings: {counts['flagged']:,} of {counts['pairs']:,}"
            + f" ({found})" * bool(found)
            + f". Untranslated, and not checked: {counts['empty']:,}" * bool(counts["empty"])
            + "."
        )

    try:
        without_tracebacks(run)()
    except Exit as stop:  # CI must be able to tell a broken run from a faulty translation
        raise Exit(2 if stop.exit_code == 1 else stop.exit_code) from None
    if counts["flagged"]:
        raise Exit(1)


def _checker(kinds: str | None, min_score: float, glossary: str | None) -> "Checker":
    """A kind that is asked for by name and cannot be checked is an error."""
    from ..tasks.check import language
    from ..tasks.check.fault import KINDS
    from ..tasks.check.findings import Checker
    from ..tasks.check.terms import Glossary

    named = {x.strip().lower().removesuffix("s") for x in kinds.split(",")} if kinds else set()
    if not named <= set(KINDS) or kinds == "":
        raise InputError(f"--kinds takes some of {', '.join(KINDS)}; not {kinds!r}")
    if "term" in named and glossary is None:
        raise InputError("--kinds term needs a --glossary")
    if "language" in named and not language.can_identify():
        raise InputError(language.NEEDS_EXTRA)
    return Checker(named or KINDS, min_score, None if glossary is None else Glossary(glossary))


def _tokenised(records: Iterable[Record], counts: Counter[str]) -> Iterator[Record]:
    """Text with no links and no language is raw too. Untranslated units become empty records."""
    from ..formats.rawtext import PairTokenizer

    tokenize = PairTokenizer(None, None)
    for record in records:
        if record.raw and not record.target and not record.codes[1]:
            counts["empty"] += 1
            yield Record(place=record.place)
        else:
            yield tokenize(replace(record, raw=True)) if record.alignment is None else record
