"""The unit of work.

A link's score can differ in its sixth decimal from one batch to another. So chunks depend on
the input alone, and workers, shards, Ray and resumed runs all give the model the same ones.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from ..errors import InputError
from ..formats import Record
from ..links import WordAlignment, WordScores

Chunk = list[Record]
Pairs = list[tuple[tuple[str, ...], tuple[str, ...]]]
Found = tuple[tuple[tuple[int, int, float], ...], WordScores | None]
"""A pair's links and its words' scores, without the words, which a worker need not send back."""

PAIRS_PER_CHUNK = 256
# A model sorts a chunk by length, so a larger one has less padding and fills larger batches.
_PAIRS_PER_INSTANT_CHUNK = 1024
_PAIRS_PER_GPU_CHUNK = 4096
_WORDS_PER_CHUNK = 50_000


def chunk_size_for(*, instant: bool) -> int:
    return _PAIRS_PER_INSTANT_CHUNK if instant else PAIRS_PER_CHUNK


def chunked(records: Iterable[Record], size: int = PAIRS_PER_CHUNK) -> Iterator[Chunk]:
    most_words = _WORDS_PER_CHUNK * max(1, size // 1024)
    chunk: Chunk = []
    pairs = words = 0
    for record in records:
        chunk.append(record)
        pairs += not record.heading
        words += len(record.source) + len(record.target)
        if pairs >= size or words >= most_words:
            yield chunk
            chunk, pairs, words = [], 0, 0
    if chunk:
        yield chunk


def joined_for_gpu(chunks: Iterator[Chunk], size: int) -> Iterator[Chunk]:
    """Join chunks only after shards and resuming have counted them, so that any device can."""
    while group := list(islice(chunks, max(1, _PAIRS_PER_GPU_CHUNK // size))):
        yield list(chain.from_iterable(group))


def pairs_of(chunk: Chunk) -> Pairs:
    """The pairs that need the model, with accents composed."""
    return [(_composed(r.source), _composed(r.target)) for r in chunk if r.source and r.target]


def with_links(chunk: Chunk, links: list[Found]) -> Chunk:
    """Put the links of `pairs_of(chunk)` back in their records."""
    found = iter(links)

    def linked(record: Record) -> Record:
        words = (record.source, record.target)
        if all(words):
            triples, scores = next(found)
        else:
            triples, scores = (), ((0.0,) * len(words[0]), (0.0,) * len(words[1]))
        return record.relinked(WordAlignment.from_sorted(triples, words, scores))

    return [record if record.heading or record.error else linked(record) for record in chunk]


def lines_of(*chunks: Chunk) -> str:
    """Where consecutive chunks are in the input, for a message."""
    first, last = chunks[0][0].place, chunks[-1][-1].place
    return first if first == last else f"{first} to {last.rpartition(', ')[2]}"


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
    if unicodedata.is_normalized("NFC", " ".join(words)):
        return words
    return tuple(unicodedata.normalize("NFC", word) for word in words)
