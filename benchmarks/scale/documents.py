"""Time and memory for one pair of very short sentences, and for a tenth of it."""

import argparse
import random
import resource
import sys
import time

import spacy

from scripts.presets import ntrex


def document(tokens):
    """Sentences of three words and a stop. Both sides are English, so that every one matches."""
    rng = random.Random(tokens)
    words = sorted(
        {word for line in ntrex.sentences("eng") for word in line.split() if word.isalpha()}
    )
    sentences = ([*rng.sample(words, 3), "."] for _ in range(tokens // 4))
    return [word for sentence in sentences for word in sentence]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--limit", type=int, default=50_000, help="Tokens in the longer pair.")
    args = parser.parse_args()
    aligner = spacy.blank("xx").add_pipe("word_aligner", config={"preset": args.preset})
    aligner.align_words([(document(200),) * 2])
    seconds = []
    for tokens in (args.limit // 10, args.limit):
        source = document(tokens)
        target = [word.lower() for word in source]
        start = time.process_time()
        (links,) = aligner.align_words([(source, target)])
        seconds.append(time.process_time() - start)
        right = sum((k, k) in links for k in range(len(source))) / len(source)
        print(f"{len(source):,} tokens: {seconds[-1]:.1f} CPU seconds, {right:.1%} linked rightly")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    print(f"Ten times the length takes {seconds[1] / seconds[0]:.1f} times as long.")
    print(f"The process's peak memory is {peak / 1e9:.2f} GB.")


if __name__ == "__main__":
    main()
