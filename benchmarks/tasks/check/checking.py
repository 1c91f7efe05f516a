"""The steps of `wordalign check`, on a cached aligner."""

from dataclasses import replace

from benchmarks.tasks.cached_aligner import pipeline
from spacy_wordalign.formats import Record
from spacy_wordalign.formats.rawtext import PairTokenizer
from spacy_wordalign.tasks.check.findings import Checker
from spacy_wordalign.tasks.check.records import check_record


class Checking:
    def __init__(self, args):
        self.aligner = pipeline(args.preset, args.cache).get_pipe("word_aligner")
        self.aligner.coverage.active = False
        self.tokenize = PairTokenizer(None, None)

    def aligned(self, records):
        records = list(map(self.tokenize, records))
        links = self.aligner.align_words([(list(x.source), list(x.target)) for x in records])
        return [replace(x, alignment=found) for x, found in zip(records, links, strict=True)]

    def checked(self, records):
        return [check_record(0, record, Checker()) for record in self.aligned(records)]


def raw(source, target, source_lang, target_lang):
    return Record.from_text(
        source, target, source_lang=source_lang, target_lang=target_lang, raw=True
    )


def share(flags):
    flags = list(map(bool, flags))
    return f"{sum(flags) / len(flags):.1%} of {len(flags):,}" if flags else ""


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def print_findings(pair):
    print(f"{pair.record.place} {pair.source!r}\n    {pair.target!r}")
    for fault in pair.faults:
        print(f"    => {fault.kind} {fault.score:.2f} {fault.message} {pair.excerpts(fault)}")
