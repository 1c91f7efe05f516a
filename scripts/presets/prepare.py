"""The first step of a rebuild: the labelled pairs, and the dev sets."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from spacy_wordalign.formats import Record, read_records, write_records
from spacy_wordalign.training.command import run
from spacy_wordalign.training.grids import GridPair

from ..corpora import gold
from ..corpora.fetch import fetch
from . import ntrex
from .pivot import CLITICS, pivot, split_clitics

# Gold standards differ on whether an article with no counterpart goes with its noun. Such links
# train as this probability, so that a threshold can keep or drop them.
_POSSIBLE_AS = 0.75
_ALIBI_DEV = "ChatBotte_MasterCat"
_DEV_PAIRS = 400  # about the most in a set


def training_sets() -> dict[str, Iterable[Record]]:
    by_line = defaultdict(list)
    for record in ntrex.labelled("train", "stack", "corrected"):
        pair = GridPair.from_record(record, _POSSIBLE_AS)
        by_line[pair.source].append(pair)
        if pair.languages[1] in CLITICS:
            by_line[pair.source].append(split_clitics(pair))
    stories = sorted(x for x in fetch("alibi").iterdir() if x.is_dir() and x.name != _ALIBI_DEV)
    alibi = (record for story in stories for record in read_records(story))
    mtref = gold.multimwa("mtref-train")
    return {
        "ntrex": (pair.to_record() for pairs in by_line.values() for pair in pairs),
        "pivoted": (
            pivot(first, second).to_record()
            for pairs in by_line.values()
            for first, second in combinations(pairs, 2)
            if first.languages != second.languages
        ),
        "alibi": (replace(x, source_lang="fra", target_lang="eng") for x in alibi),
        "mtref": (replace(x, source_lang="eng", target_lang="eng") for x in mtref),
    }


def dev_sets() -> dict[str, list[Record]]:
    """By `suite/set`. MTRef's possible links count as sure, as in its paper's main setting."""
    sets = {f"xl-wa/{name}": records for name, records in gold.xl_wa("dev").items()}
    large = {f"helfi/{name}": records for name, records in gold.helfi("dev").items()}
    for name, records in (large | {"czenali/all": gold.czenali()}).items():
        sets[name] = records[:: max(round(len(records) / _DEV_PAIRS), 1)]
    sets["mtref/all"] = gold.without_doubt(gold.multimwa("mtref-dev")[:_DEV_PAIRS])
    for record in ntrex.labelled("dev"):
        sets.setdefault(f"ntrex/{record.target_lang}", []).append(record)
    return sets


def main(corpus: Path) -> None:
    """Write CORPUS/train/SET.jsonl and CORPUS/dev/SUITE/SET.jsonl."""
    for part, sets in (("train", training_sets()), ("dev", dev_sets())):
        for name, records in sets.items():
            path, listed = corpus / part / f"{name}.jsonl", list(records)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_records(path, listed)
            print(f"{path}: {len(listed):,} pairs")


if __name__ == "__main__":
    run(main)
