"""Language tags, facts about scripts and markup, and text with its tokens."""

from .icu import sentence_offsets
from .tags import language_of
from .tokenizer import Tokenizer

__all__ = ["Tokenizer", "language_of", "sentence_offsets"]
