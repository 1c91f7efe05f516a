"""Tree projection from English on the Parallel Universal Dependencies treebanks (PUD).

Both sides have their gold tokens, and punctuation is not scored. The first 200 sentences are the
`dev` part, on which the rules and weights were chosen. Relations are compared without their
subtypes, and a word with no tag is wrong. The figures are those of
`wordalign project --attr dep --attr pos --one-to-one`, without and with `--fill`.
"""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.tasks.cached_aligner import DATA, parser, pipeline
from spacy_wordalign import WordAlignment
from spacy_wordalign.formats.labelled.reading import read_corpus
from spacy_wordalign.formats.labelled.text import LabelledText
from spacy_wordalign.tasks.projection.datasets import label_translation
from spacy_wordalign.tasks.projection.filling import filled
from spacy_wordalign.tasks.projection.projector import USUAL_THRESHOLD
from spacy_wordalign.tasks.projection.trees import WEAKEST_LINK, Tree, best_tree

PARTS = {"dev": slice(200), "test": slice(200, None)}
LANGS = ["fr", "ru", "zh"]

Aligned = tuple[LabelledText, LabelledText, WordAlignment]


def aligned(aligner, lang: str, part: str, limit: int | None) -> list[Aligned]:
    aligner.threshold = WEAKEST_LINK
    files = (DATA / "pud" / f"en-{lang}" / f"{name}.conllu" for name in ("en", "target"))
    pairs = list(zip(*map(read_corpus, files), strict=True))[PARTS[part]][:limit]
    links = aligner.align_words([(a.tokenized.words, b.tokenized.words) for a, b in pairs])
    return [(*pair, found) for pair, found in zip(pairs, links, strict=True)]


def is_tree(heads: list[int]) -> bool:
    """Whether every word's heads lead to one and the same root."""
    tops = heads
    for _ in heads:
        tops = [heads[k] for k in tops]
    return len(set(tops)) == 1


def scores(pairs: list[tuple[LabelledText, LabelledText]]) -> list[float]:
    """Unlabelled attachment, labelled attachment and UPOS accuracy of (found, gold) pairs."""

    def words(text: LabelledText) -> Iterator[tuple]:
        deps = (dep.partition(":")[0].lower() for dep in text.attributes["dep"])
        return zip(text.heads(), deps, text.attributes["pos"], strict=True)

    both = [x for pair in pairs for x in zip(*map(words, pair), strict=True) if x[1][2] != "PUNCT"]
    fields = (slice(1), slice(2), slice(2, 3))
    return [100 * sum(a[field] == b[field] for a, b in both) / len(both) for field in fields]


def with_usual_links(
    source: LabelledText, gold: LabelledText, links: WordAlignment
) -> LabelledText:
    """The heads that `project_tree` gives if the aligner keeps its usual threshold."""
    tree = Tree(source.heads(), source.attributes["dep"])
    strong = [link for link in links if link.score > USUAL_THRESHOLD]
    heads = best_tree(tree, gold.tokenized.words, [0], strong).heads
    numbers = [0 if head == k else head + 1 for k, head in enumerate(heads)]
    return replace(gold, attributes={**gold.attributes, "head": numbers})


def main() -> None:
    options = parser(__doc__, "sentences of the part")
    options.add_argument("--part", choices=PARTS, default="test")
    options.add_argument("--langs", nargs="+", default=LANGS)
    args = options.parse_args()
    aligner = pipeline(args.preset, args.cache).get_pipe("word_aligner")
    print(
        "| Target | Sentences | Trees | UAS | LAS | UPOS | LAS, filled | UPOS, filled "
        "| UAS at threshold 0.5 |\n" + "| --- " * 9 + "|"
    )
    settings = {"format": "conllu", "attributes": ["dep", "pos"], "one_to_one": True}
    for lang in args.langs:
        data = aligned(aligner, lang, args.part, args.limit)
        pairs = [
            (label_translation(*x, **settings, threshold=USUAL_THRESHOLD).text, x[1]) for x in data
        ]
        trees = sum(is_tree(text.heads()) for text, _ in pairs)
        figures = scores(pairs) + scores(list(filled(pairs)))[1:]
        figures += scores([(with_usual_links(*x), x[1]) for x in data])[:1]
        print(f"| {lang} | {len(data)} | {trees} | {' | '.join(f'{x:.1f}' for x in figures)} |")


if __name__ == "__main__":
    main()
