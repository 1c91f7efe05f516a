"""Coverage and `check` on HalOmi: machine translations that people graded (Dale et al. 2023).

HalOmi's measure is the share of pairs of items in different classes that a score puts in the right
order, with ties as a half. For omissions it takes only the items with no hallucination. `--dev`
takes the two German directions, on which thresholds are chosen.
"""

import csv
from itertools import combinations
from statistics import mean

from benchmarks.tasks.cached_aligner import parser
from benchmarks.tasks.check.checking import Checking, print_table, raw, share
from scripts.corpora.fetch import fetch


def items(dev):
    with (fetch("halomi") / "halomi_core.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        row["direction"] = row["src_lang"][:3], row["tgt_lang"][:3]
        row["grades"] = int(row["class_omit"][0]), int(row["class_hall"][0])
    return [row for row in rows if not dev or "deu" in row["direction"]]


def ordered_rightly(graded):
    """`graded` has each item's grade and coverage. A worse grade should have less coverage."""
    pairs = [(a, b) for a, b in combinations(sorted(graded), 2) if a[0] != b[0]]
    return mean((a[1] > b[1]) + (a[1] == b[1]) / 2 for a, b in pairs)


def main():
    options = parser(__doc__, "is not used")
    options.add_argument("--dev", action="store_true")
    args = options.parse_args()
    rows = items(args.dev)
    pairs = Checking(args).checked(raw(x["src_text"], x["mt_text"], *x["direction"]) for x in rows)
    results = {}
    for direction in sorted({row["direction"] for row in rows}):
        own = [
            (*row["grades"], pair.record.alignment)
            for row, pair in zip(rows, pairs, strict=True)
            if row["direction"] == direction
        ]
        results[" to ".join(direction)] = (
            ordered_rightly((omit, x.source_coverage) for omit, hall, x in own if hall == 1),
            ordered_rightly((hall, x.target_coverage) for _, hall, x in own),
        )
    results["Mean"] = tuple(map(mean, zip(*results.values(), strict=True)))
    print_table(
        ["Direction", "Omissions", "Hallucinations"],
        ([name, *(f"{x:.3f}" for x in scores)] for name, scores in results.items()),
    )
    classes = {
        "Full hallucinations": lambda omit, hall: hall == 4,
        "Partial omissions": lambda omit, hall: omit == 3,
        "Partial omissions with no hallucination": lambda omit, hall: (omit, hall) == (3, 1),
        "Small omissions": lambda omit, hall: omit == 2,
        "Clean pairs": lambda omit, hall: (omit, hall) == (1, 1),
    }
    groups = {"German": {"deu"}, "Chinese": {"zho"}, "Both": {"deu", "zho"}, "Yoruba": {"yor"}}

    def flagged(is_in, langs):
        return share(
            pair.faults
            for row, pair in zip(rows, pairs, strict=True)
            if is_in(*row["grades"]) and langs & set(row["direction"])
        )

    print_table(
        ["Flagged", *groups],
        ([name, *(flagged(is_in, x) for x in groups.values())] for name, is_in in classes.items()),
    )


if __name__ == "__main__":
    main()
