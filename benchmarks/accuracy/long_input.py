"""XL-WA sentences joined into one pair, against the same sentences one by one."""

import argparse

import spacy

from scripts.corpora import gold as gold_sets
from spacy_wordalign import WordAlignment
from spacy_wordalign.metrics import AlignmentScores


def join(records, source_order, target_order):
    """One pair from the sentences that each order names, and its gold links."""
    source, target, starts, links = [], [], {}, []
    for k in target_order:
        starts[k] = len(target)
        target += records[k].target
    for k in source_order:
        if k in starts:
            links += [(len(source) + i, starts[k] + j) for i, j in records[k].alignment.pairs]
        source += records[k].source
    return (source, target), WordAlignment(links)


def aer(predicted, golds):
    scores = AlignmentScores()
    for links, gold in zip(predicted, golds, strict=True):
        scores.add(links, gold)
    return 100 * scores.aer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--part", default="test", choices=["dev", "test"])
    parser.add_argument("--langs", nargs="+", default=["es", "hu", "ru"], choices=gold_sets.XL_WA)
    args = parser.parse_args()
    aligner = spacy.blank("xx").add_pipe("word_aligner", config={"preset": args.preset}).load()
    sets, every = gold_sets.xl_wa(args.part), list(range(50))
    orders = {
        "joined": every,
        "10 moved": every[:10] + every[20:] + every[10:20],
        "10 missing": every[:20] + every[30:],
        "45 missing": every[30:35],
    }
    print("AER of 50 sentences as one pair (in brackets: the same sentences one by one)")
    print("| Language | " + " | ".join(orders) + " |\n" + "| --- " * 5 + "|")
    for lang in args.langs:
        records, cells = sets[lang][:50], []
        alone = aligner.align_words(gold_sets.texts(records))
        for order in orders.values():
            texts, gold = join(records, every, order)
            apart = aer([alone[k] for k in order], [records[k].alignment for k in order])
            cells.append(f"{aer(aligner.align_words([texts]), [gold]):.1f} ({apart:.1f})")
        print(f"| {lang} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
