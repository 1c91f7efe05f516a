"""Markup transfer from English on the tagged segments of Salesforce's localization-xml-mt.

The translator's tags are taken out and put back. An element is exact if the translation has one
of the same name around the same text, spaces included. The rules were chosen on the first 150
tagged German segments, which are the `dev` part.
"""

import json
from collections import Counter
from xml.etree import ElementTree

from cached_aligner import DATA, parser, pipeline

from spacy_wordalign import transfer_markup

DEV = 150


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


def measure(nlp, source, reference, lang):
    text, expected, _ = read(reference)
    result, covered, tags = read(transfer_markup(nlp, source, text, target_lang=lang))
    _, elements, source_tags = read(source)
    exact = (covered & expected).total()
    return elements.total(), exact, (source_tags - tags).total(), result != text


def main():
    options = parser(__doc__, "tagged segments of each language")
    options.add_argument("--langs", nargs="+", default=["de", "ja"])
    args = options.parse_args()
    nlp = pipeline(args.preset, args.cache)
    print("| Target | Segments | Elements | Exact | Tags lost | Texts changed |")
    print("| --- " * 6 + "|")
    for lang in args.langs:
        rows = [measure(nlp, *both, lang) for both in segments(lang)[: args.limit]]
        parts = {"all": rows} | (
            {"dev": rows[:DEV], "held out": rows[DEV:]} if lang == "de" else {}
        )
        for name, part in parts.items():
            if part:
                elements, exact, lost, changed = map(sum, zip(*part, strict=True))
                cells = (len(part), elements, f"{exact / elements:.1%}", lost, changed)
                print(f"| {lang}, {name} | {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
