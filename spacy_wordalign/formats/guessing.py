"""Which format an input has, from its extension and its first lines."""

import re
from collections import Counter

from .conll import reading as conll
from .kinds import refuse_binary, refuse_other_kinds
from .lines import giza, naacl, pharaoh
from .lines.numbering import without_numbers
from .registry import READABLE, format_of
from .source import Source
from .tables.delimiters import has_header

_XML_ROOT = re.compile(r"(?s)\s*(?:(?:<\?.*?\?>|<!--.*?-->)\s*)*+<(?:!DOCTYPE\s+)?(?:\w+:)?(\w+)")
_PO_ENTRY = re.compile(r'(?m)^msgid\s+"')
_ENTITY_TAG = re.compile(r"O|[BI][-_][^\W\d].*|[MESLU]-[A-Z_]{3,}")
_POS_TAG = re.compile(
    "ADJ|ADP|ADV|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|VERB"  # universal
    "|CC|CD|DT|IN|JJ[RS]?|MD|NNP?S?|PRP|RB|TO|VB[DGNPZ]?"  # Penn Treebank
)
_JSON_OBJECT = re.compile(r'\s*\{\s*"(?:[^"\\]|\\.)*+"\s*:')


def guess_format(source: Source, default: str) -> str:
    """Raises if the input is of a known kind that is not read."""
    named = format_of(f"name{source.suffix}")
    if named == "spacy" or source.head.startswith(b"x\x9c"):
        return "spacy"
    refuse_binary(source)
    root = _XML_ROOT.match(source.head_text)
    if root and root[1] in ("tmx", "xliff"):
        return root[1]
    if named in ("jsonl", "tmx", "xliff"):
        return named
    lines = source.head_lines()
    if _PO_ENTRY.search("\n".join(lines)) or (named == "po" and _only_comments(lines)):
        return "po"
    refuse_other_kinds(source)
    if lines and giza.COMMENT.match(lines[0]):
        return "giza"
    # `train.bio` may well be biomedical text.
    if (named in ("conll", "conllu") and source.suffix != ".bio") or _is_conll(source):
        return "conll"
    links = pharaoh.count_link_lines(lines)
    filled = sum(bool(pharaoh.split_scores(line)[0]) for line in without_numbers(lines))
    if links == filled > 0 and (default == "pharaoh" or named not in ("tsv", "csv")):
        return "pharaoh"
    if named in ("tsv", "csv"):
        return named
    votes = {
        "jsonl": sum(bool(_JSON_OBJECT.match(line)) for line in lines),
        "pharaoh": links,
        "bitext": sum("|||" in line for line in lines),
        "naacl": sum(bool(naacl.LINE.fullmatch(line)) for line in lines),
        "tsv": sum("\t" in line for line in lines),
    }
    best = max(votes, key=votes.__getitem__)
    if votes[best]:
        return best
    if has_header(lines):
        return "csv"
    return named if named in READABLE and named not in ("conll", "po") else default


def _is_conll(source: Source) -> bool:
    """A few short lines with "U-Bahn" or "I-95" in them must not pass for labelled words."""
    lines = source.head_lines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    if 2 * sum(len(row) >= 10 and "_" in row for row in rows) > len(rows):
        return conll.looks_like_conll(source)
    ((width, count),) = Counter(map(len, rows)).most_common(1) or [(0, 0)]
    if len(rows) < 2 or count < 0.8 * len(rows) or not 1 < width < 12 or "|||" in source.head_text:
        return False
    has_sentences = bool(re.search(r"\S\s*\n[ \t\r]*\n", source.head_text))
    tags = (_ENTITY_TAG, _POS_TAG) if has_sentences else (_ENTITY_TAG,)
    tagged = sum(any(tag.fullmatch(cell) for cell in row[1:] for tag in tags) for row in rows)
    return 2 * tagged > len(rows) and not has_header(lines)


def _only_comments(lines: list[str]) -> bool:
    return all(line.startswith("#") for line in lines)
