"""GIZA++'s A3 files: a comment, the target, and each source word with its links, from 1."""

import re
from collections.abc import Iterator

from ...errors import InputError
from ...links import WordAlignment
from ..record import Record, excerpt, split_words
from ..source import Source

COMMENT = re.compile(
    r"\s*# Sentence pair \(([0-9]+)\)(?: source length ([0-9]+) target length ([0-9]+))?"
)


def read(source: Source, gold_reversed: bool) -> Iterator[Record]:
    """A file from the reverse run has its sentences the other way round, as well as its links."""
    lines = enumerate(source.lines(), 1)
    for number, line in lines:
        if not line.strip():
            continue
        place = source.place(number)
        if not (comment := COMMENT.match(line)):
            raise InputError(f"{place}: expected '# Sentence pair (N)', found {excerpt(line)}")
        (_, target), (last, linked) = next(lines, (0, "")), next(lines, (0, ""))
        if not last:
            raise InputError(f"{place}: the file ends inside this pair")
        try:
            source.check(target + linked)
            words, links = _linked_words(linked)
            sides = [words, split_words(target)]
            if comment[2] and [int(comment[2]), int(comment[3])] != list(map(len, sides)):
                found = f"{len(words)} source and {len(sides[1])} target words"
                raise ValueError(f"the pair has {found}, which are not the lengths in its comment")
        except ValueError as error:
            yield Record(place=place, error=str(error), number=comment[1])
        else:
            first, second = sides[::-1] if gold_reversed else sides
            yield Record(
                first,
                second,
                links,
                place,
                source_tokenized=True,
                target_tokenized=True,
                fixed_base=True,
                number=comment[1],
            )


def _linked_words(line: str) -> tuple[tuple[str, ...], WordAlignment]:
    words: list[str] = []
    links = []
    items = iter(split_words(line))
    for word in items:
        item = next(items, "") == "({" and next(items, "")
        while item and item.isdecimal() and int(item):
            if words:  # the first word is NULL
                links.append((len(words) - 1, int(item) - 1))
            item = next(items, "")
        if item != "})" or (not words and word != "NULL"):
            raise ValueError(f"expected 'NULL ({{ }}) word ({{ 1 2 }}) ...', found {excerpt(line)}")
        words.append(word)
    return tuple(words[1:]), WordAlignment(links)
