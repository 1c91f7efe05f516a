"""The `word_aligner` pipeline component."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import spacy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import ensure_path
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from .extensions import register_extensions
from .layers import architectures  # noqa: F401  (registers them)
from .layers.wrapper import Request, shim_of, wrap_preset
from .links import TokenLists, WordAlignment
from .presets import preset_path, write_preset
from .training.scorer import score_alignments

if TYPE_CHECKING:
    from .nn.aligner import Aligner


@Language.factory(
    "word_aligner",
    assigns=["doc._.alignment"],
    default_config={
        "preset": "default",
        "model": None,
        "threshold": None,
        "target_lang": None,
        "device": "cpu",
        "precision": "auto",
        "overrides": {},
        "scorer": {"@scorers": "spacy-wordalign.Scorer.v1"},
    },
    default_score_weights={"align_aer": 0.0, "align_p": 0.0, "align_r": 0.0, "align_f": 1.0},
)
def make_word_aligner(
    nlp: Language,
    name: str,
    preset: str | None,
    model: Model | None,
    threshold: float | None,
    target_lang: str | None,
    device: str,
    precision: str,
    overrides: dict[str, Any],
    scorer: Callable | None,
) -> "WordAligner":
    aligner = WordAligner(
        nlp.vocab,
        wrap_preset(preset or "default") if model is None else model,
        name,
        threshold=threshold,
        target_lang=target_lang or nlp.lang,
        device=device,
        precision=precision,
        overrides=overrides,
        scorer=scorer,
    )
    if target_lang in (None, nlp.lang):
        aligner.make_target = nlp.make_doc
    return aligner


class WordAligner(TrainablePipe):
    """Sets `Doc._.alignment` for each Doc that has a `Doc._.target`. Weights load on first use."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "word_aligner",
        *,
        threshold: float | None = None,
        target_lang: str | None = None,
        device: str = "cpu",
        precision: str = "auto",
        overrides: dict[str, Any] | None = None,
        scorer: Callable | None = score_alignments,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"`threshold` is {threshold}, but must lie from 0 to 1.")
        register_extensions()
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self.threshold = threshold
        self.target_lang = target_lang or vocab.lang or "xx"
        self.make_target: Callable[[str], Doc] | None = None
        shim_of(model).configure(device=device, precision=precision, overrides=overrides or {})

    def __reduce__(self) -> tuple[Any, ...]:
        fields = ("vocab", "model", "name", "cfg", "scorer")
        return _revive, (type(self),), vars(self) | {key: getattr(self, key) for key in fields}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for key, value in state.items():
            setattr(self, key, value)

    @property
    def module(self) -> "Aligner":
        """The torch model."""
        return shim_of(self.model).module

    def load(self) -> "WordAligner":
        """Load the weights now, and download the encoder if need be."""
        _ = self.module
        return self

    def align_words(self, pairs: Iterable[TokenLists]) -> list[WordAlignment]:
        """Align (source tokens, target tokens) pairs, with no Doc."""
        texts = list(pairs)
        return self.model.predict(Request(texts, self.threshold)) if texts else []

    def unknown_share(self, words: Iterable[str]) -> float:
        """The share of words that the encoder's vocabulary cannot spell."""
        return self.module.encoder.tokenizer.unknown_share(list(words))

    def path_log_probabilities(self, docs: Iterable[Doc]) -> list[tuple[float, float]]:
        """For a semi-CRF, log p(a|s,t) of each pair's best path, source to target and back."""
        from .nn.runner import path_log_probabilities

        return path_log_probabilities(self.module, [self._words(doc) for doc in docs])

    def predict(self, docs: Iterable[Doc]) -> list[WordAlignment | None]:
        texts = [None if doc._.target is None else self._words(doc) for doc in docs]
        found = iter(self.align_words(words for words in texts if words is not None))
        return [None if words is None else next(found) for words in texts]

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[WordAlignment | None]) -> None:
        for doc, alignment in zip(docs, scores, strict=True):
            if alignment is not None:
                doc._.alignment = alignment

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        start_from: str | None = None,
    ) -> None:
        """Load the model. `start_from` names a preset whose weights a larger model takes over."""
        self.load()
        if start_from is not None:
            shim_of(self.model).start_from(preset_path(start_from))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from each reference's tokens and links. Dropout is a setting of the model."""
        examples = list(examples)
        validate_examples(examples, "WordAligner.update")
        losses = {} if losses is None else losses
        references = [eg.reference for eg in examples if eg.reference._.target is not None]
        for doc in references:
            if doc._.alignment is None:
                raise ValueError(
                    f"The example {doc.text[:60]!r} has a target but no gold links. Set "
                    "`reference._.alignment`, after the target; an empty list means no links."
                )
        if not references and any(eg.predicted._.target is not None for eg in examples):
            raise ValueError("The target and the gold links belong on each example's reference.")
        _, backprop = self.model.begin_update(Request([self._words(doc) for doc in references]))
        loss = backprop([doc._.alignment for doc in references])
        losses[self.name] = losses.get(self.name, 0.0) + loss
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return {} if self.scorer is None else self.scorer(examples, align=self.pipe, **kwargs)

    def save_preset(self, path: str | Path) -> None:
        """Write the trained weights alone, as a file that the `preset` setting takes."""
        write_preset(
            self.module, shim_of(self.model).blueprint, preset_path(str(Path(path).absolute()))
        )

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = ensure_path(path)
        super().to_disk(folder, exclude=[*exclude, "model"])
        if "model" not in exclude:
            shim_of(self.model).to_disk(folder / "model")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "WordAligner":
        folder = ensure_path(path)
        super().from_disk(folder, exclude=[*exclude, "model"])
        if "model" not in exclude:
            self.model.name = shim_of(self.model).from_disk(folder / "model").blueprint.architecture
        return self

    def _words(self, doc: Doc) -> TokenLists:
        """The two sides' token texts. A target that is still a string becomes a Doc."""
        if doc._.target is None:
            raise ValueError(f"The Doc {doc.text[:60]!r} has no target.")
        if isinstance(doc._.target, str):
            self.make_target = self.make_target or spacy.blank(self.target_lang).make_doc
            doc._.target = self.make_target(doc._.target)
        return [token.text for token in doc], [token.text for token in doc._.target]


def _revive(cls: type[WordAligner]) -> WordAligner:
    register_extensions()
    return cls.__new__(cls)
