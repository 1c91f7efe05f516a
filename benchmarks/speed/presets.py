"""Run the presets beside SimAlign and awesome-align, on the same pairs and CPU threads.

Needs the `benchmark` extra. docs/benchmarks/speed.md says how each column is measured.
Start-up includes any download, so run it once with --limit 8 first. A preset is a name or a file.
PRESET@CHECKOUT runs it from another checkout of this project, and the report compares the two.
A system that fails is named under the table, the others still run, and the exit status is 1.
"""

import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from importlib.metadata import distributions
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.speed.peers import PEERS
from benchmarks.speed.report import plot, table
from spacy_wordalign.formats import Record, read_records
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.metrics import AlignmentScores

ROOT = Path(__file__).resolve().parents[2]
SYSTEMS = (*PEERS, "default", "default:float32", "fast", "instant", "semicrf", "binaryalign")
PACKAGES = ("spacy-wordalign", "spacy", "torch", "transformers", *PEERS)
EXTENSIONS = {
    "avx2": "AVX2",
    "avx_vnni": "AVX-VNNI",
    "avx512f": "AVX-512",
    "avx512_vnni": "AVX-512 VNNI",
    "avx512_bf16": "AVX-512 BF16",
    "amx_int8": "AMX",
    "asimd": "NEON",
    "sve": "SVE",
}


