"""Scoring a model on records, and printing the papers' tables."""

from collections.abc import Sequence

from spacy_wordalign.formats import Record
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.metrics import AlignmentScores, MacroScores
from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.runner import align

from ..corpora.gold import texts


def gold_of(record: Record) -> WordAlignment:
    if record.alignment is None:
        raise ValueError(f"{record.place} has no gold links.")
    return record.alignment


def micro_scores(predicted: Sequence[WordAlignment], records: Sequence[Record]) -> AlignmentScores:
    scores = AlignmentScores()
    for links, record in zip(predicted, records, strict=True):
        scores.add(links, gold_of(record))
    return scores


def macro_scores(
    predicted: Sequence[WordAlignment], records: Sequence[Record]
) -> tuple[float, float]:
    """F1 and exact match in percent, in the Sure+Poss setting."""
    scores = MacroScores(possible=True)
    for links, record in zip(predicted, records, strict=True):
        scores.add(links, gold_of(record), record.source, record.target)
    return 100 * scores.to_dict()["f1"], 100 * scores.to_dict()["exact_match"]


def error_rate(model: Aligner, records: list[Record]) -> float:
    return 100 * micro_scores(align(model, texts(records)), records).aer


def print_row(*cells: object, header: bool = False) -> None:
    """A row of a Markdown table."""
    line = " | ".join(f"{x:.1f}" if isinstance(x, float) else str(x) for x in cells)
    rule = "\n| --- " + "| ---: " * (len(cells) - 1) + "|"
    print(f"\n| {line} |{rule}" if header else f"| {line} |", flush=True)
