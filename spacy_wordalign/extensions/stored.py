"""The value in `Doc.user_data` that holds a pair, and how it is copied and serialised."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

import srsly
from spacy.attrs import LANG
from spacy.tokens import Doc
from spacy.util import get_lang_class
from spacy.vocab import Vocab, create_vocab

from .offsets import OffsetLinks

FORMAT_VERSION = 2
"""Version 2 added the words' scores, and the language of a target that is still a string."""
_MARKER = "__spacy_wordalign__"
# Restored targets share a vocabulary until it has this many strings, so that a stream of them
# neither builds one for each Doc nor keeps every word that it has ever seen.
_VOCAB_STRINGS = 50_000

_vocabs: dict[str, Vocab] = {}
_entered: ContextVar[tuple["StoredPair", ...]] = ContextVar("entered", default=())


@dataclass(frozen=True, eq=False)
class StoredPair:
    """A target and its links. A bare Doc in `user_data` could be neither copied nor serialised."""

    target: Doc | str | None
    links: OffsetLinks | None = None
    lang: str | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> "StoredPair":
        with self._without_cycles() as stored:
            target = stored.target
            return replace(stored, target=target.copy() if isinstance(target, Doc) else target)

    def __reduce__(self) -> tuple[Any, ...]:
        # The default would pickle the target's whole vocabulary again for every Doc.
        with self._without_cycles() as stored:
            user_data = srsly.pickle_dumps(getattr(stored.target, "user_data", None))
            return _unpickle, (stored._to_dict(exclude=["user_data"]), user_data)

    def to_dict(self) -> dict[str, Any]:
        with self._without_cycles() as stored:
            return stored._to_dict(exclude=[])

    def _to_dict(self, exclude: list[str]) -> dict[str, Any]:
        target: Any = self.target
        if isinstance(target, Doc):
            target = {"lang": target.lang_, "doc": target.to_bytes(exclude=exclude)}
        links = None if self.links is None else self.links.to_dict()
        return {_MARKER: FORMAT_VERSION, "target": target, "alignment": links, "lang": self.lang}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "StoredPair":
        if data[_MARKER] not in range(1, FORMAT_VERSION + 1):
            raise ValueError(
                f"This Doc's pair is stored in format version {data[_MARKER]}, and this release "
                f"reads up to version {FORMAT_VERSION}. Upgrade spacy-wordalign to load it."
            )
        target, links = data["target"], data["alignment"]
        if isinstance(target, dict):
            target = Doc(_vocab(target["lang"])).from_bytes(target["doc"])
        links = None if links is None else OffsetLinks.from_dict(links)
        return cls(target, links, data.get("lang"))

    @contextmanager
    def _without_cycles(self) -> Iterator["StoredPair"]:
        """Yield this pair, or an empty one if two Docs that target each other led back to it."""
        entered = _entered.get()
        token = _entered.set((*entered, self))
        try:
            yield StoredPair(None) if self in entered else self
        finally:
            _entered.reset(token)


def encode(obj: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    """srsly's msgpack hook. It sees every unknown value in the process, and passes others on."""
    if isinstance(obj, StoredPair):
        return obj.to_dict()
    return obj if chain is None else chain(obj)


def decode(obj: Any, chain: Callable[[Any], Any] | None = None) -> Any:
    if _MARKER in obj:
        return StoredPair.from_dict(obj)
    return obj if chain is None else chain(obj)


def _unpickle(data: dict[str, Any], user_data: bytes) -> StoredPair:
    stored = StoredPair.from_dict(data)
    if isinstance(stored.target, Doc):
        stored.target.user_data = srsly.pickle_loads(user_data)  # type: ignore[assignment]
    return stored


def _vocab(lang: str) -> Vocab:
    """A blank vocabulary. It needs no tokenizer, so none of the language's extra packages."""
    vocab = _vocabs.get(lang)
    if vocab is None or len(vocab.strings) > _VOCAB_STRINGS:
        try:
            vocab = create_vocab(lang, get_lang_class(lang).Defaults) if lang else Vocab()
        except ImportError:
            vocab = Vocab(lex_attr_getters={LANG: lambda _: lang})
        _vocabs[lang] = vocab
    return vocab


srsly.msgpack_encoders.register("spacy_wordalign", func=encode)
srsly.msgpack_decoders.register("spacy_wordalign", func=decode)
