"""spaCy's training loop, changed where fine-tuning needs it.

It scores the weights before the first update and after the last, saves only what trains, and
goes on from its last checkpoint. It reads the same [training] section as `spacy train`.
"""

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, repeat
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import create_evaluation_callback, create_train_batches, subdivide_batch

from ..errors import InputError
from .checkpoints import Checkpoints, Progress

ExampleReader = Callable[[Language], Iterable[Example]]


class Loop:
    def __init__(
        self, nlp: Language, settings: dict[str, Any], train: ExampleReader, dev: ExampleReader
    ) -> None:
        self.nlp = nlp
        self.settings = settings
        self.train = train
        self._score = create_evaluation_callback(nlp, dev, settings["score_weights"])
        self._losses = dict.fromkeys(nlp.pipe_names, 0.0)
        self._words = 0
        self._started = time.monotonic()

    def evaluate(self, epoch: int, step: int) -> dict[str, Any]:
        """The dev scores and the losses since the last call, in the form that loggers take."""
        score, scores = self._score()
        if "align_aer" not in scores:
            raise InputError("The dev set gave no alignment score, so no model can be chosen.")
        losses, self._losses = self._losses, dict.fromkeys(self._losses, 0.0)
        return {
            "epoch": epoch,
            "step": step,
            "score": score,
            "other_scores": scores,
            "losses": {name: float(loss) for name, loss in losses.items()},
            "checkpoints": [],
            "seconds": int(time.monotonic() - self._started),
            "words": self._words,
        }

    def run(self, progress: Progress, checkpoints: Checkpoints) -> None:
        """Train from `progress.step` to the end, keeping `progress` up to date."""
        with self.nlp.select_pipes(disable=self.settings["frozen_components"]):
            log, close_log = self.settings["logger"](self.nlp, sys.stdout, sys.stderr)

        def checkpoint(epoch: int, step: int) -> None:
            with self.nlp.use_params(self.settings["optimizer"].averages):
                info = self.evaluate(epoch, step)
                progress.step = step
                if info["score"] > progress.best["score"]:
                    progress.best = info
                checkpoints.save(progress)
            log(info)

        try:
            log(progress.best)
            epoch, step, patience = 0, progress.step, self.settings["patience"]
            for epoch, step in self._updates(done=progress.step):
                if step % self.settings["eval_frequency"]:
                    log(None)
                    continue
                checkpoint(epoch, step)
                if patience and step - progress.best["step"] >= patience:
                    break
            if step > progress.step:
                checkpoint(epoch, step)
        except FloatingPointError as error:
            print(f"Stopped early: {error}. Try a lower learn rate.", file=sys.stderr)
        finally:
            close_log()

    def _updates(self, done: int) -> Iterator[tuple[int, int]]:
        """Update once a batch, after the first `done`, and yield the epoch and the step."""
        settings = self.settings
        batches = create_train_batches(
            self.nlp, self.train, settings["batcher"], settings["max_epochs"]
        )
        dropout = settings["dropout"]
        dropouts = repeat(dropout) if isinstance(dropout, int | float) else dropout
        for step, (epoch, batch) in enumerate(islice(batches, settings["max_steps"] or None)):
            drop = next(dropouts)
            if step >= done:
                if settings["before_update"]:
                    settings["before_update"](self.nlp, {"step": step, "epoch": epoch})
                self._update(batch, drop)
                yield epoch, step + 1
            settings["optimizer"].step_schedules()

    def _update(self, batch: list[Example], drop: float) -> None:
        frozen = self.settings["frozen_components"]
        for part in subdivide_batch(batch, self.settings["accumulate_gradient"]):
            self.nlp.update(
                part,
                drop=drop,
                losses=self._losses,
                sgd=False,  # type: ignore[arg-type]
                exclude=frozen,
                annotates=self.settings["annotating_components"],
            )
        if not all(map(math.isfinite, self._losses.values())):
            raise FloatingPointError("the loss is not finite")
        for name, pipe in self.nlp.pipeline:
            if name not in frozen and getattr(pipe, "is_trainable", False):
                pipe.finish_update(self.settings["optimizer"])  # type: ignore[attr-defined]
        self._words += sum(map(len, batch))
