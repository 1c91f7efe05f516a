"""The `binaryalign` preset against the paper's procedure on the same encoder layers.

The baseline is a preset file trained from configs/binaryalign-baseline.cfg.
"""

import argparse
import time

import gold_sets
import spacy

from spacy_wordalign.metrics import AlignmentScores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="a preset file of the paper's procedure")
    parser.add_argument("--preset", default="binaryalign")
    parser.add_argument("--every", type=int, default=10, help="take every Nth pair of ro-en")
    args = parser.parse_args()
    records = gold_sets.classic()["roen"][:: args.every]
    systems = {
        "The paper's procedure": {"preset": args.baseline},
        "Preset, every word marked": {"preset": args.preset, "overrides": {"doubt": 0.0}},
        "Preset": {"preset": args.preset},
    }
    print(f"| {len(records)} pairs of ro-en | Pairs/s | Ratio | AER |\n" + "| --- " * 4 + "|")
    rates = []
    for name, config in systems.items():
        aligner = spacy.blank("xx").add_pipe("word_aligner", config=config)
        aligner.align_words([(["warm", "up"], ["warm", "up"])])
        start = time.perf_counter()
        predicted = aligner.align_words(gold_sets.texts(records))
        rates.append(len(records) / (time.perf_counter() - start))
        scores = AlignmentScores()
        for links, record in zip(predicted, records, strict=True):
            scores.add(links, record.alignment)
        cells = f"{rates[-1]:.2f} | {rates[-1] / rates[0]:.1f} | {100 * scores.aer:.1f}"
        print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
