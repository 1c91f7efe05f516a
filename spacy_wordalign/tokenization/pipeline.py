"""A blank spaCy pipeline for any language tag."""

from collections.abc import Callable

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from .tags import language_of, spacy_knows
from .tokenizer import Tokenizer, doc_of

_NAME = "spacy-wordalign.Tokenizer.v1"


def blank(tag: str) -> Language:
    """Like `spacy.blank`, for any tag and with the command line's tokens."""
    lang = language_of(tag)
    config = {"nlp": {"tokenizer": {"@tokenizers": _NAME, "lang": lang}}}
    return spacy.blank(lang if spacy_knows(lang) else "xx", config=config)


class PipelineTokenizer(DummyTokenizer):
    """A Tokenizer that makes its Docs in a pipeline's vocabulary. It has nothing to save."""

    def __init__(self, vocab: Vocab, tag: str) -> None:
        self.vocab, self._tokenizer = vocab, Tokenizer(tag)

    def __call__(self, text: str) -> Doc:
        return doc_of(self.vocab, text, self._tokenizer.offsets(text))


@spacy.registry.tokenizers(_NAME)
def create_tokenizer(lang: str) -> Callable[[Language], PipelineTokenizer]:
    """The tokenizer of a pipeline that `spacy_wordalign.blank` made.

    lang: any language tag.
    """
    return lambda nlp: PipelineTokenizer(nlp.vocab, lang)
