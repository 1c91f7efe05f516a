"""A preset on MultiMWA, beside Tables 2 and 3 of Lan, Jiang and Xu (2021).

For a semi-CRF it adds the ablations that need no retraining, on MTRef dev like the paper's Table
4, and the share of inference time that the dynamic program takes.
"""

import argparse
import time
from unittest.mock import patch

import spacy
import torch
from spacy.util import minibatch

from scripts.corpora import gold as gold_sets
from spacy_wordalign import WordAlignment
from spacy_wordalign.metrics import MacroScores
from spacy_wordalign.nn.merging import MERGES
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.nn.semicrf import model as semicrf

# P, R, F1 and EM of the paper's semi-CRF. Its Sure row is of a model trained on sure links alone.
PAPER = {
    ("mtref-test", True): (94.7, 90.2, 92.4, 23.3),
    ("mtref-test", False): (90.6, 90.3, 90.5, 14.1),
    ("arxiv-test", True): (96.2, 98.4, 97.3, 62.5),
    ("wiki-test", True): (97.2, 97.6, 97.4, 64.8),
}


def row(label, predicted, records, possible=True):
    scores = MacroScores(possible)
    for links, record in zip(predicted, records, strict=True):
        scores.add(links, record.alignment, record.source, record.target)
    found = scores.to_dict()
    values = [found[key] for key in ("precision", "recall", "f1", "exact_match")]
    values += [found[kind]["f1"] for kind in ("identical", "non_identical")]
    print(f"| {label} | " + " | ".join(f"{100 * x:.1f}" for x in values) + " |", flush=True)


def timed(function, seconds):
    def run(*args):
        start = time.perf_counter()
        result = function(*args)
        seconds.append(time.perf_counter() - start)
        return result

    return run


def test_rows(aligner, names):
    shares = []
    for name in names:
        records, whole, program = gold_sets.multimwa(name), [], []
        passes = {key: timed(getattr(semicrf, key), program) for key in ("marginals", "viterbi")}
        with patch.multiple(semicrf, **passes):
            predicted = timed(aligner.align_words, whole)(gold_sets.texts(records))
        for (set_name, possible), figures in PAPER.items():
            if set_name == name:
                label = f"{name}, {'Sure+Poss' if possible else 'Sure'}"
                row(f"{label}: ours", predicted, records, possible)
                print(f"| {label}: paper | " + " | ".join(map(str, figures)) + " | | |")
        if program:
            shares.append(f"{name} {sum(program) / sum(whole):.1%}")
    return shares


def ablation_rows(model):
    records = gold_sets.multimwa("mtref-dev")
    encode = model.encoder.tokenizer.encode
    pairs = [Pair(encode(source), encode(target)) for source, target in gold_sets.texts(records)]
    with torch.no_grad():
        directions = [x for batch in minibatch(pairs, 100) for x in model.directions(batch)]
    settings = [(merge, None) for merge in MERGES if merge != "intersect"]
    settings += [(merge, x) for merge in ("intersection", "bidi-avg") for x in (0.5, 0.7, 0.9)]
    for model.merge, model.extend in settings:
        predicted = []
        for pair, both in zip(pairs, directions, strict=True):
            links = model.combine(both, model.default_threshold).links.nonzero().tolist()
            rows, columns = pair.source.positions, pair.target.positions
            predicted.append(WordAlignment((rows[i], columns[j]) for i, j in links))
        row(f"mtref-dev, merge {model.merge}, extend {model.extend}", predicted, records)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="semicrf")
    parser.add_argument("--sets", nargs="*", default=["mtref-test", "arxiv-test", "wiki-test"])
    parser.add_argument("--ablations", action="store_true")
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    config = {"preset": args.preset, "device": args.device}
    aligner = spacy.blank("en").add_pipe("word_aligner", config=config).load()
    if args.ablations and not isinstance(aligner.module, semicrf.SemiCRF):
        parser.error("--ablations needs a semi-CRF")
    print("| Set | P | R | F1 | EM | F1, identical | F1, non-identical |\n" + "| --- " * 7 + "|")
    shares = test_rows(aligner, args.sets)
    if args.ablations:
        ablation_rows(aligner.module)
    if shares:
        print(f"\nThe dynamic program's share of inference time: {', '.join(shares)}")


if __name__ == "__main__":
    main()
