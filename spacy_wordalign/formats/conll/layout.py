"""Which column of a CoNLL file holds what, judged from the file's first sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..labelled.tag_schemes import TAG

Row = Sequence[str]

TOKEN_ID = re.compile(r"\d{1,9}([-.]\d+)?")
UNIVERSAL_POS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"}
    | {"PROPN", "PUNCT", "SCONJ", "SPACE", "SYM", "VERB", "X"}
)
_CONLLU_WIDTH = 10
_CONLLU_ATTRIBUTES = {
    "UPOS": "pos",
    "XPOS": "tag",
    "FEATS": "morph",
    "HEAD": "head",
    "DEPREL": "dep",
}
_CHUNK = re.compile(r"O|.[-_](NP|VP|PP|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP|NC|VC|PC)")
_MOSTLY = 0.9


class Layout(NamedTuple):
    """Column numbers, from 0. `attributes` has those of "pos", "tag", "morph", "head" and "dep"."""

    width: int
    numbered: bool
    word: int
    labels: tuple[int, ...]
    attributes: dict[str, int]
    misc: int | None = None


def find_layout(sentences: Sequence[Sequence[Row]], names: Sequence[str] = ()) -> Layout:
    """`names` are the columns that a CoNLL-U Plus file declares."""
    width = len(names) or Counter(len(r) for rows in sentences for r in rows).most_common(1)[0][0]
    columns = list(zip(*(r for rows in sentences for r in rows if len(r) == width), strict=True))
    labels = [k for k, cells in enumerate(columns) if k and _holds_labels(cells)]
    if "FORM" in names:
        attributes = {a: names.index(n) for n, a in _CONLLU_ATTRIBUTES.items() if n in names}
        word, misc = names.index("FORM"), names.index("MISC") if "MISC" in names else None
        others = tuple(k for k in labels if k not in (word, *attributes.values()))
        return Layout(width, names[0] == "ID", word, others, attributes, misc)
    if width == 2 and not labels and all(map(TAG.fullmatch, columns[0])):
        return Layout(width, False, 1, (0,), {})
    numbered = width > 1 + (1 in labels) and _is_numbered(sentences, width)
    word = int(numbered)
    if numbered and width >= _CONLLU_WIDTH:
        attributes = {"pos": 3, "tag": 4, "morph": 5, "head": 6, "dep": 7}
        return Layout(width, True, word, tuple(k for k in labels if k > 8), attributes, 9)
    labels = [k for k in labels if k > word]
    attributes = {}
    if word + 1 < min(labels, default=width):
        attributes["tag"] = word + 1
        if set(columns[word + 1]) <= UNIVERSAL_POS | {"_"}:
            attributes["pos"] = word + 1
    # CoNLL 2003 has syntactic chunks between the parts of speech and the entities.
    if attributes and len(labels) > 1 and _holds_chunks(columns[labels[0]]):
        del labels[0]
    return Layout(width, numbered, word, tuple(labels), attributes)


def _holds_labels(cells: Sequence[str]) -> bool:
    given = [cell for cell in cells if cell not in ("_", "-")]
    return bool(given) and 2 * sum(bool(TAG.fullmatch(cell)) for cell in given) >= len(given)


def _holds_chunks(cells: Sequence[str]) -> bool:
    chunks = [bool(_CHUNK.fullmatch(cell)) for cell in cells if cell != "O"]
    return sum(chunks) > len(chunks) / 2


def _is_numbered(sentences: Sequence[Sequence[Row]], width: int) -> bool:
    """Whether the first column counts tokens or sentences, and is not words that are numbers."""
    firsts = [row[0] for rows in sentences for row in rows]
    if sum(bool(TOKEN_ID.fullmatch(cell)) for cell in firsts) < _MOSTLY * len(firsts):
        return False
    steps = [
        0 <= after - before <= 1
        for rows in sentences
        for before, after in pairwise(int(r[0]) for r in rows if re.fullmatch(r"\d{1,9}", r[0]))
    ]
    return width >= _CONLLU_WIDTH or sum(steps) > len(steps) / 2
