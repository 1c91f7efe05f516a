"""Turning a target that is still a string into a Doc."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from ..tokenization import Tokenizer

if TYPE_CHECKING:
    from spacy.language import Language


class TargetTokenizer:
    """Tokenises in the language `tag`, or else as the pipeline that made the source Doc does.

    A sourced component belongs to several pipelines. Only the latest is kept alive.
    """

    def __init__(self, tag: str | None, usual_lang: str) -> None:
        self._tag = tag
        self._usual_lang = usual_lang
        self._latest: Language | None = None
        self._earlier: list[weakref.ref[Language]] = []
        self._own: Tokenizer | None = None

    @property
    def lang(self) -> str:
        return self._tag or getattr(self._latest, "lang", None) or self._usual_lang

    def set_tag(self, tag: str | None) -> None:
        self._tag, self._own = tag, None

    def join(self, nlp: "Language") -> None:
        self._earlier = [weakref.ref(other) for other in self._pipelines() if other is not nlp]
        self._latest = nlp

    def __call__(self, source: Doc, text: str) -> Doc:
        nlp = next((x for x in self._pipelines() if x.vocab is source.vocab), self._latest)
        tokenizer = Tokenizer.like_spacy(None, nlp) if self._borrows(nlp) else self._own_tokenizer()
        return tokenizer.doc(text)

    @contextmanager
    def memory_zone(self, mem: Any) -> Iterator[None]:
        """A borrowed tokenizer is already in its pipeline's zone."""
        borrows = self._borrows(self._latest)
        with nullcontext() if borrows else self._own_tokenizer().vocab.memory_zone(mem):
            yield

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_earlier": self._pipelines()[1:]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _earlier=[weakref.ref(nlp) for nlp in state["_earlier"]])

    def _pipelines(self) -> list["Language"]:
        return [x for x in (self._latest, *(ref() for ref in self._earlier)) if x is not None]

    def _borrows(self, nlp: "Language | None") -> bool:
        return nlp is not None and self._tag in (None, nlp.lang)

    def _own_tokenizer(self) -> Tokenizer:
        self._own = self._own or Tokenizer.like_spacy(self.lang)
        return self._own
