"""Strict F1 of sentence pairs: a group counts if both of its sides are exactly right."""

import argparse
import json

import spacy
from spacy.tokens import Doc

from benchmarks.tasks import ntrex_documents
from benchmarks.tasks.ntrex_documents import Document
from scripts.corpora.fetch import fetch
from spacy_wordalign import pair
from spacy_wordalign.tasks.sentences import sentence_pairs
from spacy_wordalign.tokenization import Tokenizer


def text_berg():
    return list(read(fetch("text-berg"), ("de", "fr"), str.split))


def mac(part):
    return list(read(fetch("mac") / part, ("zh", "en"), Tokenizer("und")))


def read(folder, langs, tokenize):
    for path in sorted((folder / "gold").iterdir()):
        source, target = (
            list(map(tokenize, (folder / lang / path.name).read_text("utf-8").splitlines()))
            for lang in langs
        )
        groups = (line.split(":")[:2] for line in path.read_text("utf-8").splitlines())
        gold = {tuple(tuple(json.loads(side)) for side in group) for group in groups}
        yield Document(source, target, set(filter(all, gold)))


def predict(nlp, document):
    docs = [
        Doc(nlp.vocab, words, sent_starts=[k == 0 for line in lines for k in range(len(line))])
        for words, lines in zip(document.tokens, document[:2], strict=True)
    ]
    return {
        tuple(
            tuple(k for k, start in enumerate(starts) if span.start <= start < span.end)
            for span, starts in zip(found[:2], document.starts, strict=True)
        )
        for found in sentence_pairs(nlp(pair(*docs)))
        if found.source is not None and found.target is not None
    }


def report(nlp, name, documents):
    right = found = wanted = 0
    for document in documents:
        groups = predict(nlp, document)
        right += len(groups & document.gold)
        found += len(groups)
        wanted += len(document.gold)
    scores = right / found, right / wanted, 2 * right / (found + wanted)
    print(f"| {name} | {wanted} | " + " | ".join(f"{x:.3f}" for x in scores) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=["text-berg", "mac-test", "mac-dev", "ntrex"])
    parser.add_argument("--preset", default="default")
    parser.add_argument("--limit", type=int, help="The most articles, or language pairs.")
    args = parser.parse_args()
    nlp = spacy.blank("xx")
    nlp.add_pipe("word_aligner", config={"preset": args.preset})
    print("| Documents | True pairs | Precision | Recall | F1 |\n" + "| --- " * 5 + "|")
    if args.corpus != "ntrex":
        documents = text_berg() if args.corpus == "text-berg" else mac(args.corpus[4:])
        report(nlp, args.corpus, documents[: args.limit])
        return
    for languages in ntrex_documents.LANGUAGE_PAIRS[: args.limit]:
        report(nlp, " ".join(languages), [ntrex_documents.build(languages, k) for k in range(2)])


if __name__ == "__main__":
    main()
