"""A run's progress on disk. It holds only the weights that train, not a frozen encoder's."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from spacy.language import Language
from thinc.api import Model, Optimizer, PyTorchShim, xp2torch

from ..formats.sink import replacing
from ..layers.shim import AlignerShim

FORMAT_VERSION = 1
_MOMENTS = ("mom1", "mom2", "averages")  # of Thinc's optimizer


@dataclass
class Progress:
    """`run` identifies the config and data. `best` and `start` are what the logger was told."""

    run: str
    start: dict[str, Any]
    best: dict[str, Any]
    start_test: dict[str, float] = field(default_factory=dict)
    step: int = 0
    version: int = FORMAT_VERSION


class Checkpoints:
    """The best weights of an unfinished run, and the latest with their optimizer's state."""

    def __init__(self, folder: Path, nlp: Language, optimizer: Optimizer) -> None:
        self.folder = folder
        self.nlp, self.optimizer = nlp, optimizer
        self._progress_file = folder / "progress.json"

    def progress(self, run: str) -> Progress | None:
        """How far this same run came, if it was begun before."""
        if not self._progress_file.exists():
            return None
        data = json.loads(self._progress_file.read_text(encoding="utf-8"))
        return Progress(**data) if (data["version"], data["run"]) == (FORMAT_VERSION, run) else None

    def save(self, progress: Progress) -> None:
        """Record the present weights. A run that is killed meanwhile keeps its earlier ones."""
        self.folder.mkdir(parents=True, exist_ok=True)
        weights = {
            f"{key}/{name}": parameter.detach().cpu().clone()
            for key, shim in _shims(self.nlp)
            for name, parameter in shim._model.named_parameters()
            if parameter.requires_grad
        }
        for key, node, name in _thinc_weights(self.nlp):
            weights[key] = xp2torch(node.get_param(name)).cpu().clone()
        tensors = {key: x.cpu().contiguous() for key, x in (weights | self._state()).items()}
        save_file(tensors, self._file(progress.step))
        with replacing(self._progress_file) as draft:
            draft.write_text(json.dumps(asdict(progress)), encoding="utf-8")
        needed = {self._file(progress.step), self._file(progress.best["step"])}
        for file in self._files() - needed:
            file.unlink()

    def restore(self, step: int) -> None:
        weights = load_file(self._file(step))
        for key, shim in _shims(self.nlp):
            state = {
                name: weights[f"{key}/{name}"]
                for name, parameter in shim._model.named_parameters()
                if parameter.requires_grad
            }
            shim._model.load_state_dict(state, strict=False)
        for key, node, name in _thinc_weights(self.nlp):
            array: Any = weights[key].numpy().copy()
            node.set_param(name, node.ops.asarray_f(array))

    def resume(self, step: int) -> None:
        """Restore the weights, the optimizer's moments and torch's random generator."""
        self.restore(step)
        state = load_file(self._file(step))
        for key, shim in _shims(self.nlp):
            if isinstance(shim, AlignerShim):
                prefix = f"adam/{key}/"
                own = {x.removeprefix(prefix): state[x] for x in state if x.startswith(prefix)}
                shim.stepper.load_state(own)
        for key, node, name in _thinc_weights(self.nlp):
            self.optimizer.nr_update[node.id, name] = int(state.get(f"updates/{key}", 0))
            for kind in (kind for kind in _MOMENTS if f"{kind}/{key}" in state):
                moment: Any = state[f"{kind}/{key}"].numpy().copy()
                getattr(self.optimizer, kind)[node.id, name] = node.ops.asarray(moment)
        torch.set_rng_state(state.get("random", torch.get_rng_state()))

    def clear(self) -> None:
        """Delete the checkpoints, and their folder unless it holds other files."""
        for file in (self._progress_file, *self._files()):
            file.unlink(missing_ok=True)
        with suppress(OSError):
            self.folder.rmdir()

    def _state(self) -> dict[str, torch.Tensor]:
        state = {"random": torch.get_rng_state()}
        for key, shim in _shims(self.nlp):
            if isinstance(shim, AlignerShim):
                state |= {f"adam/{key}/{name}": x for name, x in shim.stepper.state().items()}
        for key, node, name in _thinc_weights(self.nlp):
            state[f"updates/{key}"] = torch.tensor(self.optimizer.nr_update.get((node.id, name), 0))
            for kind in _MOMENTS:
                moment = (getattr(self.optimizer, kind) or {}).get((node.id, name))
                if moment is not None:
                    state[f"{kind}/{key}"] = xp2torch(moment).clone()
        return state

    def _files(self) -> set[Path]:
        return {x for x in self.folder.glob("step-*.safetensors") if x.stem[5:].isdecimal()}

    def _file(self, step: int) -> Path:
        return self.folder / f"step-{step}.safetensors"


def _nodes(nlp: Language) -> Iterator[tuple[str, Model]]:
    for name, pipe in nlp.pipeline:
        if isinstance(model := getattr(pipe, "model", None), Model):
            yield from ((f"{name}.{k}", node) for k, node in enumerate(model.walk()))


def _thinc_weights(nlp: Language) -> Iterator[tuple[str, Model, str]]:
    for key, node in _nodes(nlp):
        yield from ((f"{key}.{x}", node, x) for x in node.param_names if node.has_param(x))


def _shims(nlp: Language) -> Iterator[tuple[str, PyTorchShim]]:
    for key, node in _nodes(nlp):
        for k, shim in enumerate(node.shims):
            if isinstance(shim, PyTorchShim):
                yield f"{key}.{k}", shim
