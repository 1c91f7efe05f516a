"""Which aligner to load, as plain values that can be sent to another process."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .cores import limit_threads

if TYPE_CHECKING:
    from spacy.language import Language

    from ..component import WordAligner

_FACTORY = "word_aligner"


@dataclass(frozen=True)
class AlignerSettings:
    """A preset or a saved pipeline (`model`). None leaves a setting as that has it."""

    preset: str | None = None
    model: str | None = None
    threshold: float | None = None
    device: str | None = None
    precision: str | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.preset and self.model:
            raise InputError("give --preset or --model, not both")

    def load_pipeline(self, lang: str | None = None, target_lang: str | None = None) -> "Language":
        """A pipeline with the aligner in it. `lang` replaces a saved pipeline's language."""
        import spacy

        config: dict[str, Any] = {
            "preset": self.preset,
            "threshold": self.threshold,
            "device": self.device,
            "precision": self.precision,
            "overrides": dict(self.overrides) or None,
            "target_lang": target_lang,
        }
        config = {key: value for key, value in config.items() if value is not None}
        if self.model is None:
            nlp = spacy.blank(lang or "xx")
            nlp.add_pipe(_FACTORY, config=config)
            return nlp
        name, others = _components(self.model)
        saved = spacy.load(self.model, exclude=others, config={"components": {name: config}})
        if lang in (None, saved.lang):
            return saved
        nlp = spacy.blank(lang or "xx")
        nlp.add_pipe(name, source=saved)
        return nlp

    def load(self, *, threads: int | None = None) -> "WordAligner":
        """The component, with its weights loaded. `threads` limits this whole process."""
        if threads:
            limit_threads(threads)
        aligner: Any = self.load_pipeline().components[0][1]
        aligner.load()
        return aligner


def _components(model: str) -> tuple[str, list[str]]:
    """The name of the saved pipeline's aligner, and the names of its other components."""
    from spacy import util

    folder = Path(model)
    if not folder.exists() and util.is_package(model):
        folder = util.get_package_path(model)
        folder = next(folder.glob("*/config.cfg"), folder / "config.cfg").parent
    if not (folder / "config.cfg").is_file():
        raise InputError(
            f"--model {model} is not a saved pipeline (a folder with config.cfg) or an installed "
            "one; for built-in weights use --preset"
        )
    components = util.load_config(folder / "config.cfg")["components"]
    names = [name for name, block in components.items() if block.get("factory") == _FACTORY]
    if not names:
        raise InputError(f"the pipeline {model} has no {_FACTORY} component")
    return names[0], [name for name in components if name != names[0]]
