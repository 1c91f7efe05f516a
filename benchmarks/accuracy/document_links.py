"""The links that sentences keep when they are joined into one pair of raw texts."""

import argparse
from itertools import groupby, product

import spacy

from scripts.corpora.fetch import fetch
from scripts.presets import ntrex
from spacy_wordalign import pair

ANIMALS = {"dog": "Der Hund", "cat": "Die Katze", "horse": "Das Pferd", "bird": "Der Vogel"}
PLACES = {"garden": "Garten", "park": "Park", "village": "Dorf", "museum": "Museum", "train": "Zug"}
VERBS = {"sleeps": "schläft", "plays": "spielt", "waits": "wartet", "eats": "frisst"}


def alike():
    return [
        (f"The {a} {v} in the {p}.", f"{ANIMALS[a]} {VERBS[v]} im {PLACES[p]}.")
        for v, a, p in product(VERBS, ANIMALS, PLACES)
    ]


def articles(language, limit):
    """Every tenth article, which the presets do not train on."""
    names = (fetch("ntrex") / "DOCUMENT_IDS.tsv").read_text("utf-8").split()
    lines = zip(names, ntrex.sentences("eng"), ntrex.sentences(language), strict=True)
    found = [[line[1:] for line in group] for _, group in groupby(lines, key=lambda x: x[0])]
    return found[9::10][:limit]


def links(doc, source_start=0, target_start=0):
    """By character, since a text may have other tokens than its sentences."""
    target = doc._.target
    return {
        (source_start + doc[i].idx, target_start + target[j].idx) for i, j, _ in doc._.alignment
    }


def report(nlp, name, documents, separators):
    counts = {separator: [0, 0] for separator in separators}
    total = 0
    for texts in documents:
        wanted, i, j = set(), 0, 0
        for doc in nlp.pipe(pair(nlp.make_doc(source), target) for source, target in texts):
            wanted |= links(doc, i, j)
            i, j = i + len(doc.text) + 1, j + len(doc._.target.text) + 1
        total += len(wanted)
        for separator, count in counts.items():
            source, target = (separator.join(side) for side in zip(*texts, strict=True))
            found = links(nlp(pair(nlp.make_doc(source), target)))
            count[0] += len(found)
            count[1] += len(found & wanted)
    for separator, (found, same) in counts.items():
        joint = "spaces" if separator == " " else "line breaks"
        print(
            f"| {name} | {joint} | {total:,} | {found / total:.1%} | {same / total:.1%} |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--limit", type=int, help="The most NTREX articles.")
    parser.add_argument("--langs", nargs="*", default=["tha"], help="NTREX's codes.")
    args = parser.parse_args()
    nlp = spacy.blank("en")
    aligner = nlp.add_pipe("word_aligner", config={"preset": args.preset, "target_lang": "de"})
    print("| Text | Joined by | Links one by one | As many | The same |\n" + "| --- " * 5 + "|")
    report(nlp, "80 alike sentences", [alike()], " ")
    report(nlp, "12 alike sentences", [alike()[:12]], " ")
    report(nlp, "10 copies of a sentence", [alike()[:1] * 10], " ")
    for language in args.langs:
        aligner.target_lang = language
        report(nlp, f"NTREX articles, eng {language}", articles(language, args.limit), " \n")


if __name__ == "__main__":
    main()
