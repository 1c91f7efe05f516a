"""Section 6.2 of Lan, Jiang and Xu (2021): a sentence-pair model with alignment features.

A cross-encoder is fine-tuned on the STS Benchmark. Its last layer reads the mean of its vectors,
with or without the semi-CRF's features beside it.
"""

import csv
import re
from pathlib import Path
from statistics import correlation, mean, stdev
from typing import NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.devices import find_device
from spacy_wordalign.nn.encoder.precision import supports
from spacy_wordalign.nn.runner import path_log_probabilities
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.training.command import run

from ..corpora.fetch import fetch
from .scores import print_row

_BATCH, _BATCHES_SORTED = 32, 20


class Split(NamedTuple):
    sentences: list[tuple[str, str]]
    features: Tensor
    similarities: Tensor


def alignment_features(aligner: Aligner, sentences: list[tuple[str, str]]) -> Tensor:
    """[pairs, 4]: log p(a|s,t) of the best alignment each way, in all and for each word."""
    words = [[re.findall(r"\w+|[^\w\s]", text) for text in pair] for pair in sentences]
    totals = torch.tensor(path_log_probabilities(aligner, [(a, b) for a, b in words]))
    lengths = torch.tensor([list(map(len, pair)) for pair in words]).clamp(min=1)
    return torch.cat([totals, totals / lengths], 1)


def read_split(path: Path, aligner: Aligner) -> Split:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    sentences = [(first, second) for first, second, _ in rows]
    similarities = torch.tensor([float(row[2]) for row in rows])
    return Split(sentences, alignment_features(aligner, sentences), similarities)


def _batches(split: Split) -> list[Tensor]:
    """Indices of pairs of like length, in random order."""
    lengths = torch.tensor([len(first) + len(second) for first, second in split.sentences])
    pools = torch.randperm(len(lengths)).split(_BATCH * _BATCHES_SORTED)
    batches = [x for pool in pools for x in pool[lengths[pool].argsort()].split(_BATCH)]
    return [batches[k] for k in torch.randperm(len(batches)).tolist()]


def fine_tune(
    encoder: str,
    train: Split,
    tests: list[Split],
    *,
    features: bool,
    epochs: int,
    device: torch.device,
) -> list[float]:
    """Pearson's r, in percent, on each of `tests`."""
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    head = nn.Linear(model.config.hidden_size + train.features.shape[1], 1)
    model.get_input_embeddings().requires_grad_(False)
    model, head = model.to(device).train(), head.to(device)
    centre, spread = train.features.mean(0), train.features.std(0) + 1e-6

    def predict(split: Split, indices: Tensor) -> Tensor:
        first, second = zip(*(split.sentences[k] for k in indices.tolist()), strict=True)
        inputs = tokenizer(list(first), list(second), padding=True, return_tensors="pt").to(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=supports("bfloat16", device)):
            states = model(**inputs).last_hidden_state.float()
        real = inputs["attention_mask"][..., None]
        vectors = (states * real).sum(1) / real.sum(1)
        extra = (split.features[indices] - centre) / spread * features
        return head(torch.cat([vectors, extra.to(device)], 1))[:, 0] + train.similarities.mean()

    order = [indices for _ in range(epochs) for indices in _batches(train)]
    groups = [{"params": model.parameters(), "lr": 1e-4}, {"params": head.parameters(), "lr": 3e-3}]
    adam = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        adam, lambda step: min((step + 1) / (0.1 * len(order)), 1 - step / len(order))
    )
    for indices in order:
        (
            predict(train, indices) - train.similarities[indices].to(device)
        ).square().mean().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        adam.step()
        schedule.step()
        adam.zero_grad()
    model.eval()
    results = []
    with torch.no_grad():
        for split in tests:
            parts = _batches(split)
            found = torch.cat([predict(split, indices) for indices in parts])
            wanted = split.similarities[torch.cat(parts)]
            results.append(100 * correlation(found.tolist(), wanted.tolist()))
    return results


def main(
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    preset: str = "semicrf",
    epochs: int = 1,
    seeds: int = 1,
    device: str = "auto",
) -> None:
    """Print Pearson's r on dev and test: the mean and standard deviation over the seeds."""
    precision = "bfloat16" if supports("bfloat16", find_device(device)) else "auto"
    aligner, folder = load_preset(preset, device, precision), fetch("stsb")
    train, *tests = (
        read_split(folder / f"stsb-en-{x}.csv", aligner) for x in ("train", "dev", "test")
    )
    print_row("Pearson's r", "Dev", "Test", header=True)
    for features in (False, True):
        runs = []
        for seed in range(seeds):
            torch.manual_seed(seed)
            where = aligner.encoder.device
            runs.append(
                fine_tune(encoder, train, tests, features=features, epochs=epochs, device=where)
            )
        cells = (
            f"{mean(x):.2f}" + (f" ± {stdev(x):.2f}" if seeds > 1 else "")
            for x in zip(*runs, strict=True)
        )
        print_row("With the features" if features else "Without", *cells)


if __name__ == "__main__":
    run(main)
