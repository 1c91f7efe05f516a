"""How the time to read `Token._.aligned` over a whole Doc grows with ten times the tokens.

It needs no model, and fails above 15 times.
"""

import argparse
import gc
import sys
import time

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_wordalign import pair

ALLOWED_GROWTH = 15


def seconds(tokens: int, case: str) -> float:
    vocab = Vocab()
    doc = pair(Doc(vocab, words=["word"] * tokens), Doc(vocab, words=["mot"] * tokens))
    doc._.alignment = [(k, tokens - 1 - k) for k in range(tokens)]
    if case == "after a merge":
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[:2])
    side = doc._.target if case == "target" else doc
    start = time.process_time()
    assert sum(len(token._.aligned) for token in side) == tokens
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=20_000, help="tokens in the larger Doc")
    limit = parser.parse_args().limit
    gc.freeze()  # a collection would otherwise add a walk over all of spaCy's and torch's objects
    growths = []
    for case in ("source", "target", "after a merge"):
        small, large = (min(seconds(n, case) for _ in range(5)) for n in (limit // 10, limit))
        growths.append(large / small)
        print(f"{case}: {small:.3f} s, then {large:.3f} s, {growths[-1]:.1f} times")
    sys.exit(max(growths) > ALLOWED_GROWTH)


if __name__ == "__main__":
    main()
