"""Entity projection from English on the Europarl NER corpus (Agerri et al. 2018).

An entity is right if its tokens and its label are. The rules were chosen on the first 200
sentences, which are the `dev` part.
"""

from statistics import mean

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from benchmarks.tasks.cached_aligner import DATA, parser, pipeline
from spacy_wordalign import pair, project_spans
from spacy_wordalign.formats.conll import reading as conll
from spacy_wordalign.formats.source import open_source

PARTS = {"dev": slice(200), "test": slice(200, None)}


def corpus(lang, part, limit):
    path = DATA / "europarl-ner" / f"{lang}-europarl.test.conll02"
    with open_source(path) as source:
        sentences = list(conll.read(source))[PARTS[part]][:limit]
    vocab = Vocab()
    docs = [Doc(vocab, words=sentence.words) for sentence in sentences]
    for doc, sentence in zip(docs, sentences, strict=True):
        doc.set_ents([Span(doc, *entity) for entity in sentence.layers[0]])
    return docs


def entities(spans):
    return {(span.start, span.end, span.label_) for span in spans}


def main():
    options = parser(__doc__, "sentences of the part")
    options.add_argument("--part", choices=PARTS, default="test")
    options.add_argument("--langs", nargs="+", default=["de", "es"])
    args = options.parse_args()
    nlp = pipeline(args.preset, args.cache)
    print("| Target | Entities | Unplaced | Precision | Recall | F1 |\n" + "| --- " * 6 + "|")
    scores = []
    for lang in args.langs:
        sources, targets = (corpus(name, args.part, args.limit) for name in ("en", lang))
        gold = sum(len(target.ents) for target in targets)
        right = placed = unplaced = 0
        for doc in nlp.pipe(pair(a, b) for a, b in zip(sources, targets, strict=True) if a.ents):
            spans = project_spans(doc, doc.ents)
            right += len(entities(spans) & entities(doc._.target.ents))
            placed += len(spans)
            unplaced += len(spans.unplaced)
        scores.append(200 * right / max(1, placed + gold))
        precision, recall = (100 * right / max(1, total) for total in (placed, gold))
        print(
            f"| {lang} | {gold} | {unplaced} | {precision:.1f} | {recall:.1f} | {scores[-1]:.1f} |"
        )
    print(f"| mean | | | | | {mean(scores):.1f} |")


if __name__ == "__main__":
    main()
