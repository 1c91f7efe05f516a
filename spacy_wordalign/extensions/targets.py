"""Turning a target that is still a string into a Doc."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..errors import InputWarning
from ..formats.record import excerpt
from ..formats.unspaced import unspaced_word
from ..tokenization import Tokenizer, language_of
from ..tokenization.scripts import language_to_cut

if TYPE_CHECKING:
    from spacy.language import Language


class TargetTokenizer:
    """Tokenises in the pair's own language, or else in `tag`, or else in the source Doc's.

    For the language of the pipeline that it joined, it uses that pipeline's tokenizer.
    """

    def __init__(self, tag: str | None, usual_lang: str) -> None:
        self.tag = tag
        self._usual_lang = usual_lang
        self._nlp: Language | None = None
        self._own: dict[str, Tokenizer] = {}
        self._zones: list[tuple[ExitStack, Any]] = []
        self._warned: set[str] = set()

    @property
    def lang(self) -> str:
        return self.tag or getattr(self._nlp, "lang", None) or self._usual_lang

    def join(self, nlp: "Language") -> None:
        self._nlp = nlp

    def __call__(self, source: Doc, text: str, tag: str | None = None) -> Doc:
        nlp = self._nlp
        if tag := tag or self.tag:
            tokenizer = self._tokenizer(tag)
        elif nlp is None:
            tokenizer = self._tokenizer(source.lang_ or self.lang)
        else:
            is_own = source.vocab is nlp.vocab or not source.lang_
            tokenizer = self._tokenizer(nlp.lang if is_own else source.lang_)
            if source.lang_ and not (is_own and source.lang_ == nlp.lang):
                self._check_source(source, tokenizer)
        target = tokenizer.doc(text)
        if tokenizer.needs_spaces and not text.isascii():
            self._check_spacing(target)
        return target

    @contextmanager
    def memory_zone(self, mem: Any) -> Iterator[None]:
        """A borrowed tokenizer is already in its pipeline's zone."""
        with ExitStack() as stack:
            for tokenizer in self._own.values():
                stack.enter_context(tokenizer.vocab.memory_zone(mem))
            self._zones.append((stack, mem))
            stack.callback(self._zones.pop)
            yield

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_zones": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_latest" in state:  # pickled by version 0.2
            state = vars(TargetTokenizer(state["_tag"], state["_usual_lang"])) | {
                "_nlp": state["_latest"]
            }
        vars(self).update(state)

    def _tokenizer(self, tag: str | None) -> Tokenizer:
        nlp = self._nlp
        if nlp is not None and tag == nlp.lang:
            return Tokenizer.like_spacy(None, nlp)
        lang = language_of(tag or "xx")
        tag = lang if tag == lang else f"{lang}-x"  # one tokenizer for all of a language's variants
        if tag not in self._own:
            self._own[tag] = Tokenizer.like_spacy(tag)
            for stack, mem in self._zones[-1:]:
                stack.enter_context(self._own[tag].vocab.memory_zone(mem))
        return self._own[tag]

    def _check_source(self, source: Doc, tokenizer: Tokenizer) -> None:
        """spaCy does not tell a sourced component of its new pipeline, or of that tokenizer."""
        if "source" not in self._warned and len(tokenizer.doc(source.text)) != len(source):
            self._warn(
                "source",
                f"{excerpt(source.text)} comes from another pipeline, whose tokens differ from "
                "those that its target will get. If the aligner was added with `source=`, call "
                "its `initialize(nlp=nlp)` to use the new pipeline's tokenizer",
            )

    def _check_spacing(self, target: Doc) -> None:
        if word := unspaced_word([token.text for token in target if not token.is_punct]):
            tag = language_to_cut(word)
            tag = "zh-Hans" if tag == "zh" else tag  # plain `zh` gives characters
            self._warn(
                tag,
                f"the target {excerpt(word)} is one token in a script with no spaces. To tokenise "
                f"it, name its language, as in pair(source, target, target_lang={tag!r})",
            )

    def _warn(self, kind: str, message: str) -> None:
        if kind not in self._warned:
            self._warned.add(kind)
            warnings.warn(message, InputWarning, stacklevel=5)
