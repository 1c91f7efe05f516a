"""Markup transfer from English on the tagged segments of Salesforce's localization-xml-mt.

The translator's tags are taken out and put back. An element is exact if the translation has one
of the same name around the same text, spaces included. The rules were chosen on the first 150
tagged German segments, which are the `dev` part.
"""

import json
import re
from collections import Counter
from xml.etree import ElementTree

from benchmarks.tasks.cached_aligner import DATA, parser, pipeline
from spacy_wordalign.tasks.markup import transfer_markup_batch

DEV = 150
DOUBTFUL = 0.5


def segments(lang):
    source, target = (
        json.loads((DATA / "markup" / f"en{lang}_{side}_dev.json").read_text("utf-8"))["text"]
        for side in ("en", lang)
    )
    return [(source[key], target[key]) for key in source if "<" in source[key]]


def read(markup):
    """The text, each element's name and text, and each one's parent, name and attributes."""
    root = ElementTree.fromstring(f"<segment>{markup}</segment>")
    covered = Counter((e.tag, "".join(e.itertext())) for e in root.iterfind(".//*"))
    tags = Counter((parent.tag, e.tag, *e.items()) for parent in root.iter() for e in parent)
    return "".join(root.itertext()), covered, tags


def measure(source, reference, result):
    text, expected, _ = read(reference)
    written, covered, tags = read(result.markup)
    _, elements, source_tags = read(source)
    exact = (covered & expected).total()
    doubtful = [tag for tag in result.tags if tag.score < DOUBTFUL]
    named = ((re.match(r"<([^\s/>]+)", t.tag)[1], text[t.start : t.end]) for t in doubtful)
    changes = (source_tags - tags).total(), written != text
    return elements.total(), exact, *changes, len(doubtful), (Counter(named) & expected).total()


def main():
    options = parser(__doc__, "tagged segments of each language")
    options.add_argument("--langs", nargs="+", default=["de", "ja"])
    args = options.parse_args()
    nlp = pipeline(args.preset, args.cache)
    columns = "Segments | Elements | Exact | Tags lost | Texts changed | Doubtful | Exact of those"
    print(f"| Target | {columns} |")
    print("| --- " * 8 + "|")
    for lang in args.langs:
        chosen = segments(lang)[: args.limit]
        plain = [(source, read(reference)[0]) for source, reference in chosen]
        results = transfer_markup_batch(nlp, plain, target_lang=lang)
        rows = [measure(*both, result) for both, result in zip(chosen, results, strict=True)]
        parts = {"dev": rows[:DEV], "held out": rows[DEV:]} if lang == "de" else {"all": rows}
        for name, part in parts.items():
            if part:
                count, exact, lost, changed, doubtful, lucky = map(sum, zip(*part, strict=True))
                cells = [len(part), count, f"{exact / count:.1%}", lost, changed]
                cells += [doubtful, f"{lucky / max(doubtful, 1):.1%}"]
                print(f"| {lang}, {name} | {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
