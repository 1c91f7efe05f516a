"""The presets on a GPU, beside the same card with a CPU's batch sizes. This needs no spaCy."""

import argparse
import time

import torch

from scripts.corpora import gold
from scripts.experiments.scores import print_row
from spacy_wordalign.nn.batching import CPU_PIECES
from spacy_wordalign.nn.runner import align
from spacy_wordalign.presets.loading import load_preset


def timed(model, texts):
    align(model, texts)
    start = time.perf_counter()
    links = align(model, texts)
    return len(texts) / (time.perf_counter() - start), links


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=["instant", "fast", "default", "binaryalign"])
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--limit", type=int, default=None)
    args = parser.parse_args()
    suites = gold.classic() | gold.xl_wa("test")
    texts = [pair for records in suites.values() for pair in gold.texts(records)][: args.limit]
    card = torch.cuda.get_device_name() if args.device == "cuda" else args.device
    print(f"{len(texts):,} pairs on {card}, torch {torch.__version__}")
    columns = "Pairs/s", "With a CPU's batches, in float32", "Ratio", "Equal links (%)"
    print_row("Preset", *columns, header=True)
    for preset in args.presets:
        model = load_preset(preset, args.device)
        rate, links = timed(model, texts)
        model.batch_pieces = CPU_PIECES
        model.set_precision("float32")
        base, expected = timed(model, texts[::4])
        both = [(a.pairs, b.pairs) for a, b in zip(links[::4], expected, strict=True)]
        equal = sum(len(a & b) for a, b in both) / sum(len(a | b) for a, b in both)
        print_row(preset, round(rate), round(base), rate / base, f"{100 * equal:.2f}")


if __name__ == "__main__":
    main()
