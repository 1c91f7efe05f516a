"""Sentence pairs: which sentences of a document correspond to which of its translation."""

from .spans import SentencePair, sentence_pairs

__all__ = ["SentencePair", "sentence_pairs"]
