"""How well `WordAlignment.score` tells translations from near misses, on NTREX-128.

Each English line is paired with its translation, and with the translation of the next line of
the same document (the previous one, at the document's end). Only every tenth document is used,
since the presets train on the others.
"""

from benchmarks.tasks.cached_aligner import DATA, parser, pipeline
from spacy_wordalign.tokenization import Tokenizer

# NTREX's name for each language, and spaCy's.
LANGUAGES = {"deu": "de", "rus": "ru", "arb": "ar", "hin": "hi", "zho-CN": "zh"}
CUTOFF = 0.5


def lines(name):
    return (DATA / "ntrex" / name).read_text("utf-8").rstrip("\n").split("\n")


def held_out_neighbours():
    documents = lines("DOCUMENT_IDS.tsv")
    held_out = set(list(dict.fromkeys(documents))[9::10])
    for k, document in enumerate(documents):
        others = [n for n in (k + 1, k - 1) if n >= 0 and documents[n : n + 1] == [document]]
        if document in held_out and others:
            yield k, others[0]


def roc_auc(positives, negatives):
    wins = sum((p > n) + (p == n) / 2 for p in positives for n in negatives)
    return wins / (len(positives) * len(negatives))


def main():
    options = parser(__doc__, "lines of each language")
    options.add_argument("--langs", nargs="+", default=list(LANGUAGES), help="as NTREX names them")
    args = options.parse_args()
    aligner = pipeline(args.preset, args.cache).get_pipe("word_aligner")
    chosen = list(held_out_neighbours())[: args.limit]
    english = list(map(Tokenizer("en"), lines("newstest2019-src.eng.txt")))
    print(f"| Target | Lines | ROC AUC | Translations at {CUTOFF} or more | Mismatches likewise |")
    print("| --- " * 5 + "|")
    for lang in args.langs:
        tokenize = Tokenizer(LANGUAGES.get(lang, {"jpn": "ja"}.get(lang, "xx")))
        other = lines(f"newstest2019-ref.{lang}.txt")
        pairs = [(english[k], tokenize(other[line])) for k, n in chosen for line in (k, n)]
        scores = [links.score for links in aligner.align_words(pairs)]
        true, false = scores[::2], scores[1::2]
        kept = [f"{sum(s >= CUTOFF for s in side) / len(side):.0%}" for side in (true, false)]
        print(f"| {lang} | {len(chosen)} | {roc_auc(true, false):.4f} | {' | '.join(kept)} |")


if __name__ == "__main__":
    main()
