"""Fit the weights of the sentence matcher on MAC dev and on documents built from NTREX."""

import argparse
from itertools import chain

import numpy
import spacy
import torch

from benchmarks.tasks import ntrex_documents
from benchmarks.tasks.sentences import mac
from spacy_wordalign.nn.long_input.matching import BLOCK, Matcher, Segments, Weights
from spacy_wordalign.nn.long_input.path import SHAPES
from spacy_wordalign.nn.long_input.similarity import Similarity
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.nn.runner import align_document
from spacy_wordalign.tasks.sentences.linked import LinkCoverage

NUDGE, RATE = 2.5, 0.06


class Recorded(Matcher):
    """Keeps each block's terms, and adds one that is 1/2 for a true group and -1/2 for others."""

    def __init__(self, words, bounds, evidence, gold):
        joins = (numpy.ones(len(own) - 1) for own in bounds)
        super().__init__(*map(Segments, words, bounds, joins), evidence)
        self.gold, self.blocks = gold, {}

    def block(self, start, position):
        if start not in self.blocks:
            cuts, terms = super().block(start, position)
            truth = numpy.full_like(terms[:1], -0.5)
            for rows, columns in self.gold:
                if 0 <= rows[-1] - start < BLOCK and (shape := (len(rows), len(columns))) in SHAPES:
                    truth[0, rows[-1] - start, SHAPES.index(shape), cuts == columns[-1] + 1] = 0.5
            self.blocks[start] = cuts, numpy.concatenate([terms, truth])
        return self.blocks[start]

    def totals(self, weights, nudge):
        """The sum of each term over the best path."""
        found = numpy.zeros(len(weights) + 1)
        for rows, columns, _ in chain(*self.search([*weights, nudge]).runs(self.columns)):
            cuts, terms = self.blocks[rows[-1] - rows[-1] % BLOCK]
            shape = SHAPES.index((len(rows), len(columns)))
            found += terms[:, rows[-1] % BLOCK, shape, cuts.searchsorted(columns.stop)]
        return found


def by_similarity(model, document):
    pair = Pair(*map(model.encoder.tokenizer.encode, document.tokens))
    sides = zip(pair[:2], document.bounds, strict=True)
    bounds = [numpy.searchsorted(side.positions, own) for side, own in sides]
    words = pair.source.words, pair.target.words
    return Recorded(words, bounds, Similarity(model, pair, bounds), document.gold)


def by_links(model, document):
    links = align_document(model, document.tokens, document.starts)
    bounds = list(map(numpy.array, document.bounds))
    return Recorded(document.tokens, bounds, LinkCoverage(links, bounds), document.gold)


def strict_f1(matchers, weights):
    right = count = 0
    for matcher in matchers:
        groups = matcher.search([*weights, 0]).groups(matcher.columns)
        found = {(tuple(x.source), tuple(x.target)) for x in groups}
        right, count = right + len(found & matcher.gold), count + len(found) + len(matcher.gold)
    return 2 * right / count


def fit(matchers, start, steps):
    """Direct loss minimisation (McAllester, Hazan and Keshet 2010), with Adam's step sizes."""
    weights, mean, square, history = numpy.array(start), 0, 0, []
    scale = RATE * abs(weights).clip([0, 0.1, 1, 1, 1, 1])
    for step in range(1, steps + 1):
        slope = sum(x.totals(weights, NUDGE) - x.totals(weights, -NUDGE) for x in matchers)[:-1]
        mean, square = 0.6 * mean + 0.4 * slope, 0.9 * square + 0.1 * slope**2
        weights = weights + scale * mean / numpy.sqrt(square / (1 - 0.9**step) + 1e-9)
        history.append(weights)
    return Weights(*numpy.mean(history[-steps // 4 :], 0).round(2).tolist())


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evidence", choices=["similarity", "links"])
    parser.add_argument("--preset", default="default")
    parser.add_argument("--limit", type=int, help="The most documents of each kind.")
    parser.add_argument("--steps", type=int, default=20)
    args = parser.parse_args()
    model = spacy.blank("xx").add_pipe("word_aligner", config={"preset": args.preset}).module.eval()
    record = by_links if args.evidence == "links" else by_similarity
    news = [ntrex_documents.build(languages, 0) for languages in ntrex_documents.LANGUAGE_PAIRS]
    sets = [[record(model, x) for x in kind[: args.limit]] for kind in (mac("dev"), news)]
    now = sets[0][0].evidence.weights
    for x in sets[0] + sets[1]:
        x.totals(now, 0)  # so that the blocks lie along the best path
    for weights in now, fit(sets[0] + sets[1], now, args.steps):
        print(
            weights, "MAC dev {:.3f}, NTREX {:.3f}".format(*(strict_f1(x, weights) for x in sets))
        )


if __name__ == "__main__":
    main()
