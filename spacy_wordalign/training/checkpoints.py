"""A run's progress on disk. It holds only the weights that train, not a frozen encoder's."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from spacy.language import Language
from thinc.api import Model, PyTorchShim, xp2torch

from ..formats.sink import replacing

FORMAT_VERSION = 1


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
    """The latest and the best weights of an unfinished run."""

    def __init__(self, folder: Path, nlp: Language) -> None:
        self.folder = folder
        self.nlp = nlp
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
            for key, module in _torch_modules(self.nlp)
            for name, parameter in module.named_parameters()
            if parameter.requires_grad
        }
        for key, node, name in _thinc_weights(self.nlp):
            weights[key] = xp2torch(node.get_param(name)).cpu().clone()
        save_file({key: x.contiguous() for key, x in weights.items()}, self._file(progress.step))
        with replacing(self._progress_file) as draft:
            draft.write_text(json.dumps(asdict(progress)), encoding="utf-8")
        needed = {self._file(progress.step), self._file(progress.best["step"])}
        for file in set(self.folder.glob("step-*.safetensors")) - needed:
            file.unlink()

    def restore(self, step: int) -> None:
        weights = load_file(self._file(step))
        for key, module in _torch_modules(self.nlp):
            state = {
                name: weights[f"{key}/{name}"]
                for name, parameter in module.named_parameters()
                if parameter.requires_grad
            }
            module.load_state_dict(state, strict=False)
        for key, node, name in _thinc_weights(self.nlp):
            array: Any = weights[key].numpy().copy()
            node.set_param(name, node.ops.asarray_f(array))

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _file(self, step: int) -> Path:
        return self.folder / f"step-{step}.safetensors"


def _nodes(nlp: Language) -> Iterator[tuple[str, Model]]:
    for name, pipe in nlp.pipeline:
        if isinstance(model := getattr(pipe, "model", None), Model):
            yield from ((f"{name}.{k}", node) for k, node in enumerate(model.walk()))


def _thinc_weights(nlp: Language) -> Iterator[tuple[str, Model, str]]:
    for key, node in _nodes(nlp):
        yield from ((f"{key}.{x}", node, x) for x in node.param_names if node.has_param(x))


def _torch_modules(nlp: Language) -> Iterator[tuple[str, torch.nn.Module]]:
    for key, node in _nodes(nlp):
        for k, shim in enumerate(node.shims):
            if isinstance(shim, PyTorchShim):
                yield f"{key}.{k}", shim._model
