"""Answer projection from English on XQuAD (Artetxe et al. 2020), from raw text.

An answer is exact if its text is the translators' own. The first 40 paragraphs are the `dev` part,
on which the rules and weights were chosen. Chinese and Thai have ICU's words, as in a plain
install. XQuAD often has a space at an answer's edge where those scripts would have none, so the
last column is for the same links with such spaces removed.
"""

import json
from collections.abc import Iterator
from typing import NamedTuple

from spacy import Language
from spacy.tokens import Doc

from benchmarks.tasks.cached_aligner import DATA, parser, pipeline
from spacy_wordalign import pair, project_offsets
from spacy_wordalign.tasks.projection.projector import Projector
from spacy_wordalign.tokenization import Tokenizer
from spacy_wordalign.tokenization.scripts import UNSPACED
from spacy_wordalign.tokenization.text import Offsets, TokenizedText

PARTS = {"dev": slice(40), "test": slice(40, None)}


class Paragraph(NamedTuple):
    doc: Doc
    answers: list[Offsets]
    gold: list[Offsets]


def read(lang: str) -> Iterator[tuple[str, list[Offsets]]]:
    data = json.loads((DATA / "xquad" / f"xquad.{lang}.json").read_text(encoding="utf-8"))
    for article in data["data"]:
        for paragraph in article["paragraphs"]:
            answers = [question["answers"][0] for question in paragraph["qas"]]
            spans = [(a["answer_start"], a["answer_start"] + len(a["text"])) for a in answers]
            yield paragraph["context"], spans


def aligned(nlp: Language, lang: str, part: str, limit: int | None = None) -> list[Paragraph]:
    tokenizer = Tokenizer("und" if lang in ("zh", "th") else lang)
    both = list(zip(read("en"), read(lang), strict=True))[PARTS[part]][:limit]
    docs = nlp.pipe(pair(nlp.make_doc(en[0]), tokenizer.doc(other[0])) for en, other in both)
    return [Paragraph(doc, en[1], other[1]) for doc, (en, other) in zip(docs, both, strict=True)]


def without_hints(target: TokenizedText, gold: Offsets) -> tuple[TokenizedText, Offsets]:
    """The target and the answer, with no space between the answer and unspaced neighbours."""
    text, tokens, moved = target.text, target.offsets, gold
    for at, gap in ((gold[1], gold[1]), (gold[0], gold[0] - 1)):
        around = text[gap - 1 : gap] + text[gap + 1 : gap + 2]
        if at and text[gap : gap + 1] == " " and len(UNSPACED.findall(around)) == 2:
            text = text[:gap] + text[gap + 1 :]
            *tokens, moved = [(a - (a > gap), b - (b > gap)) for a, b in [*tokens, moved]]
    return TokenizedText(text, tokens), moved


def measure(paragraphs: list[Paragraph]) -> tuple[int, int, int, int]:
    """The numbers of answers, of unplaced ones, of exact ones, and of exact ones with no hints."""
    total = unplaced = exact = unhinted = 0
    for doc, answers, golds in paragraphs:
        source, target = TokenizedText.from_doc(doc), TokenizedText.from_doc(doc._.target)
        for answer, gold, found in zip(answers, golds, project_offsets(doc, answers), strict=True):
            wanted = target.text[slice(*gold)]
            total += 1
            unplaced += found is None
            exact += found is not None and target.text[slice(*found)] == wanted
            plain, _ = without_hints(target, gold)
            found = Projector(source, plain, doc._.alignment).offsets(*answer)
            unhinted += found is not None and plain.text[slice(*found)] == wanted
    return total, unplaced, exact, unhinted


def main() -> None:
    options = parser(__doc__, "paragraphs of the part")
    options.add_argument("--part", choices=PARTS, default="test")
    options.add_argument("--langs", nargs="+", default=["de", "zh", "th"])
    args = options.parse_args()
    nlp = pipeline(args.preset, args.cache)
    print("| Target | Answers | Unplaced | Exact | Exact, spaces removed |\n" + "| --- " * 5 + "|")
    for lang in args.langs:
        total, unplaced, exact, unhinted = measure(aligned(nlp, lang, args.part, args.limit))
        print(f"| {lang} | {total} | {unplaced} | {exact / total:.1%} | {unhinted / total:.1%} |")


if __name__ == "__main__":
    main()
