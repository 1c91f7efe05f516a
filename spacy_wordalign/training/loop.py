"""spaCy's training loop, wrapped for fine-tuning.

spaCy makes the updates. The scoring is done here, so that it also happens before the first update
and after the last, and so that a stopped run can resume. As in `spacy train`, the updates are
numbered from 0 to `max_steps`, so that both give the same model.
"""

import gc
import math
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from thinc.api import fix_random_seed

from ..errors import InputError
from .checkpoints import Checkpoints, Progress

ExampleReader = Callable[[Language], Iterable[Example]]


class Loop:
    """`settings` is a config's resolved [training] section."""

    def __init__(
        self, nlp: Language, settings: dict[str, Any], train: ExampleReader, dev: ExampleReader
    ) -> None:
        self.nlp = nlp
        self.settings = settings
        self.train, self.dev = train, dev
        self.examples_seen = 0
        self._losses: Counter[str] = Counter()
        self._words = 0
        self._started = time.monotonic()

    def evaluate(self, epoch: int, step: int) -> dict[str, Any]:
        """The dev scores and the losses since the last call, in the form that loggers take."""
        scores = {k: x for k, x in self.nlp.evaluate(self.dev(self.nlp)).items() if x is not None}
        if "align_aer" not in scores:
            raise InputError("The dev set gave no alignment score, so no model can be chosen.")
        weights = self.settings["score_weights"]
        losses, self._losses = self._losses, Counter()
        return {
            "epoch": epoch,
            "step": step,
            "score": sum(x * weights[key] for key, x in scores.items() if weights.get(key)),
            "other_scores": scores,
            "losses": {name: float(losses[name]) for name in self.nlp.pipe_names},
            "checkpoints": [],
            "seconds": int(time.monotonic() - self._started),
            "words": self._words,
        }

    def run(self, progress: Progress, checkpoints: Checkpoints) -> None:
        """Train from `progress.step` to the end, keeping `progress` up to date."""
        with self.nlp.select_pipes(disable=self.settings["frozen_components"]):
            log, close_log = self.settings["logger"](self.nlp, sys.stdout, sys.stderr)
        keeps_last = not any(self.settings["score_weights"].values())

        def checkpoint(epoch: int, step: int) -> None:
            with self.nlp.use_params(self.settings["optimizer"].averages):
                info = self.evaluate(epoch, step)
                progress.step = step
                if keeps_last or info["score"] > progress.best["score"]:
                    progress.best = info
                checkpoints.save(progress)
            log(info)

        try:
            log(progress.best)
            unscored, patience, first = None, self.settings["patience"], progress.step + 1
            for epoch, step in self._updates(progress.step, checkpoints):
                if step == first:  # or each full collection walks through all the corpora
                    gc.freeze()
                unscored = epoch, max(step, 1)
                if not step or step % self.settings["eval_frequency"]:
                    log(None)
                    continue
                unscored = None
                checkpoint(epoch, step)
                if patience and step - progress.best["step"] >= patience:
                    break
            if unscored:
                checkpoint(*unscored)
        except FloatingPointError as error:
            print(
                f"Stopped early, with the best model so far: {str(error).rstrip('.')}. "
                "Try a lower learning rate.",
                file=sys.stderr,
            )
        finally:
            gc.unfreeze()
            close_log()

    def _updates(self, reached: int, checkpoints: Checkpoints) -> Iterator[tuple[int, int]]:
        """Update once a batch, after the step `reached`, and yield the epoch and the step."""
        settings, callback = self.settings, self.settings["before_update"]
        if settings["seed"] is not None:
            fix_random_seed(settings["seed"])
        last = settings["max_steps"]
        batches = islice(self._batches(), last + 1 if last else None)
        # The batches that were used are drawn again, so that the later ones come out the same.
        done = reached and reached + 1
        for _ in islice(batches, done):
            settings["optimizer"].step_schedules()
        if done:
            checkpoints.resume(reached)

        def before_update(nlp: Language, info: dict[str, Any]) -> None:
            callback(nlp, info | {"step": done + info["step"]})

        for batch, info, _ in train_while_improving(
            self.nlp,
            settings["optimizer"],
            batches,
            evaluate=lambda: (0.0, {}),
            eval_frequency=sys.maxsize,
            patience=0,
            max_steps=0,
            dropout=settings["dropout"],
            accumulate_gradient=settings["accumulate_gradient"],
            exclude=settings["frozen_components"],
            annotating_components=settings["annotating_components"],
            before_update=before_update if callback else None,
        ):
            if not all(map(math.isfinite, info["losses"].values())):
                raise FloatingPointError("the loss is not finite")
            self._losses.update(info["losses"])
            info["losses"].clear()
            self._words += sum(map(len, batch))
            yield info["epoch"], done + info["step"]

    def _batches(self) -> Iterator[tuple[int, list[Example]]]:
        batcher, epochs = self.settings["batcher"], self.settings["max_epochs"]
        for epoch, batch in create_train_batches(self.nlp, self.train, batcher, epochs):
            self.examples_seen += len(batch)
            yield epoch, batch
