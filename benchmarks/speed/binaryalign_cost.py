"""A screened BinaryAlign beside the paper's procedure, with the same weights."""

import argparse
import time

from scripts.corpora import gold
from scripts.experiments.scores import error_rate, print_row
from spacy_wordalign.presets.loading import load_preset

SYSTEMS = {
    "The paper's procedure": {"screen_weight": 0},
    "Screened, with every word marked": {"doubt": 0.0},
    "Screened": {},
    "The screen alone": {"doubt": 0.5},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "preset",
        nargs="?",
        default="binaryalign",
        help="a preset of the architecture BinaryAlign.v2",
    )
    parser.add_argument("--every", type=int, default=10, help="take every Nth pair of ro-en")
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    records = gold.classic()["roen"][:: args.every]
    print_row(f"{len(records)} pairs of ro-en", "Pairs/s", "Ratio", "AER", header=True)
    rates = []
    for name, overrides in SYSTEMS.items():
        model = load_preset(args.preset, args.device, **overrides)
        error_rate(model, records[:1])  # merges and rounds the weights
        start = time.perf_counter()
        error = error_rate(model, records)
        rates.append(len(records) / (time.perf_counter() - start))
        print_row(name, f"{rates[-1]:.2f}", rates[-1] / rates[0], error)


if __name__ == "__main__":
    main()
