"""Section 6.1 of Lan, Jiang and Xu (2021), at a small scale: do aligned edit programs help?"""

import json
from collections import Counter
from copy import deepcopy
from hashlib import sha256
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy
import spacy
import torch

from spacy_wordalign.formats.sink import replacing
from spacy_wordalign.links import TokenTexts, WordAlignment
from spacy_wordalign.presets import preset_path
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.tasks.edits.editnts import program_for
from spacy_wordalign.training.command import run

from ..corpora.fetch import fetch
from .programmer import Programmer
from .sari import Words, sari
from .scores import print_row
from .stored_links import stored_links

# SARI, add, keep and delete in the paper's Table 5.
PAPER = {
    "Newsela-auto, edit distance": (36.6, 1.1, 32.9, 75.7),
    "Newsela-auto, aligner": (37.5, 1.3, 33.4, 77.9),
    "Wikipedia-auto, edit distance": (36.8, 2.1, 68.4, 39.8),
    "Wikipedia-auto, aligner": (37.4, 1.9, 69.5, 40.9),
}
# KEEP is by far the commonest label, so with no penalty a greedy program mostly copies.
KEEP_PENALTIES = (0.0, 0.5, 1.0, 1.5, 2.0)
_BATCH = 64


class Sentence(NamedTuple):
    source: tuple[str, ...]
    references: list[tuple[str, ...]]


def read_asset(part: str) -> list[Sentence]:
    folder, tokenizer = fetch("asset"), spacy.blank("en").tokenizer
    columns = []
    for name in ("orig", *(f"simp.{k}" for k in range(10))):
        lines = (folder / f"asset.{part}.{name}").read_text(encoding="utf-8").splitlines()
        columns.append(
            [tuple(x.lower_ for x in tokenizer(line) if not x.is_space) for line in lines]
        )
    return [Sentence(source, others) for source, *others in zip(*columns, strict=True)]


def shared_words(sentences: list[Sentence]) -> list[str]:
    """The words of two sentences or more. The rest teach the model to copy unknown words."""
    counts = Counter(word for x in sentences for word in set(x.source).union(*x.references))
    return sorted(word for word, count in counts.items() if count > 1)


def score(outputs: list[Any], sentences: list[Sentence]) -> list[float]:
    """SARI, its three parts, and the outputs' mean length."""
    sources, references = zip(*sentences, strict=True)
    return [*sari(sources, outputs, references), float(mean(map(len, outputs)))]


def fit(
    words: list[str],
    examples: list[tuple[Words, Words]],
    dev: list[Sentence],
    seed: int,
    epochs: int,
    folder: Path,
) -> tuple[Programmer, float]:
    """The model and the penalty with the best dev SARI. Each epoch is saved, and none is redone."""
    name = json.dumps([words, examples, dev, seed, epochs, KEEP_PENALTIES])
    file = folder / f"{sha256(name.encode()).hexdigest()}.pt"
    torch.manual_seed(seed)
    model = Programmer(words)
    optimizer = torch.optim.Adam(model.parameters(), 0.002, fused=True)
    state: dict[str, Any] = {"epoch": 0, "sari": -1.0}
    if file.exists():
        state = torch.load(file)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
    for epoch in range(state["epoch"] + 1, epochs + 1):
        model.train()
        lengths = torch.tensor([len(program) for _, program in examples])
        batches = (lengths + 4 * torch.rand(len(lengths))).argsort().split(_BATCH)
        for index in torch.randperm(len(batches)).tolist():
            optimizer.zero_grad()
            model.loss(
                *zip(*(examples[k] for k in batches[index].tolist()), strict=True)
            ).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
        model.eval()
        for penalty in KEEP_PENALTIES:
            found = score(model.simplify([x.source for x in dev], penalty), dev)[0]
            if found > state["sari"]:
                state.update(sari=found, penalty=penalty, best=deepcopy(model.state_dict()))
        state.update(epoch=epoch, model=model.state_dict(), optimizer=optimizer.state_dict())
        with replacing(file) as draft:
            torch.save(state | {"random": torch.get_rng_state()}, draft)
        print(f"Seed {seed}, epoch {epoch}: the best dev SARI is {state['sari']:.1f}.", flush=True)
    model.load_state_dict(state["best"])
    return model.eval(), state["penalty"]


def main(
    output: Path, preset: str = "semicrf", seeds: int = 3, epochs: int = 8, device: str = "auto"
) -> None:
    """Train on ASSET's validation set, less every tenth sentence, and print SARI on its test set.

    --device is the aligner's. The simplifier trains on the CPU.
    """
    if min(seeds, epochs) < 1:
        raise ValueError(f"--seeds and --epochs must be 1 or more, not {seeds} and {epochs}.")
    valid, test = read_asset("valid"), read_asset("test")
    train, dev = [x for k, x in enumerate(valid) if k % 10], valid[::10]
    words, sources = shared_words(train), [x.source for x in test]
    pairs: list[TokenTexts] = [(x.source, target) for x in train for target in x.references]
    aligned = stored_links(
        load_preset(preset, device), preset_path(preset), pairs, output / "links"
    )
    kinds = {"Edit distance": [WordAlignment()] * len(pairs), "Aligner": aligned}
    rows = {"The source, unchanged": score(sources, test)}
    for kind, links in kinds.items():
        examples: list[tuple[Words, Words]] = [
            (a, program_for(a, b, x)) for (a, b), x in zip(pairs, links, strict=True)
        ]
        print(f"{kind}: {sum('REPLACE-S' in x for _, x in examples)} programs replace a phrase.")
        runs = []
        for seed in range(seeds):
            model, penalty = fit(words, examples, dev, seed, epochs, output)
            runs.append(score(model.simplify(sources, penalty), test))
            rows[f"{kind}, seed {seed}, KEEP penalty {penalty}"] = runs[-1]
        rows[f"{kind}, mean"] = numpy.mean(runs, 0).tolist()
    print_row("ASSET test", "SARI", "Add", "Keep", "Delete", "Words", header=True)
    for label, row in rows.items():
        print_row(label, *row)
    for label, figures in PAPER.items():
        print_row(f"The paper on {label}", *figures, "")


if __name__ == "__main__":
    run(main)
