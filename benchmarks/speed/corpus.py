"""Time whole commands, from file to file, beside eflomal on the same corpus and cores.

Needs the `benchmark` extra. eflomal is under the GPL, and is only ever run as a program.
docs/benchmarks/speed.md says how the corpus is made and how each column is measured.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple
from urllib.parse import quote

from benchmarks.speed.presets import instruction_set, processor
from scripts.corpora import gold as gold_sets
from scripts.presets import ntrex
from spacy_wordalign.formats import Record, read_records
from spacy_wordalign.formats.record import join_words
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.metrics import AlignmentScores
from spacy_wordalign.streaming.cores import available_cores
from spacy_wordalign.symmetrize import symmetrize
from spacy_wordalign.tokenization import Tokenizer

# The gold sets' languages, for eflomal to learn from.
LANGUAGES = ("fra", "ron", "zho-CN", "jpn", "bul", "spa", "hun", "ita", "nld", "por", "rus")
MERGES = ("grow-diag-final-and", "intersection")

Suites = dict[str, dict[str, list[Record]]]


class Timing(NamedTuple):
    wall: float
    cpu: float


def line_of(source: Sequence[str], target: Sequence[str]) -> str:
    """eflomal also splits at Unicode spaces, which would shift its links against the gold."""
    sides = (["_".join(word.split()) or "_" for word in words] for words in (source, target))
    return " ||| ".join(map(join_words, sides))


def english_first(suites: Suites) -> Iterator[tuple[str, bool]]:
    """Each gold pair's line, and whether its sides were swapped to put English first."""
    for suite in suites.values():
        for name, records in suite.items():
            swap = name in ("roen", "zhen", "jaen")
            for record in records:
                sides = (record.source, record.target)
                yield line_of(*(sides[::-1] if swap else sides)), swap


def ntrex_lines() -> Iterator[str]:
    """English with each language, and then each of those languages with each other."""
    tokenizers = {code: Tokenizer(code, quiet=True) for code in ("eng", *LANGUAGES)}
    rows = [
        [tokenize(ntrex.sentences(code)[number]) for code, tokenize in tokenizers.items()]
        for number in range(len(ntrex.sentences("eng")))
    ]
    yield from (line_of(english, x) for english, *others in rows for x in others if x)
    yield from (line_of(*x) for _, *others in rows for x in permutations(others, 2) if all(x))


def make_corpus(suites: Suites, pairs: int) -> list[str]:
    """Distinct lines: the gold sets' text, and then NTREX up to the number of pairs."""
    lines = dict.fromkeys(line for line, _ in english_first(suites))
    for line in ntrex_lines():
        if len(lines) >= pairs:
            break
        lines[line] = None
    return list(lines)


def timed(command: Sequence[object], cores: int) -> Timing:
    limits = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), str(cores))
    before, start = os.times(), time.perf_counter()
    subprocess.run(list(map(str, command)), env=os.environ | limits, check=True)
    wall, after = time.perf_counter() - start, os.times()
    return Timing(wall, sum(after[2:4]) - sum(before[2:4]))


def run(system: str, corpus: Path, cores: int) -> tuple[Timing, list[Path]]:
    """How long the command took, and the files of links that it wrote."""
    name = quote(system, safe="")  # A preset may be a path.
    forward, reverse = corpus.with_name(f"{name}.forward"), corpus.with_name(f"{name}.reverse")
    if system == "eflomal":
        command = [eflomal(), "--overwrite", "-i", corpus, "-f", forward, "-r", reverse]
        return timed(command, cores), [forward, reverse]
    command = [sys.executable, "-m", "spacy_wordalign.cli", "align", corpus, "-q", "-o", forward]
    return timed([*command, "--preset", *shlex.split(system)], cores), [forward]


def eflomal() -> str | None:
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    return shutil.which("eflomal-align", path=folders)


def readings(files: Sequence[Path], count: int) -> dict[str, list[WordAlignment]]:
    """The links of the first lines, under each way of merging two directions."""
    links = [
        [r.alignment or WordAlignment() for r in islice(read_records(f, format="pharaoh"), count)]
        for f in files
    ]
    if len(links) == 1:
        return {"": links[0]}
    both = list(zip(*links, strict=True))
    return {
        f", {merge}": [WordAlignment(symmetrize(a.pairs, b.pairs, merge)) for a, b in both]
        for merge in MERGES
    }


def mean_errors(suites: Suites, found: dict[str, WordAlignment]) -> list[float]:
    """Each suite's AER in percent, with each of its sets counting once."""
    lines = english_first(suites)

    def error(records: list[Record]) -> float:
        scores = AlignmentScores()
        for record, (line, swap) in zip(records, lines, strict=False):
            links = [(j, i) if swap else (i, j) for i, j in found[line].pairs]
            scores.add(WordAlignment(links), record.alignment)
        return 100 * scores.aer

    return [fmean(map(error, suite.values())) for suite in suites.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--systems", nargs="+", help='eflomal, or a preset and flags, as in "instant --workers 2"')
    add("--pairs", type=int, default=20_000, help="the corpus's size, up to about 240,000")
    add("--repeats", type=int, default=3, help="the systems take turns; each figure is a median")
    add("--limit", type=int, help="use only the first pairs of each gold set")
    add("--cores", type=int, default=available_cores(), help="default: every core")
    args = parser.parse_args()
    systems = args.systems or ["eflomal", "instant"]
    if "eflomal" in systems and not eflomal():
        parser.error("eflomal not found: pip install -e '.[benchmark]'")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])
    whole = {"Classic": gold_sets.classic(), "XL-WA": gold_sets.xl_wa("test")}
    suites = {k: {name: x[: args.limit] for name, x in sets.items()} for k, sets in whole.items()}
    lines = make_corpus(suites, args.pairs)
    with_gold = len({line for line, _ in english_first(suites)})

    print(f"{len(lines):,} distinct pairs; {processor()} ({instruction_set()}), ", end="")
    print(f"cores: {args.cores}.\n")
    header = ["Command", "Seconds", "Of which start-up", "Pairs/s", f"× {systems[0]}"]
    header += ["Pairs a CPU second", *(f"{name} AER (%)" for name in suites)]
    print(f"| {' | '.join(header)} |\n| --- |{' ---: |' * (len(header) - 1)}")
    with tempfile.TemporaryDirectory() as folder:
        corpus, one_pair = Path(folder, "corpus.txt"), Path(folder, "one.txt")
        corpus.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        one_pair.write_text("a red car ||| une voiture rouge\n", "utf-8")
        startups = {system: run(system, one_pair, args.cores)[0].wall for system in systems}
        rounds = [[run(x, corpus, args.cores) for x in systems] for _ in range(args.repeats)]
        first = median(turns[0][0].wall for turns in rounds)
        for system, runs in zip(systems, zip(*rounds, strict=True), strict=True):
            wall, cpu = map(median, zip(*(timing for timing, _ in runs), strict=True))
            cells = [f"{wall:.1f}", f"{startups[system]:.1f}", f"{len(lines) / wall:.0f}"]
            cells += [f"{first / wall:.2f}", f"{len(lines) / cpu:.0f}"]
            files = runs[-1][1]
            for merge, links in readings(files, with_gold).items():
                errors = mean_errors(suites, dict(zip(lines[:with_gold], links, strict=True)))
                row = [f"`{system}`{merge}", *cells, *(f"{error:.1f}" for error in errors)]
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
