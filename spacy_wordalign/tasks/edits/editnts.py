"""The EditNTS expert program with replacements (Lan, Jiang and Xu 2021, Appendix A)."""

from __future__ import annotations

from ast import literal_eval
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ...links import WordAlignment
from ..aligned import target_and_links
from .blocks import blocks

if TYPE_CHECKING:
    from spacy.tokens import Doc


def editnts_program(doc: Doc) -> list[str]:
    """The labels of Lan, Jiang and Xu (2021), Appendix A, that turn `doc` into its target.

    `KEEP` copies a source word and `DEL` drops one. `ADD('word')` writes a word, which is quoted as
    in Python. `REPLACE-S` consumes one source word, and `REPLACE-E` ends the replacement. The paper
    shows only one-word replacements; here a `DEL` before `REPLACE-E` consumes each further word of
    a replaced phrase.

    The program follows a shortest edit path, adding before it deletes, and replaces where the next
    words of both sides are linked. As in the paper's Table 7, other paraphrases become plain `ADD`
    and `DEL`, and so do moves.
    """
    target, alignment = target_and_links(doc)
    return program_for([t.text for t in doc], [t.text for t in target], alignment)


def program_for(source: Sequence[str], target: Sequence[str], links: WordAlignment) -> list[str]:
    starts = {(block.source.start, block.target.start): block for block in blocks(links)}
    program = []
    i = j = 0
    for kept_i, kept_j in [*_common_words(source, target), (len(source), len(target))]:
        while j < kept_j:
            block = starts.get((i, j))
            if block and block.source.stop <= kept_i and block.target.stop <= kept_j:
                program += ["REPLACE-S", *(f"ADD({target[k]!r})" for k in block.target)]
                program += ["DEL"] * (len(block.source) - 1) + ["REPLACE-E"]
                i, j = block.source.stop, block.target.stop
            else:
                program.append(f"ADD({target[j]!r})")
                j += 1
        program += ["DEL"] * (kept_i - i) + ["KEEP"]
        i, j = kept_i + 1, kept_j + 1
    return program[:-1]


def apply_editnts(source: Doc | Sequence[str], program: Iterable[str]) -> list[str]:
    """The words that `program` writes. It is a ValueError unless it consumes the whole source."""
    words = iter([str(word) for word in source])
    result = []
    for position, label in enumerate(program):
        if label in ("KEEP", "DEL", "REPLACE-S"):
            word = next(words, None)
            if word is None:
                raise ValueError(f"Label {position}, {label}, is past the end of the source.")
            if label == "KEEP":
                result.append(word)
        elif label != "REPLACE-E":
            result.append(_added_word(label, position))
    if left := len(list(words)):
        raise ValueError(f"The program ends with {left} of the source's words unread.")
    return result


def _added_word(label: str, position: int) -> str:
    try:
        word = literal_eval(label[3:]) if label.startswith("ADD(") else None
    except (SyntaxError, ValueError):
        word = None
    if not isinstance(word, str):
        raise ValueError(f"Label {position}, {label!r}, is not an EditNTS label.")
    return word


def _common_words(source: Sequence[str], target: Sequence[str]) -> list[tuple[int, int]]:
    """A longest common subsequence, bit-parallel so that long documents fit in memory."""
    masks: dict[str, int] = {}
    for j, word in enumerate(target):
        masks[word] = masks.get(word, 0) | 1 << j
    full = (1 << len(target)) - 1
    rows = [full]  # bit j of row i is clear where target[j] lengthens the match with source[:i]
    for word in source:
        matches = rows[-1] & masks.get(word, 0)
        rows.append(((rows[-1] + matches) | (rows[-1] - matches)) & full)
    pairs = []
    i, j = len(source), len(target)
    while i and j:
        if source[i - 1] == target[j - 1]:
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif rows[i] >> (j - 1) & 1:
            j -= 1
        else:
            i -= 1
    return pairs[::-1]
