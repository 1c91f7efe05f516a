"""The `word_aligner` pipeline component."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import ensure_path
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from .errors import InputError
from .extensions import register_extensions, target_lang_of
from .extensions.targets import TargetTokenizer
from .layers import architectures  # noqa: F401  (registers them)
from .layers.wrapper import Request, shim_of, wrap_preset
from .links import TokenLists, WordAlignment
from .metrics.coverage import CoverageWatch
from .nn.limits import MAX_WORDS, check_length
from .presets import preset_path, write_preset
from .tokenization.sentences import starts_in_doc
from .training.examples import training_links
from .training.scorer import score_alignments
from .training.terms import add_terms

if TYPE_CHECKING:
    from .nn.aligner import Aligner

_CPU_DOCS, _GPU_DOCS = 128, 2048  # in a batch of `pipe`
_SHORT_TEXT = 64


@Language.factory(
    "word_aligner",
    assigns=["doc._.alignment"],
    default_config={
        "preset": "default",
        "model": None,
        "threshold": None,
        "target_lang": None,
        "device": None,
        "precision": "auto",
        "batch_pieces": None,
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
    device: str | None,
    precision: str,
    overrides: dict[str, Any],
    scorer: Callable | None,
    batch_pieces: int | None = None,
) -> "WordAligner":
    """The component that `nlp.add_pipe("word_aligner", config={...})` adds.

    It needs no `initialize()`, and its weights load on first use.

    preset: `default`, `fast`, `instant`, `semicrf`, `binaryalign`, or the path of a preset file.
    model: a registered architecture, in place of a preset. It starts untrained.
    threshold: the lowest score that makes a link. `None` uses the model's own threshold.
    target_lang: the language tag, such as `fr`, `pt-BR` or `khm`, for tokenising a `str` target.
        `None` uses the pipeline's tokenizer.
    device: `cpu`, `cuda`, `cuda:N`, `mps` or `auto`. `None` uses Thinc's device, which is the CPU
        unless `spacy.require_gpu()` or `--gpu-id` chose a GPU.
    precision: `auto`, `float32`, `bfloat16`, `float16` or `int8`, for the encoder's linear layers
        at inference.
    batch_pieces: the number of word pieces in a batch. `None` is 2,048 on a CPU and 65,536 on a
        GPU. If the device runs out of memory, the size is halved with a warning.
    overrides: changes to those settings of the architecture that hold no weights, such as
        `{"merge": "union"}`. The command line's `--set merge=union` reads each value as JSON, or
        else as text.
    scorer: the function that scores the links in training and in `spacy evaluate`.
    """
    aligner = WordAligner(
        nlp.vocab,
        wrap_preset(preset or "default") if model is None else model,
        name,
        threshold=threshold,
        target_lang=target_lang,
        device=device,
        precision=precision,
        batch_pieces=batch_pieces,
        overrides=overrides,
        scorer=scorer,
    )
    aligner._targets.join(nlp)
    if model is None:
        add_terms(nlp, preset or "default")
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
        device: str | None = None,
        precision: str = "auto",
        batch_pieces: int | None = None,
        overrides: dict[str, Any] | None = None,
        scorer: Callable | None = score_alignments,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"`threshold` is {threshold}, but must lie from 0 to 1.")
        if batch_pieces is not None and batch_pieces < 1:
            raise ValueError(f"`batch_pieces` is {batch_pieces}, but must be at least 1.")
        register_extensions()
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self.threshold = threshold
        self.coverage = CoverageWatch(threshold)
        self._targets = TargetTokenizer(target_lang or None, vocab.lang or "xx")
        shim_of(model).configure(
            device=device, precision=precision, overrides=overrides or {}, batch_pieces=batch_pieces
        )

    def __reduce__(self) -> tuple[Any, ...]:
        fields = ("vocab", "model", "name", "cfg", "scorer")
        return _revive, (type(self),), vars(self) | {key: getattr(self, key) for key in fields}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "make_target" in state:  # pickled by version 0.1
            self.coverage = CoverageWatch(state["threshold"])
            self._targets = TargetTokenizer(state.pop("target_lang"), "xx")
            if isinstance(nlp := getattr(state.pop("make_target"), "__self__", None), Language):
                self._targets.join(nlp)
        for key, value in state.items():
            setattr(self, key, value)

    @property
    def target_lang(self) -> str:
        """The language in which a target that is a string is tokenised."""
        return self._targets.lang

    @target_lang.setter
    def target_lang(self, tag: str | None) -> None:
        self._targets.tag = tag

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
        return self._align(Request(list(pairs), self.threshold))

    def unknown_share(self, words: Iterable[str]) -> float:
        """The share of words that the model cannot read."""
        return self.module.unknown_share(list(words))

    def path_log_probabilities(self, docs: Iterable[Doc]) -> list[tuple[float, float]]:
        """For a semi-CRF, log p(a|s,t) of each pair's best path, source to target and back."""
        from .nn.runner import path_log_probabilities

        return path_log_probabilities(self.module, [self._words(doc) for doc in docs])

    def predict(self, docs: Iterable[Doc]) -> list[WordAlignment | None]:
        docs = list(docs)
        paired = [doc for doc in docs if doc._.target is not None]
        texts = [self._words(doc) for doc in paired]
        starts = [(_sentence_starts(doc), _sentence_starts(doc._.target)) for doc in paired]
        found = iter(self._align(Request(texts, self.threshold, starts)))
        return [None if doc._.target is None else next(found) for doc in docs]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """A Doc that cannot be aligned goes to the error handler alone, without its batch."""

        def usable() -> Iterator[Doc]:
            for doc in stream:
                try:
                    if doc._.target is not None:
                        self._target(doc)
                except Exception as error:
                    self.get_error_handler()(self.name, self, [doc], error)
                else:
                    yield doc

        usual = _CPU_DOCS if shim_of(self.model).device.type == "cpu" else _GPU_DOCS
        return super().pipe(usable(), batch_size=batch_size or usual)

    def memory_zone(self, mem: Any = None) -> AbstractContextManager:
        """`Language.memory_zone` enters this, so that the targets' words are freed too."""
        return self._targets.memory_zone(mem)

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
        if nlp is not None:
            self._targets.join(nlp)
            if start_from is not None:
                add_terms(nlp, start_from)
            # Language.create_optimizer reads this section without filling in its variables.
            nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]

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
                    f"{_name(doc)} has a target but no gold links. Set "
                    "`reference._.alignment`, after the target; an empty list means no links."
                )
        if not references and any(eg.predicted._.target is not None for eg in examples):
            raise ValueError("The target and the gold links belong on each example's reference.")
        _, backprop = self.model.begin_update(Request([self._words(doc) for doc in references]))
        loss = backprop(list(map(training_links, references)))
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

    def _align(self, request: Request) -> list[WordAlignment]:
        if not request.texts:
            return []
        alignments = self.model.predict(request)
        self.coverage.see(alignments, self.module)
        return alignments

    def _words(self, doc: Doc) -> TokenLists:
        return [token.text for token in doc], [token.text for token in self._target(doc)]

    def _target(self, doc: Doc) -> Doc:
        """The target of a pair that can be aligned. One that is still a string becomes a Doc."""
        target = doc._.target
        if target is None:
            raise ValueError(f"{_name(doc)} has no target.")
        if isinstance(target, str):
            try:
                target = doc._.target = self._targets(doc, target, target_lang_of(doc))
            except ValueError as error:
                raise InputError(f"{_name(doc)}: cannot tokenise its target: {error}") from error
        if max(len(doc), len(target)) > MAX_WORDS:
            check_length(len(doc), len(target), _name(doc))
        return target


def _name(doc: Doc) -> str:
    opening = doc[:60].text
    return f"The Doc {opening[:60] + '...' * (len(opening) > 60)!r}"


def _sentence_starts(doc: Doc) -> list[int] | None:
    """A long text's spacing tells more of its sentences than its tokens do."""
    if doc.has_annotation("SENT_START") or len(doc) > _SHORT_TEXT:
        return starts_in_doc(doc)
    return None


def _revive(cls: type[WordAligner]) -> WordAligner:
    register_extensions()
    return cls.__new__(cls)
