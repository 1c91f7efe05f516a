"""Language tags and raw text to tokens, for Python and the command line alike."""

from .icu import sentence_offsets
from .tags import language_of
from .tokenizer import Tokenizer

__all__ = ["Tokenizer", "language_of", "sentence_offsets"]
