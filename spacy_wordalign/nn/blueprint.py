"""Everything but the weights that it takes to build a model. Importing it builds nothing."""

import inspect
import pkgutil
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .aligner import Aligner

FORMAT_VERSION = 2
"""Version 2 only added fields, whose defaults give the behaviour of version 1."""

_CLASSES = {
    "onepass": "onepass.model:OnePass",
    "binaryalign": "binaryalign.model:BinaryAlign",
    "binaryalign-screened": "binaryalign.screened:ScreenedBinaryAlign",
    "semicrf": "semicrf.model:SemiCRF",
    "instant": "instant.model:Instant",
}
REGISTERED_NAMES = {
    "spacy-wordalign.OnePass.v1": "onepass",
    "spacy-wordalign.BinaryAlign.v1": "binaryalign",
    "spacy-wordalign.BinaryAlign.v2": "binaryalign-screened",
    "spacy-wordalign.SemiCRF.v1": "semicrf",
    "spacy-wordalign.Instant.v1": "instant",
}


def model_class(architecture: str) -> Any:
    return pkgutil.resolve_name(f"{__package__}.{_CLASSES[architecture]}")


def setting_parameters(architecture: str) -> list[inspect.Parameter]:
    """A model's settings with their types and defaults, which are written on its class alone."""
    return list(inspect.signature(model_class(architecture)).parameters.values())[1:]


@dataclass(frozen=True)
class EncoderSettings:
    """The pretrained transformer under a model, and how it is tuned.

    name: a BERT-like model's name on the Hugging Face hub, or its folder.
    layers: how many layers to keep, from the bottom. `None` keeps all.
    rank: the rank of the LoRA adapter on each linear layer. `0` tunes the layers in full.
    tuned_layers: how many of the top layers train. `None` is all.
    tune_embeddings: train the embeddings too.
    dropout: the dropout inside the encoder, attention included. `[training] dropout` has no effect
        on these models.
    lowercase: lower-case all input.
    rate_scale: the encoder's learning rate as a share of the head's. `None` is 0.5, or 0.05 at rank
        0.
    int8: let the `auto` precision use int8 at inference.
    revision: the hub's commit, branch or tag. With `None`, LaBSE, multilingual MiniLM and
        roberta-base are pinned to the commits that the presets trained on.
    plain_forms: read a word without its vowel points, stress marks and the like, where that helps.
    mixed_precision: train the layers in bfloat16 where the CPU or GPU has it. If inference runs in
        int8, frozen weights train in int8, forward and backward. Trained weights and the head stay
        in float32.
    """

    name: str
    layers: int | None = None
    rank: int = 8
    tuned_layers: int | None = None
    tune_embeddings: bool = False
    dropout: float = 0.0
    lowercase: bool = False
    rate_scale: float | None = None
    int8: bool = False
    revision: str | None = None
    plain_forms: bool = False
    mixed_precision: bool = False

    @property
    def relative_rate(self) -> float:
        """The encoder's learning rate as a share of the head's."""
        if self.rate_scale is not None:
            return self.rate_scale
        return 0.5 if self.rank else 0.05


@dataclass(frozen=True)
class Blueprint:
    """A model's name, the keyword arguments of its class, and its encoder.

    `lexical` holds the keyword arguments of a `LexicalAligner` around that model, if it has one.
    """

    architecture: str
    encoder: EncoderSettings
    settings: dict[str, Any] = field(default_factory=dict)
    lexical: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], place: str) -> "Blueprint":
        if stored.get("version") not in range(1, FORMAT_VERSION + 1):
            raise ValueError(
                f"{place} has format version {stored.get('version')}, and this release of "
                f"spacy-wordalign reads up to version {FORMAT_VERSION}. Upgrade the package."
            )
        encoder = EncoderSettings(**stored["encoder"])
        return cls(stored["architecture"], encoder, stored["settings"], stored.get("lexical"))

    def overridden(self, overrides: dict[str, Any]) -> "Blueprint":
        known = [parameter.name for parameter in setting_parameters(self.architecture)]
        if unknown := sorted(overrides.keys() - known):
            raise ValueError(
                f"The {self.architecture} model has no setting {unknown[0]!r}. "
                f"Its settings are: {', '.join(known)}."
            )
        return replace(self, settings=self.settings | overrides)

    def assemble(self, transformer: Any, tokenizer: Any) -> "Aligner":
        """Put adapters and a new head on a Hugging Face model."""
        from .encoder.model import Encoder

        encoder = Encoder(
            transformer,
            tokenizer,
            rank=self.encoder.rank,
            tuned_layers=self.encoder.tuned_layers,
            tune_embeddings=self.encoder.tune_embeddings,
            dropout=self.encoder.dropout,
            lowercase=self.encoder.lowercase,
            plain_forms=self.encoder.plain_forms,
            mixed_precision=self.encoder.mixed_precision,
        )
        model = model_class(self.architecture)(encoder, **self.settings)
        if self.lexical is not None:
            wrapper = pkgutil.resolve_name(f"{__package__}.lexical.model:LexicalAligner")
            model = wrapper(model, **self.lexical)
        return model.eval()
