"""What reading and writing cost: time a pair, its growth, and the refusal of a huge line.

python -m benchmarks.scale.reading [--limit 20000]
"""

import argparse
import gzip
import resource
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

from spacy_wordalign.formats import Record, read_records, write_records
from spacy_wordalign.formats.printed_table import format_table
from spacy_wordalign.links import WordAlignment

FORMATS = ("bitext", "pharaoh", "tsv", "csv", "jsonl", "tmx")
WORDS = 20
HUGE_LINES = {"txt": b"a ||| ", "tsv": b"a\t", "csv": b'a,"', "jsonl": b'{"source": "'}
HUGE_LINES |= {"tmx": b"<tmx><body><tu><tuv><seg>", "xlf": b"<xliff><file><unit>", "po": b'msgid "'}
MEGABYTES, CAP = 600, 2 << 30


def cpu_seconds(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return time.process_time() - start


def costs(folder, limit):
    text = " ".join(f"word{k}" for k in range(WORDS))
    links = WordAlignment([(k, k) for k in range(WORDS)])
    pair = Record.from_text(text, text, alignment=links, source_lang="en", target_lang="fr")
    rows = []
    for name in FORMATS:
        path = folder / f"pairs.{name}"
        seconds = []
        for count in (limit // 10, limit // 10, limit):  # the first round imports the format
            write = cpu_seconds(write_records, path, [pair] * count)
            seconds.append((write, cpu_seconds(deque, read_records(path), maxlen=0)))
        each = [f"{1e6 * part / limit:.0f}" for part in seconds[2]]
        rows.append([name, *each, f"{sum(seconds[2]) / sum(seconds[1]):.1f}"])
    return format_table(["format", "write, µs a pair", "read, µs a pair", "10x the pairs"], rows)


def refusals(folder):
    megabyte = gzip.compress(b"word " * 200_000)
    rows = []
    for extension, start in HUGE_LINES.items():
        path = folder / f"huge.{extension}.gz"
        path.write_bytes(gzip.compress(start) + megabyte * MEGABYTES)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        result = subprocess.run(
            [sys.executable, "-m", "spacy_wordalign.cli", "convert", path.name],
            cwd=folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        rows.append([result.stderr.strip().splitlines()[-1], f"{seconds:.1f}"])
    return format_table([f"a {MEGABYTES} MB line under a 2 GB cap", "CPU seconds"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=20_000, help="pairs in the larger file")
    limit = parser.parse_args().limit
    with tempfile.TemporaryDirectory() as name:
        print(costs(Path(name), limit), refusals(Path(name)), sep="\n\n")
