"""The updates of a preset's weights, by one process or by several that share them."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing import get_context

import torch
from numpy.typing import NDArray

from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.binaryalign.model import BinaryAlign
from spacy_wordalign.nn.optimizer import Stepper
from spacy_wordalign.nn.pairs import Pair

from .guidance import Guidance
from .recipes import Recipe

Batch = list[tuple[Pair, NDArray]]

# BinaryAlign's training aids fade out over this last share of a run, which ends as inference runs.
_FADING = 0.2


class Updater:
    """`steps` counts the updates of every process, and `done` is the share of the run so far."""

    def __init__(self, model: Aligner, recipe: Recipe) -> None:
        self.model, self.recipe = model, recipe
        self.stepper = Stepper(model, recipe.blueprint.encoder.relative_rate)
        self.guidance = Guidance(model, recipe.guided_heads) if recipe.guided_heads else None
        self._marked_share = getattr(model, "marked_share", 0.0)
        self.steps = torch.zeros((), dtype=torch.int64)
        self.done = torch.zeros((), dtype=torch.float64)

    def update(self, batch: Batch) -> float:
        """Take a step, and return the mean loss of its pairs."""
        recipe, left = self.recipe, 1 - float(self.done)
        strength = min(left / _FADING, 1)
        if self.guidance:
            self.guidance.strength = strength
        if isinstance(self.model, BinaryAlign):
            self.model.marked_share = strength * self._marked_share
        pairs = [pair._replace(gold=torch.from_numpy(grid)) for pair, grid in batch]
        loss = self.model.backpropagate(pairs) / len(pairs)
        self.steps += 1
        self.stepper.step(recipe.learning_rate * min(int(self.steps) / recipe.warmup_steps, left))
        return loss

    @contextmanager
    def assisted(self, count: int, batches: Callable[[int], Iterable[Batch]]) -> Iterator[None]:
        """Meanwhile, `count` more processes update the weights with no lock (Niu et al. 2011).

        A small batch gains little from a second thread, but this way each core adds its own steps.
        The assistants run at the lowest priority, on the `batches` of a seed of their own.
        """
        if count and self.model.encoder.device.type != "cpu":
            raise ValueError("Assistants share weights on a CPU only. Leave out --assistants.")
        weights = dict(self.model.trained_parameters()).values()
        for tensor in (self.steps, self.done, *weights) if count else ():
            tensor.share_memory_()
        seeds = torch.randint(2**31, (count,)).tolist()
        assistants = [
            get_context("fork").Process(target=self._assist, args=(batches, seed), daemon=True)
            for seed in seeds
        ]
        for assistant in assistants:
            assistant.start()
        try:
            yield
            if not all(assistant.is_alive() for assistant in assistants):
                raise RuntimeError("An assistant stopped with the error above.")
        finally:
            for assistant in assistants:
                assistant.kill()
                assistant.join()

    def _assist(self, batches: Callable[[int], Iterable[Batch]], seed: int) -> None:
        os.nice(19)
        torch.set_num_threads(1)
        torch.manual_seed(seed)
        parent = os.getppid()
        for batch in batches(seed):
            if os.getppid() != parent:
                return
            self.update(batch)
