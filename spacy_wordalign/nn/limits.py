"""Limits on input. Importing this module does not import torch."""

MAX_WORDS = 50_000
"""The most tokens that one side of a pair may have."""

MAX_WORD_PIECES = 32
"""A word with more pieces than this is represented by its first and last ones."""


def check_length(source_words: int, target_words: int, place: str) -> None:
    """Refuse a pair with a side past `MAX_WORDS`, naming `place`."""
    for side, words in (("source", source_words), ("target", target_words)):
        if words > MAX_WORDS:
            raise ValueError(
                f"{place}: the {side} has {words:,} tokens, and the limit is {MAX_WORDS:,} a side. "
                "Split the text into chapters or sections and align those."
            )
