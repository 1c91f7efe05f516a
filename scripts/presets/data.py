"""Write the corpus that a preset trains on. Every pass over the data is spelled out in it."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats import Record, read_records
from spacy_wordalign.training.command import run
from spacy_wordalign.training.prepare import write_corpus

from ..corpora.fetch import fetch
from . import ntrex
from .augment import Gold, augment

_ALIBI_DEV = "ChatBotte_MasterCat"
# Gold standards differ on whether an article with no counterpart goes with its noun. Training on
# such links most of the time gives them middling scores, which a threshold can keep or drop.
_POSSIBLE_SHARE = 0.75


def _mtref(part: str) -> list[Record]:
    return list(read_records(fetch("multimwa") / f"mtref-{part}.tsv"))


def _alibi(*, dev: bool) -> list[Record]:
    stories = sorted(path for path in fetch("alibi").iterdir() if path.is_dir())
    return [
        x for story in stories if (story.name == _ALIBI_DEV) == dev for x in read_records(story)
    ]


def _all_sure(records: Sequence[Record]) -> list[Record]:
    """MultiMWA's Sure+Poss setting."""
    pairs = map(Gold.from_record, records)
    return [pair._replace(links=dict.fromkeys(pair.links, True)).to_record() for pair in pairs]


def _one_pass(records: Sequence[Record], random: Random, *, settle: bool = False) -> list[Record]:
    """Augmented records. `settle` makes each possible link sure or drops it."""
    pairs = [Gold.from_record(record) for record in records]
    if settle:
        for index, pair in enumerate(pairs):
            kept = (
                x for x, sure in pair.links.items() if sure or random.random() < _POSSIBLE_SHARE
            )
            pairs[index] = pair._replace(links=dict.fromkeys(kept, True))
    return [pair.to_record() for pair in augment(pairs, random)]


def main(preset: str, output: Path) -> None:
    """Write OUTPUT/train.spacy and dev.spacy for default, semicrf, binaryalign or fast."""
    random = Random(0)
    paraphrases = _mtref("train")
    if preset == "semicrf":
        write_corpus(output, paraphrases, _all_sure(_mtref("dev")[:400]), holdout=0)
        return

    if preset == "baseline":  # of benchmarks/binaryalign_cost.py, and too slow for a whole dev set
        write_corpus(output, ntrex.labelled("train"), ntrex.labelled("dev")[::50], holdout=0)
        return

    def labelled(*parts: str) -> list[Record]:
        return [x for part in parts for x in _one_pass(ntrex.labelled(part), random, settle=True)]

    if preset == "default":
        train = labelled("train", "train") + _one_pass(_alibi(dev=False), random)
        train += _one_pass(paraphrases, random) + paraphrases
    elif preset == "binaryalign":
        # A corrector learns little where the model that it corrects has seen the answers.
        train = labelled("stack", "stack") + random.sample(paraphrases, 100)
    elif preset == "fast":
        silver = list(read_records(output / "silver.jsonl"))
        train = labelled("train", "stack", "train", "stack") + _one_pass(_alibi(dev=False), random)
        train += _one_pass(silver, random) + silver + _one_pass(paraphrases[:1000], random)
    else:
        raise InputError(f"There is no preset {preset!r}.")
    dev = ntrex.labelled("dev") + _alibi(dev=True) + _all_sure(_mtref("dev")[:100])
    write_corpus(output, train, dev, holdout=0)


if __name__ == "__main__":
    run(main)
