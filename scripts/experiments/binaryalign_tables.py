"""The tables of Latouche, Carbonneau and Swanson (2024). `zero_shot` needs `BinaryAlign.v2`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import torch

from spacy_wordalign.cli import app
from spacy_wordalign.formats import Record, write_records
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.metrics import Breakdown
from spacy_wordalign.metrics.breakdown import KINDS
from spacy_wordalign.nn.binaryalign.screened import combine
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.training.command import run

from ..corpora import gold
from .scores import error_rate, gold_of, micro_scores, print_row

SETS = ("deen", "roen", "enfr", "zhen", "jaen")
MERGES = ("forward", "reverse", "intersection", "union", "bidi-avg", "average")
# The paper's figures, in the order of SETS.
TABLE_1 = (11.6, 19.1, 1.5, 9.0, 29.2)
TABLE_6 = {
    "untranslated": (84.4, 88.3, 94.1, 83.5, 89.0),
    "one_to_many": (31.4, 16.7, 4.8, 60.2, 29.0),
    "non_contiguous": (21.7, 5.1, 7.1, 26.3, 7.4),
}
# For each set and number of gold pairs, the AER in the paper's Tables 1 to 3.
TABLES_2_3 = {
    "roen": {0: 19.1, 32: 8.8, 150: 7.3},
    "fi-grc": {0: 24.3, 32: 10.8, 400: 6.2},
    "fi-he": {0: 40.4, 32: 16.9, 1780: 7.2},
}


def _encode(model: Any, records: list[Record]) -> list[Pair]:
    encode = model.encoder.tokenizer.encode
    return [Pair(encode(record.source), encode(record.target)) for record in records]


@torch.no_grad()
def mark_every_word(model: Any, records: list[Record]) -> tuple[list[Any], list[Any]]:
    """Each pair's two directions by the paper's procedure, and the same joined with the screen."""
    alone, joined = [], []
    for pair in _encode(model, records):
        (both,) = model.mark([pair], [tuple(list(range(size)) for size in pair.shape)])
        alone.append(both)
        joined.append(combine(model.screen.logits([pair])[0], both, model.screen_weight))
    return alone, joined


def merged_links(
    model: Any, records: list[Record], directions: list[Any], merge: str
) -> list[WordAlignment]:
    own, model.merge = model.merge, merge
    links = []
    for (source, target, _), both in zip(_encode(model, records), directions, strict=True):
        cells = model.merged(*both, 0.5).links.nonzero().tolist()
        links.append(WordAlignment((source.positions[i], target.positions[j]) for i, j in cells))
    model.merge = own
    return links


def zero_shot(preset: str, device: str, every: int) -> None:
    sets = {name: records[::every] for name, records in (gold.classic() | gold.rwth()).items()}
    model, links, all_marked = load_preset(preset, device).eval(), {}, []
    for name in SETS:
        alone, joined = mark_every_word(model, sets[name])
        links[name] = {x: merged_links(model, sets[name], alone, x) for x in MERGES}
        together = merged_links(model, sets[name], joined, "average")
        all_marked.append(100 * micro_scores(together, sets[name]).aer)
    scores = {x: [micro_scores(links[name][x], sets[name]) for name in SETS] for x in MERGES}
    screen = load_preset(preset, device, doubt=0.5)
    print_row("Table 1, AER", *SETS, "Mean", "Without de-en", header=True)
    for label, errors in {
        "The paper": TABLE_1,
        "The paper's procedure": [100 * x.aer for x in scores["average"]],
        "The preset": [error_rate(model, sets[name]) for name in SETS],
        "The preset, with every word marked": all_marked,
        "Its screen alone": [error_rate(screen, sets[name]) for name in SETS],
    }.items():
        print_row(label, *errors, mean(errors), mean(errors[1:]))
    print_row("Table 5, F1", *SETS, header=True)
    for merge in MERGES:
        print_row(merge, *(100 * x.f1 for x in scores[merge]))
    print_table_6({name: links[name]["average"] for name in SETS}, sets, TABLE_6)


def print_table_6(
    links: dict[str, list[WordAlignment]], sets: gold.Suite, paper: Mapping[str, Sequence[float]]
) -> None:
    breakdowns = [Breakdown() for _ in SETS]
    for name, breakdown in zip(SETS, breakdowns, strict=True):
        for found, record in zip(links[name], sets[name], strict=True):
            breakdown.add(found, gold_of(record), record.source, record.target)
    print_row("Table 6, words right (the paper)", *SETS, header=True)
    for kind in KINDS:
        shares = (100 * (x.to_dict()[kind]["accuracy"] or 0) for x in breakdowns)
        print_row(kind, *(f"{x:.1f} ({y})" for x, y in zip(shares, paper[kind], strict=True)))


def fine_tune(preset: str, device: str, records: list[Record]) -> Any:
    """The model that `wordalign train` makes of these pairs."""
    with TemporaryDirectory() as folder:
        pairs, output = str(Path(folder, "gold.jsonl")), str(Path(folder, "tuned.safetensors"))
        write_records(pairs, records)
        options = ["-o", output, "-p", preset, "--device", device, "--holdout", "0"]
        app(["train", pairs, *options], standalone_mode=False)
        return load_preset(output, device)


def supervised(
    preset: str, device: str, every: int, names: list[str], part: str, counts: range
) -> None:
    """ro-en trains on its first 150 pairs and tests on all the rest. HELFI has files for each."""
    roen = gold.classic()["roen"]
    train = gold.helfi("train") | {"roen": roen[:150]}
    test = {name: x[::every] for name, x in gold.helfi(part).items()} | {"roen": roen[150:]}
    print_row("Set", "Gold pairs", "The preset", "The paper", header=True)
    for name in names:
        for count, reported in TABLES_2_3[name].items():
            if count not in counts:
                continue
            chosen = Random(0).sample(train[name], count)
            model = fine_tune(preset, device, chosen) if count else load_preset(preset, device)
            print_row(name, count, error_rate(model, test[name]), reported)


def main(
    tables: str,
    preset: str,
    device: str = "auto",
    every: int = 1,
    sets: str = ",".join(TABLES_2_3),
    part: str = "test",
    fewest_pairs: int = 0,
    most_pairs: int = 10_000,
) -> None:
    """TABLES is zero-shot (Tables 1, 5 and 6) or supervised (2 and 3). --every N takes a sample."""
    if tables == "zero-shot":
        zero_shot(preset, device, every)
    elif tables == "supervised":
        counts = range(fewest_pairs, most_pairs + 1)
        supervised(preset, device, every, sets.split(","), part, counts)
    else:
        raise ValueError(f"The tables are zero-shot or supervised, not {tables!r}.")


if __name__ == "__main__":
    run(main)
