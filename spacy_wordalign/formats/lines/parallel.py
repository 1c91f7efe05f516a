"""Two parallel files, each of plain lines, numbered lines, NAACL's `<s snum=N>` lines or CoNLL."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...errors import InputError
from ...tokenization.text import TokenizedText
from ..conll import reading as conll
from ..guessing import guess_format
from ..pairing import in_step
from ..record import BLANKS, Record, excerpt
from ..source import Source
from . import numbering
from .pharaoh import count_link_lines

SIDE_FORMATS = ("bitext", "naacl", "conll", "conllu")
_START = r"""\s*<s\s+snum\s*=\s*["']?([0-9]+)["']?\s*>"""
_SENTENCE = re.compile(rf"{_START}(.*)</s>\s*", re.I | re.S)


def read(source: Source, target: Source, format: str | None) -> Iterator[Record]:
    lefts, rights = read_side(source, format), read_side(target, format)
    for left, right in in_step(lefts, rights, source.name, target.name):
        if left.error or right.error:
            yield left if left.error else replace(right, number=left.number)
        else:
            yield Record(
                left.source,
                right.source,
                place=left.place,
                source_text=left.source_text or "",
                target_text=right.source_text or "",
                source_tokenized=left.source_tokenized,
                target_tokenized=right.source_tokenized,
                extra=left.extra,
                number=left.number,
            )


def read_side(source: Source, format: str | None = None) -> Iterator[Record]:
    """A record for each sentence, held as its source. The format `bitext` means plain lines."""
    if format == "bitext":
        return source.records(_line)
    if format not in SIDE_FORMATS:
        format = guess_format(source, "bitext")
    if format in ("conll", "conllu"):
        return map(_sentence, conll.read_words(source))
    if is_naacl_text(source):
        return numbering.numbered_records(source, _line, _split_naacl)
    _refuse_pairs(source, format)
    return numbering.records(source, _line)


def is_naacl_text(source: Source) -> bool:
    return any(re.match(_START, line, re.I) for line in source.head_lines()[:3])


def _refuse_pairs(source: Source, format: str) -> None:
    lines = numbering.without_numbers(source.head_lines())
    several = [line for line in lines if " " in line.strip()]
    if format == "pharaoh":
        held = "links (see --links)" * (2 * count_link_lines(several) > len(several))
    elif format == "bitext":
        held = "whole pairs" * (bool(lines) and all(" ||| " in line for line in lines))
    elif format == "tsv":
        held = "several columns" * (bool(lines) and all("\t" in line.strip() for line in lines))
    elif format == "csv":
        held = "quoted CSV cells" * any(line.startswith('"') for line in lines)
    elif format == "jsonl":
        held = "JSON" * (
            2 * sum(line.lstrip().startswith(("{", "[")) for line in lines) > len(lines)
        )
    else:
        held = format * (format not in ("naacl", "alibi"))
    if held:
        raise InputError(
            f"{source.name} holds {held}, where one side of the pairs is expected, a sentence "
            "a line; if that is what it has, pass --input-format text"
        )


def _line(line: str, place: str) -> Record:
    return Record.from_text(line, "", place=place)


def _split_naacl(line: str) -> tuple[str, str]:
    if not (match := _SENTENCE.fullmatch(line)):
        raise ValueError(f"expected '<s snum=N> words </s>', found {excerpt(line)}")
    return match[1], match[2].strip(BLANKS)


def _sentence(sentence: conll.Words) -> Record:
    return Record(
        tuple(sentence.words),
        place=sentence.place,
        source_text=TokenizedText.joined(sentence.words, sentence.spaces).text,
        source_tokenized=True,
    )


def refuse_lone_side(source: Source) -> Iterator[Record]:
    raise InputError(
        f"{source.name} holds one side of the pairs, as CoNLL or as <s snum=N> lines; name the "
        "other side with --target, or give its true format with --input-format"
    )
