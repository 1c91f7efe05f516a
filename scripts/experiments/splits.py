"""Corpora for the papers' experiments.

Latouche, Carbonneau and Swanson (2024) have other splits and other pre-training data.
"""

from pathlib import Path

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats import Record, read_records
from spacy_wordalign.training.command import run
from spacy_wordalign.training.prepare import write_corpus

from ..corpora import gold
from ..corpora.fetch import fetch
from .decoys import with_decoys
from .loose_words import with_loose_words

# How many of a set's first pairs may be trained on. The sizes for roen and enfr are the paper's.
TRAINING_PAIRS = {"roen": 150, "enfr": 300, "zhen": 300, "jaen": 400}


def _classic(name: str) -> list[Record]:
    if name not in TRAINING_PAIRS:
        raise InputError(f"There is no set {name!r}. Choose from: {', '.join(TRAINING_PAIRS)}.")
    return gold.one_based(fetch("classic") / name)


def main(
    output: Path, pair: str = "roen", zero_shot: bool = False, shots: int = 0, holdout: float = 0.2
) -> None:
    """Train on a classic set's first pairs (only --shots of them, unless 0) and test on the rest.

    With --zero-shot, train on Alibi (French and English) and test on the whole set.
    --pair mtref writes MTRef's training and dev pairs, with possible links as sure ones.
    --pair czenali writes CzEnAli with loose words and decoys, and the Swedish gold as dev pairs.
    """
    if pair == "czenali":
        train = with_decoys(with_loose_words(gold.czenali()))
        return write_corpus(output, train, gold.swedish(), holdout=0)
    if pair == "mtref":
        sets = (gold.without_doubt(gold.multimwa(f"mtref-{x}")) for x in ("train", "dev"))
        return write_corpus(output, *sets, holdout=0)
    records = _classic(pair)
    size = TRAINING_PAIRS[pair]
    if not 0 <= shots <= size:
        raise InputError(f"{pair} has {size} training pairs, so shots cannot be {shots}.")
    if zero_shot:
        train, test = list(read_records(fetch("alibi"))), records
    else:
        train, test = records[: shots or size], records[size:]
    write_corpus(output, train, test=test, holdout=holdout)


if __name__ == "__main__":
    run(main)