def trial(job: dict[str, Any], threads: int) -> dict[str, Any]:
    """Run a job in a fresh process. This one imports no torch: children inherit its peak memory."""
    limits = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), threads)
    # NumPy has little to do in any system, and its idle threads would compete with torch's.
    limits["OPENBLAS_NUM_THREADS"] = 1
    environment = os.environ | {name: str(limit) for name, limit in limits.items()}
    with tempfile.TemporaryDirectory() as folder:
        # Another checkout supplies the package alone, so that this one's trial measures both.
        Path(folder, "spacy_wordalign").symlink_to(
            Path(job.get("checkout") or ROOT, "spacy_wordalign")
        )
        environment["PYTHONPATH"] = os.pathsep.join([folder, str(ROOT)])
        job_path, result_path = Path(folder, "job.json"), Path(folder, "result.json")
        job_path.write_text(json.dumps(job))
        done = subprocess.run(
            [sys.executable, "-P", "-m", "benchmarks.speed.trial", job_path, result_path],
            env=environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            print(done.stderr, file=sys.stderr)
            last = done.stderr.strip().rpartition("\n")[2]
            raise ChildProcessError(f"exit status {done.returncode}: {last}")
        return json.loads(result_path.read_text())


def measure(name: str, records: Sequence[Record], threads: int) -> dict[str, Any]:
    pairs = [(record.source, record.target) for record in records]
    name, _, checkout = name.partition("@")
    job = {"name": name, "pairs": pairs, "checkout": checkout and str(Path(checkout).resolve())}
    run = trial(job | {"launched": time.time()}, threads)
    scores = AlignmentScores()
    for links, record in zip(run.pop("links"), records, strict=True):
        assert record.alignment is not None
        scores.add(WordAlignment(map(tuple, links)), record.alignment)
    return run | {"aer": scores.aer}


def processor() -> str:
    return _cpuinfo("model name") or platform.processor() or platform.machine()


def instruction_set() -> str:
    """The extensions that decide the speed of matrix products, where Linux lists them."""
    flags = (_cpuinfo("flags") or _cpuinfo("Features")).split()
    return ", ".join(name for flag, name in EXTENSIONS.items() if flag in flags) or "unknown"


def _cpuinfo(key: str) -> str:
    path = Path("/proc/cpuinfo")
    lines = path.read_text().splitlines() if path.exists() else []
    return next((line.partition(":")[2].strip() for line in lines if line.startswith(key)), "")


def blank_startup() -> float:
    """The seconds from launching Python to a blank pipeline, which no plugin can beat."""
    start = time.time()
    code = "import spacy, time; spacy.blank('en'); print(time.time())"
    return float(subprocess.check_output([sys.executable, "-c", code])) - start


def benchmark(args: argparse.Namespace, records: Sequence[Record]) -> dict[str, Any]:
    machine = trial({}, args.threads) | {"processor": processor(), "extensions": instruction_set()}
    machine["blank_seconds"] = statistics.median(blank_startup() for _ in range(args.repeats))
    runs, failures = {name: [] for name in args.systems}, {}
    # The systems take turns, so that a slow spell of the machine does not fall on one of them.
    for name in list(runs) * args.repeats:
        if name in failures:
            continue
        print(f"Running {name}", file=sys.stderr)
        try:
            runs[name].append(measure(name, records, args.threads))
        except ChildProcessError as error:
            failures[name] = str(error)
    systems = {
        name: {key: statistics.median(run[key] for run in found) for key in found[0]}
        for name, found in runs.items()
        if name not in failures
    }
    peers = {name: systems[name]["pairs_per_second"] for name in PEERS if name in systems}
    for system in systems.values():
        speed = system["pairs_per_second"]
        system["speed_ratio"] = {name: speed / theirs for name, theirs in peers.items()}
        system["matmul_share"] = system["gflops"] / machine["gflops"]
    return {
        "version": 1,
        "data": args.data.name,
        "pairs": len(records),
        "repeats": args.repeats,
        "machine": machine,
        "packages": {d.name: d.version for d in distributions() if d.name in PACKAGES},
        "systems": systems,
        "failures": failures,
    }


def parse_arguments() -> argparse.Namespace:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--systems", nargs="+", default=SYSTEMS, help="peers, and PRESET[:PRECISION][@CHECKOUT]")
    add("--limit", type=int, help="use only the first pairs")
    add("--threads", type=int, default=cores or 1, help="default: every core")
    add("--repeats", type=int, default=1, help="processes a system; the median is reported")
    add("--data", type=Path, help="pairs with gold (default: ro-en from $WORDALIGN_DATA/classic)")
    add("--gold", type=Path, help="the links for --data, if they are in a file of their own")
    add("--gold-base", type=int, choices=(0, 1), help="whether the gold counts from 0 or 1")
    add("--output", type=Path, default=Path("metrics"), help="folder for speed.md and speed.json")
    add("--plot", type=Path, help="default: docs/images/speed.png; for a partial run, in --output")
    args = parser.parse_args()
    if min(args.threads, args.repeats, 1 if args.limit is None else args.limit) < 1:
        parser.error("--limit, --threads and --repeats must be at least 1")
    needed = ["matplotlib", *(name.replace("-", "_") for name in PEERS if name in args.systems)]
    if missing := [name for name in needed if find_spec(name) is None]:
        parser.error(f"{', '.join(missing)} not found: pip install -e '.[benchmark]'")
    if args.plot is None:
        whole = args.limit is None and args.data is None and set(args.systems) >= set(SYSTEMS)
        args.plot = (ROOT / "docs/images" if whole else args.output) / "speed.png"
    if args.data is None:
        classic = Path(os.environ.get("WORDALIGN_DATA", "data"), "classic")
        args.data = classic / "roen.src-tgt"
        if not args.data.exists():
            parser.error(f"{args.data} not found: set WORDALIGN_DATA, or give --data")
        if args.gold is None:
            args.gold, args.gold_base = classic / "roen.gold", 1
    return args


def main() -> None:
    args = parse_arguments()
    try:
        every = read_records(args.data, links_path=args.gold, gold_base=args.gold_base or 0)
        records = list(islice(every, args.limit))
        args.output.mkdir(parents=True, exist_ok=True)
    except (ValueError, OSError) as error:
        sys.exit(str(error))
    if not records or any(record.alignment is None for record in records):
        sys.exit(f"{args.data} needs pairs with gold links: give the links with --gold.")
    report = benchmark(args, records)
    (args.output / "speed.json").write_text(json.dumps(report, indent=2) + "\n")
    (args.output / "speed.md").write_text(table(report), encoding="utf-8")
    print(table(report))
    if report["systems"]:
        plot(report, args.plot)
    sys.exit(1 if report["failures"] else 0)


if __name__ == "__main__":
    main()
