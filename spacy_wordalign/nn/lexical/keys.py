"""The keys under which a word is counted: its whole form, and shorter and shorter stems.

Keys are hashes of the spelling, so they owe nothing to the encoder's vocabulary. Preset files
store them: a change to how they are made needs a new `LexicalAligner` version.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy
import regex
import torch
from torch import Tensor

from ..batching import length_mask
from ..encoder.plain_forms import plain_form, without_accents

STEM_ENDS = ("start", "end")
"""Where a language's words keep their stem: Finnish at the start, and Zulu at the end."""

_STEM_LETTERS = (5, 4, 3, 2)
LEVELS = 1 + len(_STEM_LETTERS)
MIDDLE_LEVEL = 2
"""Stems that mostly tell words apart, and yet cover most words of new text."""

_LOOKALIKE_LETTERS = 4
_OUTER_PUNCTUATION = regex.compile(r"^\p{P}+|\p{P}+$")
_IDEOGRAPH = regex.compile(r"\p{Han}")


class Texts(NamedTuple):
    """One side of a batch of pairs, padded to n words.

    keys: [LEVELS, B, n], the whole word first.
    openings: [B, n], equal for words that start alike, such as a name in both languages.
    mask: [B, n], true for real words.
    """

    keys: Tensor
    openings: Tensor
    mask: Tensor


def hash_texts(texts: Sequence[Sequence[str]], stem_end: str) -> Texts:
    mask = length_mask([len(words) for words in texts])
    hashes = numpy.zeros((*mask.shape, LEVELS + 1), numpy.int32)
    hashes[mask] = [_hashes(word, stem_end) for words in texts for word in words]
    columns = torch.from_numpy(hashes).permute(2, 0, 1).contiguous()
    return Texts(columns[:-1], columns[-1], torch.from_numpy(mask))


@lru_cache(100_000)
def _hashes(word: str, stem_end: str) -> tuple[int, ...]:
    plain = plain_form(word)
    plain = _OUTER_PUNCTUATION.sub("", plain) or plain
    bare = without_accents(plain)
    # An ideograph says at least as much as two letters.
    sizes = [size // 2 for size in _STEM_LETTERS] if _IDEOGRAPH.search(bare) else _STEM_LETTERS
    stems = [bare[:size] if stem_end == "start" else bare[-size:] for size in sizes]
    forms = [plain, *stems, bare[:_LOOKALIKE_LETTERS]]
    return tuple(zlib.crc32(f"{level}{form}".encode()) - 2**31 for level, form in enumerate(forms))
