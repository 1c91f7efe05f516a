"""The Thinc shim that holds a torch aligner, and builds it on first use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import srsly
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import Optimizer

from ..nn.blueprint import Blueprint
from ..nn.devices import check_device_name, find_device
from ..presets import load_weights, read_blueprint
from .optimizer import TorchStepper
from .storage import load_model, save_model

if TYPE_CHECKING:
    from ..nn.aligner import Aligner


class AlignerShim(HFShim):
    """Built from a blueprint or a preset file, unless stored weights arrive first."""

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

    def configure(self, *, device: str, precision: str, overrides: dict[str, Any]) -> None:
        self._device, self._precision = check_device_name(device), precision
        self._overrides = dict(overrides)
        if self._model is not None:
            self._adopt(self._model, self.blueprint)

    @property
    def blueprint(self) -> Blueprint:
        if self._built is not None:
            return self._built
        origin = self._origin
        stated = origin if isinstance(origin, Blueprint) else read_blueprint(origin)
        return stated.overridden(self._overrides)

    @property
    def module(self) -> "Aligner":
        if self._process != os.getpid():
            # A forked child hangs if it wakes the thread pool that its parent used.
            torch.set_num_threads(1)
            self._process = os.getpid()
        if self._model is None:
            self._build()
        return self._model

    def start_from(self, preset: Path) -> None:
        """Take over the weights that a preset has, and keep the others."""
        load_weights(self.module, preset, partly=True)
        self._is_preset = False

    def finish_update(self, optimizer: Optimizer) -> None:
        module = self.module
        self._stepper = self._stepper or TorchStepper(module, self.blueprint.encoder.relative_rate)
        module.train()  # drops merged copies of the weights that are about to change
        self._stepper.step(optimizer)
        self._is_preset = False

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """Thinc's optimizer never sees these weights, so it has no averages of them."""
        yield

    def to_device(self, device_type: str, device_id: int) -> None:
        device = "cpu" if device_type == "cpu" else f"cuda:{device_id}"
        self.configure(device=device, precision=self._precision, overrides=self._overrides)

    def to_bytes(self) -> bytes:
        _ = self.module
        return srsly.msgpack_dumps([self.blueprint.to_dict(), super().to_bytes()])

    def from_bytes(self, bytes_data: bytes) -> "AlignerShim":
        from ..nn.encoder.pretrained import empty_transformer

        stored, payload = srsly.msgpack_loads(bytes_data)
        blueprint = Blueprint.from_dict(stored, "The stored model").overridden(self._overrides)
        tokenizers = []

        def read_tokenizer(*args: Any, **kwargs: Any) -> Any:
            tokenizers.append(self.tokenizer_cls.from_pretrained(*args, **kwargs))
            return tokenizers[0]

        # HFShim drops the weights that `model_cls` has no place for, so that builds the head too.
        reader = HFShim(
            HFObjects(None, None, None),
            grad_scaler_config={},
            tokenizer_cls=SimpleNamespace(from_pretrained=read_tokenizer),
            model_cls=SimpleNamespace(
                from_config=lambda config: blueprint.assemble(
                    empty_transformer(config), tokenizers[0]
                )
            ),
        )
        self._adopt(reader.from_bytes(payload)._model, blueprint)
        return self

    def to_disk(self, path: str | Path) -> None:
        """A folder, since going through bytes takes several times the weights' size in memory."""
        save_model(self.module, self.blueprint, Path(path))

    def from_disk(self, path: str | Path) -> "AlignerShim":
        self._adopt(*load_model(Path(path), self._overrides))
        return self

    def __getstate__(self) -> dict[str, Any]:
        """An untouched preset travels by name, and any other model with its weights."""
        by_name = self._model is None or self._is_preset
        state = self.__dict__ | {"_model": None, "_built": None, "_stepper": None}
        state["_hfmodel"] = HFObjects(None, None, None)
        return state | {"weights": None if by_name else self.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        weights = state.pop("weights")
        self.__dict__.update(state, _process=os.getpid())
        if weights is not None:
            self.from_bytes(weights)

    def _build(self) -> None:
        from ..nn.encoder.pretrained import load_pretrained

        blueprint = self.blueprint
        find_device(self._device)  # fail before any download
        with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
            torch.default_generator.manual_seed(self._seed)
            pretrained = load_pretrained(blueprint.encoder.name, blueprint.encoder.layers)
            module = blueprint.assemble(*pretrained)
            if isinstance(self._origin, Path):
                load_weights(module, self._origin)
        self._adopt(module, blueprint)
        self._is_preset = isinstance(self._origin, Path)

    def _adopt(self, module: "Aligner", blueprint: Blueprint) -> None:
        from ..nn.encoder.precision import choose_precision

        device = find_device(self._device)
        precision = choose_precision(self._precision, device, int8=blueprint.encoder.int8)
        module.to(device).encoder.set_precision(precision)
        # The tokenizer's JSON holds its vocabulary, so HFShim needs no copy of that file.
        tokenizer = module.encoder.tokenizer.pretrained
        vars(tokenizer).pop("vocab_file", None)
        self._hfmodel = HFObjects(tokenizer, module, None)
        self._model, self._built = module, blueprint
        self._stepper, self._is_preset = None, False
