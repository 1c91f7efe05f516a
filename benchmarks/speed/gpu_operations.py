"""Count, on the CPU, the tensor operations and host synchronisations of a GPU's batches."""

import argparse
from collections import Counter

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from scripts.corpora import gold
from scripts.experiments.scores import print_row
from spacy_wordalign.nn.batching import CPU_PIECES, GPU_PIECES
from spacy_wordalign.nn.runner import align
from spacy_wordalign.presets.loading import load_preset

# What would make the host wait for a GPU: reading values, or an operation whose shape needs them.
READS = {"cpu", "tolist", "item", "__bool__", "__int__", "__float__"}
DATA_DEPENDENT = ("nonzero", "masked_select", "unique")


class Operations(TorchDispatchMode):
    def __init__(self, counts):
        super().__init__()
        self.counts = counts

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        self.counts["operations"] += 1
        self.counts["waits"] += any(name in str(func) for name in DATA_DEPENDENT)
        return func(*args, **(kwargs or {}))


class Reads(TorchFunctionMode):
    def __init__(self, counts):
        super().__init__()
        self.counts = counts

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.counts["waits"] += getattr(func, "__name__", "") in READS
        return func(*args, **(kwargs or {}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    args = parser.parse_args()
    torch.set_num_threads(1)  # The counters see no batch that runs in another thread.
    texts = gold.texts(gold.classic()["roen"])
    model = load_preset(args.preset, "cpu")
    model.set_precision("bfloat16")  # as many casts as a GPU's half precision, or more
    align(model, texts[:1])
    print_row("Batch size", "Operations a pair", "Synchronisations a pair", header=True)
    for pieces in (CPU_PIECES, GPU_PIECES):
        model.batch_pieces, counts = pieces, Counter()
        with Operations(counts), Reads(counts):
            align(model, texts)
        print_row(
            f"{pieces:,}", *(f"{counts[x] / len(texts):.3f}" for x in ("operations", "waits"))
        )


if __name__ == "__main__":
    main()
