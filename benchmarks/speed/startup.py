"""The time to the first link, as a ratio to the time of `spacy.blank("en")` in the same process.

Each run is a new process, and imports count. The first run
of each preset is not counted, since it downloads the encoder and fills the system's file cache.
`--memory` gives the resident memory after the first link instead, with and without the hints to
Linux in nn/encoder/memory.py.
"""

import argparse
import json
import statistics
import subprocess
import sys

CHILD = """
import json, sys, time

clock = getattr(time, sys.argv[2])
start = clock()
import spacy

nlp = spacy.blank("en")
blank = clock() - start
from spacy_wordalign import pair

if sys.argv[3] == "no hints":
    from spacy_wordalign.nn.encoder import memory

    memory._libc = lambda: None
nlp.add_pipe("word_aligner", config={"preset": sys.argv[1]})
assert nlp(pair(nlp.make_doc("a red car"), "the red automobile"))._.alignment
linked = clock() - start
import psutil

print(json.dumps([blank, linked, psutil.Process().memory_info().rss / 1e6]))
"""


def run(preset: str, clock: str, hints: str = "hints") -> list[float]:
    return json.loads(subprocess.check_output([sys.executable, "-c", CHILD, preset, clock, hints]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=["default", "fast", "instant"])
    parser.add_argument("--limit", type=int, default=3, help="runs of each preset")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    parser.add_argument("--memory", action="store_true")
    options = parser.parse_args()
    clock = "process_time" if options.cpu_time else "perf_counter"
    for preset in options.presets:
        first = run(preset, clock)
        if options.memory:
            without = run(preset, clock, "no hints")
            print(f"{preset}: {first[2]:.0f} MB, and {without[2]:.0f} MB without the hints")
            continue
        runs = [run(preset, clock) for _ in range(options.limit)]
        blank, linked, _ = map(statistics.median, zip(*runs, strict=True))
        ratios = [run[1] / run[0] for run in runs]
        print(
            f"{preset}: spacy.blank {blank:.2f} s, first link {linked:.2f} s, ratio "
            f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
