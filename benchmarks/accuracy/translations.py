"""AER and calibration error of a preset on the bilingual gold standards. This needs no spaCy."""

import argparse
import json
from statistics import mean

from scripts.corpora import gold
from scripts.experiments.scores import micro_scores
from spacy_wordalign.metrics import Calibration
from spacy_wordalign.nn.runner import align
from spacy_wordalign.presets.loading import load_preset

SUITES = {
    "classic": gold.classic,
    "rwth": gold.rwth,
    "xl-wa-test": lambda: gold.xl_wa("test"),
    "helfi-test": lambda: gold.helfi("test"),
    "xl-wa-dev": lambda: gold.xl_wa("dev"),
    "helfi-dev": lambda: gold.helfi("dev"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--overrides", type=json.loads, default={}, help="model settings, in JSON")
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES)[:4])
    parser.add_argument("--every", type=int, default=1, help="take every Nth pair")
    args = parser.parse_args()
    model = load_preset(args.preset, args.device, **args.overrides)
    if args.precision != "auto":
        model.set_precision(args.precision)
    for suite in args.suites:
        errors, calibration = {}, Calibration()
        for name, whole in SUITES[suite]().items():
            records = whole[:: args.every]
            predicted = align(model, gold.texts(records))
            errors[name] = 100 * micro_scores(predicted, records).aer
            for links, record in zip(predicted, records, strict=True):
                calibration.add(links, record.alignment)
        cells = ", ".join(f"{name} {aer:.2f}" for name, aer in errors.items())
        summary = f"mean AER {mean(errors.values()):.2f}, calibration error {calibration.ece:.3f}"
        print(f"{args.preset} on {suite}: {cells}; {summary}", flush=True)


if __name__ == "__main__":
    main()
