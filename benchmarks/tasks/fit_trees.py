"""Fit the weights in tasks/projection/trees.py on PUD's first 200 sentences, and print them.

Each sentence counts twice: with its weak links, and without them.
"""

from collections.abc import Iterator

import numpy

from benchmarks.tasks.cached_aligner import parser, pipeline
from benchmarks.tasks.fit_boundaries import Example, fit
from benchmarks.tasks.trees import LANGS, Aligned, aligned
from spacy_wordalign.tasks.projection.placement import LinkIndex
from spacy_wordalign.tasks.projection.projector import USUAL_THRESHOLD
from spacy_wordalign.tasks.projection.trees import Features, Sentence, Tree


def examples(data: list[Aligned]) -> Iterator[Example]:
    for source, gold, links in data:
        tree, words = Tree(source.heads(), source.attributes["dep"]), gold.tokenized.words
        for threshold in (0, USUAL_THRESHOLD):
            rows = LinkIndex(link for link in links if link.score > threshold).by_target
            sentence = Sentence(tree, words, [rows[j] for j in range(len(words))])
            features = numpy.stack(sentence.features(), -1)
            for j, head in enumerate(gold.heads()):
                if gold.attributes["pos"][j] != "PUNCT":
                    yield features[j], head


def main() -> None:
    options = parser(__doc__, "sentences")
    options.add_argument("--langs", nargs="+", default=LANGS)
    args = options.parse_args()
    aligner = pipeline(args.preset, args.cache).get_pipe("word_aligner")
    parts = (aligned(aligner, lang, "dev", args.limit) for lang in args.langs)
    print("WEIGHTS =", Features(*fit([example for part in parts for example in examples(part)])))


if __name__ == "__main__":
    main()
