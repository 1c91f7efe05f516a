"""The Thinc shim that holds a torch aligner, and builds it on first use."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import srsly
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Optimizer, get_torch_default_device

from ..nn.blueprint import Blueprint
from ..nn.devices import check_device_name, check_not_forked, find_device, has_device
from ..presets import NAMES, load_weights, preset_path, read_blueprint
from ..presets.loading import build, place
from .optimizer import TorchStepper
from .storage import StoredWeights, load_model, save_model

if TYPE_CHECKING:
    from ..nn.aligner import Aligner

# One for all shims, since building a model borrows torch's global random generator.
_BUILDING = threading.Lock()


class AlignerShim(HFShim):
    """Built from a blueprint or a preset file, unless stored weights arrive first."""

    _batch_pieces: int | None = None

    def __init__(self, origin: Blueprint | Path) -> None:
        super().__init__(HFObjects(None, None, None), grad_scaler_config={})
        self._origin = origin
        self._built: Blueprint | None = None
        self._device, self._precision = "cpu", "auto"
        self._overrides: dict[str, Any] = {}
        self._stepper: TorchStepper | None = None
        self._is_preset = False
        self._process = os.getpid()
        # Drawn now, so that every process builds the same untrained weights.
        self._seed = int(torch.randint(2**31, ())) if isinstance(origin, Blueprint) else 0

    def configure(
        self,
        *,
        device: str | None,
        precision: str,
        overrides: dict[str, Any],
        batch_pieces: int | None = None,
    ) -> None:
        """With no `device`, use Thinc's, which `spacy.require_gpu` and `--gpu-id` choose."""
        self._device = check_device_name(device or str(get_torch_default_device()))
        self._precision, self._overrides = precision, dict(overrides)
        self._batch_pieces = batch_pieces
        if self._model is not None:
            self.adopt(self._model, self.blueprint)

    @property
    def blueprint(self) -> Blueprint:
        if self._built is not None:
            return self._built
        origin = self._origin
        stated = origin if isinstance(origin, Blueprint) else read_blueprint(origin)
        return stated.overridden(self._overrides)

    @property
    def device(self) -> torch.device:
        return find_device(self._device)

    @property
    def resolved_precision(self) -> str:
        """The number type that the model runs in, which is never `auto`."""
        return self.module.encoder.precision

    @property
    def module(self) -> "Aligner":
        if self._process != os.getpid():
            check_not_forked(self._device, loaded=self._model is not None)
            # A forked child hangs if it wakes the thread pool that its parent used.
            torch.set_num_threads(1)
            self._process = os.getpid()
        if self._model is None:
            with _BUILDING:
                if self._model is None:
                    self._build()
        return self._model

    def start_from(self, preset: Path) -> None:
        """Take over the weights that a preset has, and keep the others."""
        load_weights(self.module, preset, partly=True)
        self._is_preset = False

    @property
    def stepper(self) -> TorchStepper:
        module = self.module
        self._stepper = self._stepper or TorchStepper(module, self.blueprint.encoder.relative_rate)
        return self._stepper

    def finish_update(self, optimizer: Optimizer) -> None:
        self.module.train()  # drops merged copies of the weights that are about to change
        self.stepper.step(optimizer)
        self._is_preset = False

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """Thinc's optimizer never sees these weights, so it has no averages of them."""
        yield

    def to_device(self, device_type: str, device_id: int) -> None:
        self._device = "cpu" if device_type == "cpu" else f"cuda:{device_id}"
        if self._model is not None:
            self.adopt(self._model, self.blueprint)

    def to_bytes(self) -> bytes:
        module = self.module
        # The tokenizer's JSON holds its vocabulary, so HFShim needs no copy of that file.
        tokenizer = module.encoder.tokenizer.pretrained
        vars(tokenizer).pop("vocab_file", None)
        writer = HFShim(HFObjects(tokenizer, StoredWeights(module), None), grad_scaler_config={})
        return srsly.msgpack_dumps([self.blueprint.to_dict(), writer.to_bytes()])

    def from_bytes(self, bytes_data: bytes) -> "AlignerShim":
        from ..nn.encoder.pretrained import empty_transformer, read_tokenizer

        stored, payload = srsly.msgpack_loads(bytes_data)
        blueprint = Blueprint.from_dict(stored, "The stored model").overridden(self._overrides)
        tokenizers = []

        def keep_tokenizer(folder: str, **_: Any) -> Any:
            tokenizers.append(read_tokenizer(Path(folder)))
            vars(tokenizers[0]).pop("vocab_file", None)
            return tokenizers[0]

        # HFShim drops the weights that `model_cls` has no place for, so that builds the head too.
        def assemble(config: Any) -> StoredWeights:
            return StoredWeights(blueprint.assemble(empty_transformer(config), tokenizers[0]))

        reader = HFShim(
            HFObjects(None, None, None),
            grad_scaler_config={},
            tokenizer_cls=SimpleNamespace(from_pretrained=keep_tokenizer),
            model_cls=SimpleNamespace(from_config=assemble),
        )
        self._leave_missing_device()
        self.adopt(reader.from_bytes(payload)._model.module, blueprint)
        return self

    def to_disk(self, path: str | Path) -> None:
        """A folder, since going through bytes takes several times the weights' size in memory."""
        save_model(self.module, self.blueprint, Path(path))

    def from_disk(self, path: str | Path) -> "AlignerShim":
        self._leave_missing_device()
        self.adopt(*load_model(Path(path), self._overrides))
        return self

    def __getstate__(self) -> dict[str, Any]:
        """An untouched preset travels by name, and any other model with its weights."""
        by_name = self._model is None or self._is_preset
        state = self.__dict__ | {"_model": None, "_built": None, "_stepper": None}
        return state | {"weights": None if by_name else self.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        weights = state.pop("weights")
        self.__dict__.update(state, _process=os.getpid())
        self._leave_missing_device()
        origin = self._origin
        # A shipped preset's file may lie elsewhere on this machine.
        if isinstance(origin, Path) and origin.match("spacy_wordalign/presets/*"):
            self._origin = preset_path(origin.stem) if origin.stem in NAMES else origin
        if weights is not None:
            self.from_bytes(weights)

    def _leave_missing_device(self) -> None:
        """A pipeline that was saved on a GPU opens on a machine that has none."""
        if not has_device(self._device):
            warnings.warn(
                f"This pipeline's `device` is {self._device!r}, which this machine lacks, so it "
                "runs on the CPU. Load it with `components.word_aligner.device` set to choose.",
                stacklevel=2,
            )
            self._device = "cpu"
            self._precision = "auto" if "16" in self._precision else self._precision

    def _build(self) -> None:
        blueprint = self.blueprint
        find_device(self._device)  # fail before any download
        with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
            torch.default_generator.manual_seed(self._seed)
            module = build(blueprint, self._origin if isinstance(self._origin, Path) else None)
        self.adopt(module, blueprint)
        self._is_preset = isinstance(self._origin, Path)

    def adopt(self, module: "Aligner", blueprint: Blueprint) -> None:
        """Hold this model from now on. Saving and pickling then store its weights."""
        place(module, blueprint, self._device, self._precision).batch_pieces = self._batch_pieces
        self._built, self._stepper, self._is_preset = blueprint, None, False
        self._model = module  # last, since other threads wait for it
