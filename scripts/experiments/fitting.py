"""Fine-tuning and scoring a model where spaCy is not installed."""

from collections.abc import Iterator, Sequence
from random import Random

from spacy_wordalign.formats import Record
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.metrics import AlignmentScores
from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.optimizer import Stepper
from spacy_wordalign.nn.runner import align, learn

from ..corpora.gold import texts


def fit(
    model: Aligner,
    records: Sequence[Record],
    *,
    steps: int,
    batch_size: int,
    learning_rate: float,
    encoder_rate: float,
    warmup_steps: int,
) -> Iterator[int]:
    """Train with a linear schedule, and yield each step's number after its update."""
    random, stepper = Random(0), Stepper(model, encoder_rate)
    waiting: list[Record] = []
    for step in range(1, steps + 1):
        if len(waiting) < batch_size:
            waiting += random.sample(records, len(records))
        batch, waiting = waiting[:batch_size], waiting[batch_size:]
        learn(model, texts(batch), [gold_of(record) for record in batch])
        stepper.step(learning_rate * min(step / warmup_steps, 1 - (step - 1) / steps))
        yield step


def gold_of(record: Record) -> WordAlignment:
    if record.alignment is None:
        raise ValueError(f"{record.place} has no gold links.")
    return record.alignment


def micro_scores(predicted: Sequence[WordAlignment], records: Sequence[Record]) -> AlignmentScores:
    scores = AlignmentScores()
    for links, record in zip(predicted, records, strict=True):
        scores.add(links, gold_of(record))
    return scores


def error_rate(model: Aligner, records: list[Record]) -> float:
    return 100 * micro_scores(align(model, texts(records)), records).aer


def print_row(*cells: object, header: bool = False) -> None:
    """A row of a Markdown table."""
    line = " | ".join(f"{x:.1f}" if isinstance(x, float) else str(x) for x in cells)
    rule = "\n| --- " + "| ---: " * (len(cells) - 1) + "|"
    print(f"\n| {line} |{rule}" if header else f"| {line} |", flush=True)
