"""How the CPU time of projection grows with ten times the text and ten times the spans.

No model runs. The links are right, missing, or right with a stray one to the far end.
"""

import argparse
import gc
import time
from collections.abc import Callable

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_wordalign import pair, project_offsets, project_spans, project_tokens

SENTENCE = ["Ada", "Lovelace", "saw", "the", "big", "old", "red", "bridge", "today", "."]
TARGETS = {"Chinese": list("艾达看了那座红桥今。")}
CASES = ["linked", "unlinked", "stray links", "Chinese"]
OPERATIONS: dict[str, Callable[[Doc], object]] = {
    "project_spans": project_spans,
    "project_offsets": lambda doc: project_offsets(
        doc, [(span.start_char, span.end_char) for span in doc.ents]
    ),
    "project_tokens": lambda doc: project_tokens(doc, "text", one_to_one=True),
}


def document(words: int, case: str) -> Doc:
    repeats = words // len(SENTENCE)
    doc = Doc(Vocab(), SENTENCE * repeats)
    doc.ents = [Span(doc, k, k + 2, "PER") for k in range(0, len(doc), len(SENTENCE))]
    links = [] if case == "unlinked" else [(k, k, 0.9) for k in range(len(doc))]
    if case == "stray links":
        links += [(span.start, len(doc) - 1 - span.start, 0.6) for span in doc.ents]
    pair(doc, Doc(Vocab(), TARGETS.get(case, SENTENCE) * repeats))._.alignment = links
    return doc


def seconds(operation: Callable[[Doc], object], doc: Doc) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        operation(doc)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--limit", type=int, default=20_000, help="words in the longer text")
    words = options.parse_args().limit
    print(f"| Case | {' | '.join(OPERATIONS)} |\n" + "| --- " * (len(OPERATIONS) + 1) + "|")
    for case in CASES:
        docs = [document(size, case) for size in (words // 10, words)]
        gc.collect()
        gc.freeze()  # or the longer run alone pays for a pass over all of spaCy's objects
        times = [[seconds(operation, doc) for doc in docs] for operation in OPERATIONS.values()]
        print(f"| {case} | {' | '.join(f'{b / a:.1f} ({b:.2f} s)' for a, b in times)} |")


if __name__ == "__main__":
    main()
