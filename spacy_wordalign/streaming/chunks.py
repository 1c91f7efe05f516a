"""The unit of work.

A link's score can differ in its sixth decimal from one batch to another. So chunks depend on
the input alone, and workers, shards, Ray and resumed runs all give the model the same ones.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..errors import InputError
from ..formats import Record
from ..links import WordAlignment

Chunk = list[Record]
Pairs = list[tuple[tuple[str, ...], tuple[str, ...]]]

PAIRS_PER_CHUNK = 256
_WORDS_PER_CHUNK = 50_000


def chunked(records: Iterable[Record], size: int = PAIRS_PER_CHUNK) -> Iterator[Chunk]:
    chunk: Chunk = []
    pairs = words = 0
    for record in records:
        chunk.append(record)
        pairs += not record.heading
        words += len(record.source) + len(record.target)
        if pairs >= size or words >= _WORDS_PER_CHUNK:
            yield chunk
            chunk, pairs, words = [], 0, 0
    if chunk:
        yield chunk


def pairs_of(chunk: Chunk) -> Pairs:
    """The pairs that need the model, with accents composed."""
    return [(_composed(r.source), _composed(r.target)) for r in chunk if r.source and r.target]


def with_alignments(chunk: Chunk, alignments: list[WordAlignment]) -> Chunk:
    """Put the alignments of `pairs_of(chunk)` back in their records."""
    found = iter(alignments)
    return [
        replace(r, alignment=next(found) if r.source and r.target else WordAlignment())
        if not (r.heading or r.error)
        else r
        for r in chunk
    ]


@dataclass(frozen=True)
class Shard:
    """The `index`th, from 1, of `count` runs of consecutive chunks."""

    index: int = 1
    count: int = 1

    @classmethod
    def parse(cls, text: str) -> "Shard":
        match = re.fullmatch(r"(\d+)/(\d+)", text)
        if not match or not 1 <= int(match[1]) <= int(match[2]):
            raise InputError(f"--shard takes i/n with i from 1 to n, as in 1/4; not {text!r}")
        return cls(int(match[1]), int(match[2]))

    def bounds(self, chunks: int) -> tuple[int, int]:
        """The first chunk and the one after the last. Earlier shards take the odd ones."""
        start, stop = (-(-chunks * k // self.count) for k in (self.index - 1, self.index))
        return start, stop


def _composed(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", word) for word in words)
