"""How well a preset covers each of NTREX's languages, from raw text, and whether it warns.

It tokenises as a plain install does, and fails if a
language below 70% gets no warning or one above 90% gets it. The manual has the method.
"""

import argparse
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import spacy

from scripts.corpora.fetch import fetch
from scripts.presets import ntrex
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.metrics.coverage import CoverageWatch
from spacy_wordalign.tokenization import Tokenizer

PAGE = Path(__file__).parents[2] / "docs/benchmarks/languages.md"
MUST_WARN_BELOW, MUST_NOT_WARN_ABOVE = 70, 90
BANDS = {"90% or more": 90, "80 to 89%": 80, "70 to 79%": 70, "40 to 69%": 40, "Under 40%": 0}
OPTIONAL_TOKENIZERS = ("jieba", "sudachipy", "pythainlp", "pyvi", "natto")


class Row(NamedTuple):
    name: str
    code: str
    percent: float
    warned: bool


def language_names() -> dict[str, str]:
    folder = fetch("ntrex")
    lines = (folder / "LANGUAGES.tsv").read_text("utf-8").splitlines()
    names = dict(line.split(maxsplit=1) for line in lines if line.strip())
    codes = sorted(path.suffixes[0][1:] for path in folder.glob("newstest2019-ref.*.txt"))
    return {code: names.get(code, code).strip() for code in codes}


def held_out_lines(count: int) -> list[int]:
    """Lines spread evenly over the documents that no preset trains on."""
    lines = sorted(set(range(len(ntrex.sentences("eng")))) - set(ntrex.training_lines()))
    count = min(count, len(lines))
    return [lines[k * len(lines) // count] for k in range(count)]


def linked_percent(alignments: Sequence[WordAlignment]) -> float:
    """Of the English words of four letters or more."""
    linked = [
        k not in alignment.unaligned_source
        for alignment in alignments
        for k, word in enumerate(alignment.words[0])
        if len(word) >= 4 and word.isalpha()
    ]
    return 100 * sum(linked) / len(linked)


def warns(alignments: Sequence[WordAlignment], aligner: Any) -> bool:
    """Whether the component would warn, given the pairs one at a time."""
    watch = CoverageWatch()
    with warnings.catch_warnings(action="ignore"):
        for alignment in alignments:
            watch.see([alignment], aligner.module)
    return not watch.active


def table(rows: Sequence[Row]) -> str:
    lines = ["| Linked | Languages |", "| --- | --- |"]
    rest = sorted(rows)
    for band, lowest in BANDS.items():
        cells = [
            f"{row.name} `{row.code}` {row.percent:.0f}{'†' * row.warned}"
            for row in rest
            if round(row.percent) >= lowest
        ]
        rest = [row for row in rest if round(row.percent) < lowest]
        if cells:
            lines.append(f"| {band} ({len(cells)}) | {', '.join(cells)} |")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", help="NTREX codes (default: all)")
    parser.add_argument("--preset", default="default")
    parser.add_argument("--limit", type=int, default=30, help="pairs in each language")
    parser.add_argument("--write", action="store_true", help="replace the table in the docs")
    args = parser.parse_args()
    names = language_names()
    if unknown := set(args.languages) - set(names):
        parser.error(f"NTREX has no {', '.join(sorted(unknown))}")
    if args.write and args.languages:
        parser.error("--write needs all the languages")
    sys.modules.update(dict.fromkeys(OPTIONAL_TOKENIZERS))
    aligner = spacy.blank("xx").add_pipe("word_aligner", config={"preset": args.preset})
    aligner.coverage.active = False

    def tokenised(code: str) -> list[tuple[str, ...]]:
        tokenize = Tokenizer(code, quiet=True)
        return [tokenize(ntrex.sentences(code)[line]) for line in held_out_lines(args.limit)]

    english, rows = tokenised("eng"), []
    for code in args.languages or names:
        alignments = aligner.align_words(zip(english, tokenised(code), strict=True))
        rows.append(Row(names[code], code, linked_percent(alignments), warns(alignments, aligner)))
        print(f"{code} {rows[-1].percent:.1f}{' warned' * rows[-1].warned}", file=sys.stderr)
    print(table(rows))
    if args.write:
        old = PAGE.read_text("utf-8")
        new = re.sub(r"\| Linked \|.*\n(\|.*\n)*", lambda _: table(rows), old)
        PAGE.write_text(new, "utf-8")
    wrong = [
        row.code
        for row in rows
        if (row.percent > MUST_NOT_WARN_ABOVE if row.warned else row.percent < MUST_WARN_BELOW)
    ]
    if wrong:
        sys.exit(f"The warning is wrong for {', '.join(wrong)}.")


if __name__ == "__main__":
    main()
