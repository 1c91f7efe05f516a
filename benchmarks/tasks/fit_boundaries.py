"""Fit the weights in tasks/projection/unspaced.py on XQuAD's first 40 paragraphs, and print them.

Each Chinese and Thai answer counts twice: as it is, and without the spaces at its edges.
"""

from collections.abc import Iterator

import numpy

from benchmarks.tasks.cached_aligner import parser, pipeline
from benchmarks.tasks.xquad import Paragraph, aligned, without_hints
from spacy_wordalign.tasks.projection.placement import LinkIndex
from spacy_wordalign.tasks.projection.unspaced import Candidates, Features
from spacy_wordalign.tokenization.text import TokenizedText

L2 = 1.0
STEPS = 20

Example = tuple[numpy.ndarray, int]
"""The candidates' features, and the row of the right one."""


def examples(paragraphs: list[Paragraph]) -> Iterator[Example]:
    for doc, answers, golds in paragraphs:
        source, given, index = (
            TokenizedText.from_doc(doc),
            TokenizedText.from_doc(doc._.target),
            LinkIndex(doc._.alignment),
        )
        for answer, gold in zip(answers, golds, strict=True):
            span = source.run(*answer)
            if any(index.by_source[i] for i in span):
                for target, offsets in ((given, gold), without_hints(given, gold)):
                    candidates = Candidates(source, target, index, span, ())
                    if (run := target.run(*offsets)) in candidates.runs:
                        yield candidates.features(), candidates.runs.index(run)


def fit(data: list[Example]) -> list[float]:
    """Maximise the softmax likelihood of the right rows by damped Newton steps."""
    weights = numpy.zeros(data[0][0].shape[1])
    for _ in range(STEPS):
        gradient, hessian = L2 * weights, L2 * numpy.eye(len(weights))
        for features, right in data:
            scores = features @ weights
            shares = numpy.exp(scores - scores.max())
            shares /= shares.sum()
            mean = shares @ features
            gradient = gradient + mean - features[right]
            hessian += (features.T * shares) @ features - numpy.outer(mean, mean)
        step = numpy.linalg.solve(hessian, gradient)
        weights -= step / max(1, 1.5 * abs(step).max())
    return weights.round(1).tolist()


def main() -> None:
    args = parser(__doc__, "paragraphs").parse_args()
    nlp = pipeline(args.preset, args.cache)
    parts = (aligned(nlp, lang, "dev", args.limit) for lang in ("zh", "th"))
    print("WEIGHTS =", Features(*fit([example for part in parts for example in examples(part)])))


if __name__ == "__main__":
    main()
