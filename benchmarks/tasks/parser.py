"""The guide's recipe at full size: a French tagger and parser that never see a French label.

They train on the trees that `wordalign project` gives PUD's first 800 French sentences, and are
scored on the gold trees of the other 199, with gold tokens and without punctuation.
"""

import argparse
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.tokens import Doc

from benchmarks.tasks.cached_aligner import DATA
from benchmarks.tasks.trees import scores
from spacy_wordalign.formats.labelled.reading import read_corpus

TREEBANKS = DATA / "pud" / "en-fr"
TRAINING_SENTENCES = 800
RECIPE = [
    "spacy_wordalign.cli project en.conllu target.conllu -o fr.spacy --preset {preset}"
    " --attr dep --attr pos --one-to-one --fill",
    "spacy init config parser.cfg --lang fr --pipeline morphologizer,parser",
    "spacy train parser.cfg -o parser --paths.train fr.spacy --paths.dev fr.spacy"
    " --corpora.train.gold_preproc true --corpora.dev.limit 20 --training.max_steps {steps}",
]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--preset", default="default")
    options.add_argument("--steps", type=int, default=800)
    args = options.parse_args()
    with TemporaryDirectory() as name:
        for file in ("en.conllu", "target.conllu"):
            sentences = (TREEBANKS / file).read_bytes().split(b"\n\n")[:TRAINING_SENTENCES]
            Path(name, file).write_bytes(b"\n\n".join(sentences))
        for line in RECIPE:
            words = [word.format(**vars(args)) for word in line.split()]
            subprocess.run([sys.executable, "-m", *words], cwd=name, check=True)
        evaluate(spacy.load(Path(name, "parser", "model-last")))


def evaluate(nlp: spacy.Language) -> None:
    pairs = []
    for gold in list(read_corpus(TREEBANKS / "target.conllu"))[TRAINING_SENTENCES:]:
        doc = nlp(Doc(nlp.vocab, words=gold.tokenized.words, spaces=gold.tokenized.spaces))
        found = {
            "head": [0 if token.head == token else token.head.i + 1 for token in doc],
            "dep": [token.dep_ for token in doc],
            "pos": [token.pos_ for token in doc],
        }
        pairs.append((replace(gold, attributes=found), gold))
    print("UAS {:.1f}, LAS {:.1f}, UPOS {:.1f}".format(*scores(pairs)))


if __name__ == "__main__":
    main()
