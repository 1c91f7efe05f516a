"""AER and calibration error of a preset on the bilingual gold standards."""

import argparse
import json
from statistics import mean

import gold_sets
import spacy

from spacy_wordalign.metrics import AlignmentScores, Calibration

SUITES = {
    "classic": gold_sets.classic,
    "xl-wa-test": lambda: gold_sets.xl_wa("test"),
    "xl-wa-dev": lambda: gold_sets.xl_wa("dev"),
    "ntrex-dev": gold_sets.ntrex_dev,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--overrides", type=json.loads, default={}, help="model settings, in JSON")
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=["classic", "xl-wa-test"])
    args = parser.parse_args()
    config = {"preset": args.preset, "precision": args.precision, "overrides": args.overrides}
    aligner = spacy.blank("xx").add_pipe("word_aligner", config=config)
    for suite in args.suites:
        errors, calibration = {}, Calibration()
        for name, records in SUITES[suite]().items():
            scores = AlignmentScores()
            predicted = aligner.align_words(gold_sets.texts(records))
            for links, record in zip(predicted, records, strict=True):
                scores.add(links, record.alignment)
                calibration.add(links, record.alignment)
            errors[name] = 100 * scores.aer
        cells = ", ".join(f"{name} {aer:.2f}" for name, aer in errors.items())
        summary = f"mean AER {mean(errors.values()):.2f}, calibration error {calibration.ece:.3f}"
        print(f"{args.preset} on {suite}: {cells}; {summary}", flush=True)


if __name__ == "__main__":
    main()
