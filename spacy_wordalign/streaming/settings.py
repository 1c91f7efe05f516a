"""Which aligner to load, as plain values that can be sent to another process."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .cores import limit_threads

if TYPE_CHECKING:
    from spacy.language import Language

    from ..component import WordAligner
    from ..nn.aligner import Aligner
    from ..nn.blueprint import Blueprint

_FACTORY = "word_aligner"


@dataclass(frozen=True)
class AlignerSettings:
    """A preset or a saved pipeline (`pipeline`). None leaves a setting as that has it."""

    preset: str | None = None
    pipeline: str | None = None
    threshold: float | None = None
    device: str | None = None
    precision: str | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    batch_pieces: int | None = None

    def __post_init__(self) -> None:
        if self.preset and self.pipeline:
            raise InputError("give --preset or --model, not both")

    @property
    def on_gpu(self) -> bool:
        """Whether the aligner would run on a GPU of this machine."""
        if self.device != "auto":
            return self.device not in (None, "cpu")
        from ..nn.devices import find_device

        return find_device("auto").type != "cpu"

    @property
    def is_instant(self) -> bool:
        """Whether the preset is `instant`, or a file that was trained or adapted from it."""
        if not (
            self.preset and self.preset.endswith(".safetensors") and os.path.isfile(self.preset)
        ):
            return self.preset == "instant"
        from ..presets import read_blueprint

        return read_blueprint(Path(self.preset)).architecture == "instant"

    def load_pipeline(self, lang: str | None = None, target_lang: str | None = None) -> "Language":
        """A pipeline with the aligner in it. The tag `lang` replaces a saved one's language."""
        import spacy

        from ..tokenization.pipeline import blank

        config: dict[str, Any] = {
            "preset": self.preset,
            "threshold": self.threshold,
            "device": self.device,
            "precision": self.precision,
            "overrides": dict(self.overrides) or None,
            "target_lang": target_lang,
            "batch_pieces": self.batch_pieces,
        }
        config = {key: value for key, value in config.items() if value is not None}
        if self.pipeline is None:
            nlp = blank(lang) if lang else spacy.blank("xx")
            nlp.add_pipe(_FACTORY, config=config)
            return nlp
        if self.device:  # a saved pipeline would fall back to the CPU
            from ..nn.devices import find_device

            find_device(self.device)
        name, others = _components(self.pipeline)
        saved = spacy.load(self.pipeline, exclude=others, config={"components": {name: config}})
        if lang in (None, saved.lang):
            return saved
        nlp = blank(lang) if lang else spacy.blank("xx")
        nlp.add_pipe(name, source=saved)._targets.join(nlp)  # type: ignore[attr-defined]
        return nlp

    def load(self, *, threads: int | None = None) -> "WordAligner":
        """The component, with its weights loaded. `threads` limits this whole process."""
        _limit_process(threads)
        aligner: Any = self.load_pipeline().components[0][1]
        aligner.load()
        return aligner

    def load_without_spacy(self, *, threads: int | None = None) -> tuple["Aligner", "Blueprint"]:
        """The preset's model on the CPU. Importing spaCy takes as long as thousands of pairs."""
        _limit_process(threads)
        from ..presets import preset_path, read_blueprint
        from ..presets.loading import build, place

        path = preset_path(self.preset or "default")
        blueprint = read_blueprint(path).overridden(dict(self.overrides))
        model = place(build(blueprint, path, bare=True), blueprint, "cpu", self.precision or "auto")
        model.batch_pieces = self.batch_pieces
        return model, blueprint


def _limit_process(threads: int | None) -> None:
    # oneDNN keeps a kernel for each of the last 1,024 shapes. Few shapes recur after their batch,
    # and the kernels pin freed memory between them, so the heap would grow by hundreds of MB.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
    if threads:
        limit_threads(threads)


def _components(pipeline: str) -> tuple[str, list[str]]:
    """The name of the saved pipeline's aligner, and the names of its other components."""
    from spacy import util

    folder = Path(pipeline)
    if not folder.exists() and util.is_package(pipeline):
        folder = util.get_package_path(pipeline)
        folder = next(folder.glob("*/config.cfg"), folder / "config.cfg").parent
    if not (folder / "config.cfg").is_file():
        raise InputError(
            f"--model {pipeline} is not a saved pipeline (a folder with config.cfg) or an "
            "installed one; for built-in weights use --preset"
        )
    components = util.load_config(folder / "config.cfg")["components"]
    names = [name for name, block in components.items() if block.get("factory") == _FACTORY]
    if not names:
        raise InputError(f"the pipeline {pipeline} has no {_FACTORY} component")
    return names[0], [name for name in components if name != names[0]]
