"""How the CPU time of `transfer_markup` grows when the text is ten times as long.

The text is one sentence pair, repeated. Its links are given, so that only the transfer is timed;
`--model` times the default preset's alignment too. The second table times the reading of an XLIFF
file with ten times the groups.
"""

import argparse
import gc
import io
import time

import spacy

from spacy_wordalign import WordAlignment, transfer_markup
from spacy_wordalign.formats.localisation import editable_xml
from spacy_wordalign.formats.source import Source

TARGET = "Elle achète la voiture rouge {n} demain. "
SOURCES = {
    "Elements": "She buys <i>the <b>red</b> car</i> {n} tomorrow. ",
    "Empty tags": "She buys<br/> the red car <x id='{n}'/>{n} tomorrow. ",
    "Paired codes": "She buys the <bx id='{n}'/>red<ex id='{n}'/> car {n} tomorrow. ",
    "Paragraphs with no end tags": "<p>She buys the <b>red</b> car {n} tomorrow. ",
    "Elements left out": "She buys the red car {n} <b>again</b> tomorrow. ",
}
FRENCH = {"She": 0, "buys": 1, "the": 2, "car": 3, "red": 4, "tomorrow": 6, ".": 7}
TARGET_WORDS = 8
UNIT = "<trans-unit><source>a <g id='1'>b</g></source><target>a b</target></trans-unit>"
GROUPS = {
    "A group for each unit": (f"<group>{UNIT}</group>", ""),
    "Groups between units": (f"<group>{UNIT}</group>{UNIT}", ""),
    "Nested groups": (f"<group>{UNIT}", "</group>"),
}


def given_links(pairs):
    [(source, _)] = pairs
    links, sentence = [], 0
    for i, word in enumerate(source):
        if word in FRENCH or word.isdigit():
            links.append((i, sentence * TARGET_WORDS + FRENCH.get(word, 5)))
        sentence += word == "."
    return [WordAlignment(links)]


def seconds(nlp, source, sentences, repeats):
    texts = ["".join(text.format(n=n) for n in range(sentences)) for text in (source, TARGET)]
    times = []
    for _ in range(repeats):
        start = time.process_time()
        transfer_markup(nlp, *texts, target_lang="fr")
        times.append(time.process_time() - start)
    return min(times)


def reading_seconds(parts, groups):
    body = "".join(part * groups for part in parts)
    file = io.BytesIO(f"<xliff><file><body>{body}</body></file></xliff>".encode())
    start = time.process_time()
    editable_xml.read(Source("a.xlf", file, None), "xliff")
    return time.process_time() - start


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--limit", type=int, default=300, help="sentences in the shorter text")
    options.add_argument("--groups", type=int, default=2000, help="groups in the smaller file")
    options.add_argument("--model", action="store_true")
    args = options.parse_args()
    nlp = spacy.blank("en")
    aligner = nlp.add_pipe("word_aligner")
    if not args.model:
        aligner.align_words = given_links
    seconds(nlp, SOURCES["Elements"], 1, 1)
    print(f"| Tags | {args.limit:,} sentences | {10 * args.limit:,} sentences | Ratio |")
    print("| --- " * 4 + "|")
    for name, source in list(SOURCES.items())[: 1 if args.model else None]:
        short, long = (seconds(nlp, source, args.limit * k, 2) for k in (1, 10))
        print(f"| {name} | {short:.3f} s | {long:.3f} s | {long / short:.1f} |")
    print(f"\n| XLIFF | {args.groups:,} groups | {10 * args.groups:,} groups | Ratio |")
    print("| --- " * 4 + "|")
    gc.freeze()  # or the first full collection, of spaCy's objects, falls to one of the runs
    for name, parts in GROUPS.items():
        short, long = (reading_seconds(parts, args.groups * k) for k in (1, 10))
        print(f"| {name} | {short:.3f} s | {long:.3f} s | {long / short:.1f} |")


if __name__ == "__main__":
    main()
