"""The presets on a GPU, beside the same card with a CPU's batch sizes. This needs no spaCy.

With --links, nothing is timed: a sample's links are compared with the CPU's, in float32.
"""

import argparse
import time

import torch

from scripts.corpora import gold
from scripts.experiments.scores import print_row
from spacy_wordalign.nn.batching import CPU_PIECES
from spacy_wordalign.nn.runner import align
from spacy_wordalign.presets import NAMES
from spacy_wordalign.presets.loading import load_preset


def pairs_a_second(model, texts):
    """For pairs that the model has not met, after the others have warmed it up."""
    align(model, texts[::2])
    start = time.perf_counter()
    return len(align(model, texts[1::2])) / (time.perf_counter() - start)


def speeds(preset, device, texts):
    model = load_preset(preset, device)
    rate = pairs_a_second(model, texts)
    model = load_preset(preset, device)
    model.batch_pieces = CPU_PIECES
    base = pairs_a_second(model, texts[::3])
    return round(rate), round(base), rate / base


def equal_links(preset, device, texts):
    expected = align(load_preset(preset, "cpu", "float32"), texts)
    for precision in ("float32", "auto"):
        links = align(load_preset(preset, device, precision), texts)
        both = [(a.pairs, b.pairs) for a, b in zip(links, expected, strict=True)]
        yield f"{100 * sum(len(a & b) for a, b in both) / sum(len(a | b) for a, b in both):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", default=NAMES)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--limit", type=int, default=None)
    parser.add_argument("--links", action="store_true")
    args = parser.parse_args()
    suites = gold.classic() | gold.xl_wa("test")
    texts = [pair for records in suites.values() for pair in gold.texts(records)][: args.limit]
    if args.links:
        texts, measure = texts[::20], equal_links
        columns = "Equal links in float32 (%)", "In the default precision (%)"
    else:
        measure, columns = speeds, ("Pairs/s", "With a CPU's batches", "Ratio")
    card = torch.cuda.get_device_name() if args.device == "cuda" else args.device
    print(f"{len(texts):,} pairs on {card}, torch {torch.__version__}")
    print_row("Preset", *columns, header=True)
    for preset in args.presets:
        print_row(preset, *measure(preset, args.device, texts))


if __name__ == "__main__":
    main()
