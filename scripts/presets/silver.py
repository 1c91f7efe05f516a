"""Let a teacher preset label NTREX, for a smaller model to learn from."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import spacy
from spacy.util import minibatch
from tqdm import tqdm

from spacy_wordalign.formats import Record, read_records, write_records
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.training.command import run

from . import ntrex

# NTREX code: spaCy's tokenizer, and the language's share of the pairs. Small encoders are weakest
# in Chinese and Japanese.
_OTHERS = "arb ces deu ell fas fin fra heb hin ind ita kor nld pol por ron rus spa swa tur ukr vie"
_LANGUAGES = {"jpn": ("ja", 10), "zho-CN": ("zh", 8)} | dict.fromkeys(_OTHERS.split(), ("xx", 1))
_DOUBTFUL, _SURE = 0.35, 0.55


def _pairs(count: int) -> Iterator[tuple[list[str], list[str]]]:
    random, lines = Random(0), ntrex.training_lines()
    shares = sum(share for _, share in _LANGUAGES.values())
    english = spacy.blank("en")
    for language, (code, share) in _LANGUAGES.items():
        config = {"nlp": {"tokenizer": {"segmenter": "jieba"}}} if code == "zh" else {}
        other = spacy.blank(code, config=config)
        for line in random.sample(lines, count * share // shares):
            yield (
                [token.text for token in english(ntrex.sentences("eng")[line])],
                [token.text for token in other(ntrex.sentences(language)[line])],
            )


def main(output: Path, teacher: str = "binaryalign", pairs: int = 1200) -> None:
    """Write OUTPUT, in JSONL. Doubtful links become possible ones, which the loss leaves out.

    The file is a cache: a run goes on from the pairs that it holds.
    """
    config = {"preset": teacher, "threshold": _DOUBTFUL}
    aligner: Any = spacy.blank("xx").add_pipe("word_aligner", config=config)
    records = list(read_records(output)) if output.exists() else []
    output.parent.mkdir(parents=True, exist_ok=True)
    for batch in minibatch(tqdm(list(_pairs(pairs))[len(records) :], unit="pair"), 200):
        for (source, target), links in zip(batch, aligner.align_words(batch), strict=True):
            sure = [link[:2] for link in links if link.score >= _SURE]
            gold = WordAlignment(sure, possible=links.pairs)
            records.append(Record(tuple(source), tuple(target), gold))
        write_records(output, records)


if __name__ == "__main__":
    run(main)
