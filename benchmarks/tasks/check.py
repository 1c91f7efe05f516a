"""What `check` finds in NTREX-128's translations from English, with and without a planted error.

A removed clause is a stretch of the translation between punctuation marks, of four words or more,
that leaves at least three. It is found if an omission covers an English word that it was linked
to. An added clause is the same edit to the English. A changed number has one digit replaced, and
is found if a number finding covers it. An untouched pair is flagged if it has any finding.

The presets train on no tenth document, and those are measured. `--dev` takes the other documents
and the languages on which the rules were chosen.
"""

import random
import unicodedata

import regex

from benchmarks.tasks.cached_aligner import DATA, parser, pipeline
from spacy_wordalign import pair
from spacy_wordalign.tasks.check import check
from spacy_wordalign.tokenization import Tokenizer

LANGUAGES = ["deu", "rus", "arb", "hin", "zho-CN"]
DEV_LANGUAGES = ["fra", "spa", "pol", "tur", "fin", "heb", "jpn", "kor", "ind", "tam", "fas", "vie"]
CLAUSE = regex.compile(r"(?:[^,;:，；：、،؛]|(?<=\d)[,:](?=\d))+.?")


def lines(name):
    return (DATA / "ntrex" / name).read_text("utf-8").rstrip("\n").split("\n")


def chosen_lines(dev, lang, limit):
    documents = lines("DOCUMENT_IDS.tsv")
    held_out = set(list(dict.fromkeys(documents))[9::10])
    chosen = [k for k, document in enumerate(documents) if (document in held_out) != dev]
    if dev:
        random.Random(lang).shuffle(chosen)
    return chosen[: limit or (120 if dev else None)]


def without_clause(text, tokenizer, dice):
    """The text less a clause, and the characters that the clause had; None if it has none."""

    def words(part):
        return sum(any(map(str.isalnum, word)) for word in tokenizer(part))

    clauses = [c for c in CLAUSE.finditer(text) if 4 <= words(c[0]) <= words(text) - 3]
    if not clauses:
        return None
    start, end = dice.choice(clauses).span()
    if end == len(text):  # the sentence keeps its full stop
        return text[: start - 1] + regex.search(r"\W*$", text)[0], range(start, end)
    return (text[:start] + text[end:]).strip(), range(start, end)


def with_changed_numbers(text, dice):
    """For each run of digits, the text with one of them replaced, and that character."""
    for run in regex.finditer(r"\d+", text):
        at = dice.randrange(*run.span())
        old = unicodedata.digit(text[at])
        new = dice.choice([d for d in range(at == run.start(), 10) if d != old])
        yield text[:at] + chr(ord(text[at]) - old + new) + text[at + 1 :], at


def trials(lang, dev, limit):
    """Each is a kind of error, the untouched Doc, the edited Doc and the edited characters."""
    english, other = lines("newstest2019-src.eng.txt"), lines(f"newstest2019-ref.{lang}.txt")
    left, right = Tokenizer("en"), Tokenizer(lang, quiet=True)

    def paired(source, target):
        return pair(left.doc(source), right.doc(target))

    for k in chosen_lines(dev, lang, limit):
        source, target, dice = english[k], other[k], random.Random(f"{lang} {k}")
        whole = paired(source, target)
        yield "untouched", whole, whole, None
        if edit := without_clause(target, right, dice):
            yield "omission", whole, paired(source, edit[0]), edit[1]
        for text, at in with_changed_numbers(target, dice):
            yield "number", whole, paired(source, text), at
        if not dev and (edit := without_clause(source, left, dice)):
            yield "addition", whole, paired(edit[0], target), edit[1]


def is_reported(kind, whole, findings, edited):
    if kind == "untouched":
        return bool(findings)
    findings = [finding for finding in findings if finding.kind == kind]
    if kind == "number":
        return any(f.target and f.target.start_char <= edited < f.target.end_char for f in findings)
    links = [(whole[i], whole._.target[j]) for i, j, _ in whole._.alignment]
    if kind == "omission":
        lost = {source.i for source, target in links if target.idx in edited}
        return any(token.i in lost for finding in findings for token in finding.source)
    lost = {target.i for source, target in links if source.idx in edited}
    return any(token.i in lost for finding in findings for token in finding.target)


def main():
    options = parser(__doc__, "lines of each language")
    options.add_argument("--langs", nargs="+", help="as NTREX names them")
    options.add_argument("--dev", action="store_true")
    args = options.parse_args()
    aligner = pipeline(args.preset, args.cache).get_pipe("word_aligner")
    print("| Target | Removed clauses | Added clauses | Changed numbers | Untouched, flagged |")
    print("| --- " * 5 + "|")
    total = {"omission": [], "addition": [], "number": [], "untouched": []}
    for lang in args.langs or (DEV_LANGUAGES if args.dev else LANGUAGES):
        cases = list(trials(lang, args.dev, args.limit))
        docs = [doc for _, _, doc, _ in cases]
        words = [([t.text for t in doc], [t.text for t in doc._.target]) for doc in docs]
        for doc, links in zip(docs, aligner.align_words(words), strict=True):
            doc._.alignment = links
        results = {kind: [] for kind in total}
        for kind, whole, doc, edited in cases:
            results[kind].append(is_reported(kind, whole, check(doc), edited))
            total[kind].append(results[kind][-1])
        print_row(lang, results)
    print_row("All", total)


def print_row(name, results):
    cells = (f"{sum(r) / len(r):.1%} of {len(r)}" if r else "" for r in results.values())
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
