"""Train a preset's config on an endless stream of augmented pairs. This needs no spaCy."""

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy
import torch
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from spacy_wordalign.formats.sink import replacing
from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.devices import find_device
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.training.command import run

from . import dev
from .augment import augment
from .examples import Example, load, save
from .recipes import Recipe, build
from .updates import Batch, Updater

_BATCHES_SORTED = 12
_MAX_WORDS, _MAX_PIECES = 96, 300
_CHECKPOINTS = 20


class Stream(IterableDataset):
    """Batches of like length, drawn from the sets of a mixture."""

    def __init__(self, recipe: Recipe, corpus: Path, model: Aligner, seed: int) -> None:
        sets = load(corpus / "labelled.pickle")
        self.sets: list[list[Example]] = [
            sets.get(name) or load(corpus / f"{name}.pickle") for name in recipe.mixture
        ]
        self.shares, self.size = list(recipe.mixture.values()), recipe.batch_size
        self.tokenizer, self.seed = model.encoder.tokenizer, seed
        self.by_languages = defaultdict(list)
        for pair in (pair for pairs in self.sets for pair in pairs):
            self.by_languages[pair.languages].append(pair)

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        return self.batches(f"{self.seed} {worker and worker.id}")

    def batches(self, seed: int | str) -> Iterator[Batch]:
        random = Random(seed)
        while True:
            drawn = [self._draw(random) for _ in range(_BATCHES_SORTED * self.size)]
            drawn.sort(key=lambda x: max(x[0].shape) * random.uniform(1, 1.2))
            for k in random.sample(range(_BATCHES_SORTED), _BATCHES_SORTED):
                yield drawn[k * self.size : (k + 1) * self.size]

    def _draw(self, random: Random) -> tuple[Pair, NDArray]:
        while True:
            example = random.choice(random.choices(self.sets, self.shares)[0])
            other = random.choice(self.by_languages[example.languages])
            pair, grid = augment(example, other, random).encode(self.tokenizer)
            if grid.size and max(pair.shape) <= _MAX_WORDS and pair.piece_count <= _MAX_PIECES:
                return pair, grid.astype(numpy.float32)


def _keep_if_best(model: Aligner, sets: dev.Sets, best: float, output: Path) -> float:
    """Print the dev errors, write the weights if they beat `best`, and return the lowest error."""
    predictions = dev.predict(model, sets)
    errors = dev.error_rates(predictions)
    print(", ".join(f"{suite} {aer:.2f}" for suite, aer in errors.items()), flush=True)
    if errors["mean"] < best:
        save(output / "dev.pickle", predictions)
        weights = {name: x.half().cpu().contiguous() for name, x in model.preset_state().items()}
        with replacing(output / "weights.safetensors") as draft:
            save_file(weights, draft)
    return min(errors["mean"], best)


def main(
    config: Path,
    corpus: Path,
    output: Path,
    device: str = "auto",
    workers: int = 0,
    minutes: float = 0.0,
    start_from: Path | None = None,
    assistants: int = 0,
) -> None:
    """Write the best weights to OUTPUT/weights.safetensors, and their dev predictions beside them.

    A stopped run resumes from OUTPUT/checkpoint.pt. --minutes fits the schedule into that time,
    in place of the config's steps. --workers is the number of processes that augment pairs, and
    --assistants the number that train beside this one on a CPU.
    """
    torch.manual_seed(0)
    output.mkdir(parents=True, exist_ok=True)
    torch.set_float32_matmul_precision("high")
    recipe, checkpoint = Recipe.read(config), output / "checkpoint.pt"
    model = build(recipe.blueprint, start_from, str(find_device(device)))
    if model.encoder.sizes.wide:
        model.batch_pieces = 4 * model.encoder.sizes.pieces  # so that a step is one call
    updater, step, done, best = Updater(model, recipe), 0, 0.0, float("inf")
    adam = updater.stepper.adam
    if checkpoint.exists():
        weights, state, step, done, best = torch.load(checkpoint, model.encoder.device)
        model.load_state_dict(weights, strict=False)
        adam.load_state_dict(state)
        torch.manual_seed(step)
    updater.steps.fill_(step)
    sets = dev.dev_sets(corpus, recipe.dev_every)
    stream = Stream(recipe, corpus, model, seed=step)
    batches = iter(DataLoader(stream, batch_size=None, num_workers=workers, collate_fn=list))
    parts = max(recipe.steps // recipe.evaluate_every, 1)
    while done < 1:
        losses, started, evaluates, saves = [], time.monotonic() - 60 * minutes * done, False, False
        model.train()
        with updater.assisted(assistants, stream.batches):
            while not evaluates and not saves:
                updater.done.fill_(done)
                losses.append(updater.update(next(batches)))
                step, before, elapsed = int(updater.steps), done, time.monotonic() - started
                done = min(elapsed / 60 / minutes if minutes else step / recipe.steps, 1)
                evaluates, saves = (int(done * x) > int(before * x) for x in (parts, _CHECKPOINTS))
        print(f"{output.name}, step {step}: loss {numpy.mean(losses):.2f}", flush=True)
        if evaluates:
            best = _keep_if_best(model, sets, best, output)
        with replacing(checkpoint) as draft:
            torch.save((model.preset_state(), adam.state_dict(), step, done, best), draft)
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    run(main)
