"""The first step of a rebuild: labelled pairs, and tokenised text for the teachers to label."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random

from spacy_wordalign.formats import read_records
from spacy_wordalign.formats.reading import PairInput
from spacy_wordalign.tokenization import Tokenizer
from spacy_wordalign.training.command import run

from ..corpora import gold
from ..corpora.fetch import fetch
from . import ntrex
from .examples import Example, save
from .pivot import CLITICS, pivot, split_clitics

Line = dict[str, tuple[str, ...]]
"""One sentence's tokens in several languages, of which one is "eng"."""

# Bulgarian and Hungarian stay unseen. The other variants of English teach nothing.
_LEFT_OUT = {"bul", "hun", "eng-GB", "eng-IN", "eng-US"}
_TICO_MAIN = {"ar": "arb", "es-LA": "spa", "fr": "fra", "hi": "hin", "pt-BR": "por", "ru": "rus"}
_TICO_MAIN |= {"zh": "zho-CN", "fa": "fas", "id": "ind", "sw": "swa"}
# Languages with labelled pairs give every line, and the others this share of theirs.
_OTHERS_SHARE = 0.4
# ICU cuts words well enough, and far faster, except in these.
_SPACY = {"eng": "en", "fra": "fr", "ita": "it", "cat": "ca", "jpn": "ja", "zho-CN": "zh"}
# Gold standards differ on whether an article with no counterpart goes with its noun. Such links
# train as this probability, so that a threshold can keep or drop them.
_POSSIBLE_AS = 0.75
_ALIBI_DEV = "ChatBotte_MasterCat"


def labelled_pairs() -> dict[str, list[Example]]:
    """The sets that the configs' [mixture] names, and the model-labelled dev pairs."""
    by_line = defaultdict(list)
    for record in ntrex.labelled("train") + ntrex.labelled("stack"):
        pair = Example.from_record(record, ("eng", record.target_lang or ""), _POSSIBLE_AS)
        by_line[pair.source].append(pair)
        if pair.languages[1] in CLITICS:
            by_line[pair.source].append(split_clitics(pair))
    stories = sorted(x for x in fetch("alibi").iterdir() if x.is_dir() and x.name != _ALIBI_DEV)
    alibi = [record for story in stories for record in read_records(story)]
    return {
        "ntrex": [pair for pairs in by_line.values() for pair in pairs],
        "pivoted": [
            pivot(first, second)
            for pairs in by_line.values()
            for first, second in combinations(pairs, 2)
            if first.languages != second.languages
        ],
        "alibi": [Example.from_record(record, ("fra", "eng")) for record in alibi],
        "mtref": [Example.from_record(x, ("eng", "eng")) for x in gold.multimwa("mtref-train")],
        "dev": [
            Example.from_record(x, ("eng", x.target_lang or "")) for x in ntrex.labelled("dev")
        ],
    }


def _ntrex_lines() -> Iterator[dict[str, str]]:
    files = sorted(fetch("ntrex").glob("newstest2019-*.txt"))
    languages = [code for file in files if (code := file.name.split(".")[1]) not in _LEFT_OUT]
    for line in ntrex.training_lines():
        yield {language: ntrex.sentences(language)[line] for language in languages}


def _tico_lines() -> Iterator[dict[str, str]]:
    lines: dict[str, dict[str, str]] = defaultdict(dict)
    for file in sorted(fetch("tico-19").glob("all.en-*.tmx.zip")):
        tag = file.name.split(".")[1].removeprefix("en-")
        for record in PairInput(str(file)).read_unchecked():
            english, other = record.source_text or "", record.target_text or ""
            lines[english].update({"eng": english, _TICO_MAIN.get(tag, tag): other})
    return iter(lines.values())


def tokenised_lines(main_languages: set[str]) -> list[Line]:
    random = Random(0)
    icu: Callable[[str], tuple[str, ...]] = Tokenizer("und", quiet=True)
    tokenizers = {language: Tokenizer(tag) for language, tag in _SPACY.items()}
    lines = []
    for texts in (*_ntrex_lines(), *_tico_lines()):
        line = {}
        for language, text in texts.items():
            if language in main_languages or random.random() < _OTHERS_SHARE:
                line[language] = tokenizers.get(language, icu)(text)
            if language in ("jpn", "zho-CN"):  # Their tokenizers disagree the most.
                line[f"{language}+icu"] = icu(text)
        if 0 < len(line["eng"]) <= 70:
            lines.append({language: x for language, x in line.items() if 0 < len(x) <= 90})
    return lines


def main(corpus: Path) -> None:
    """Write CORPUS/labelled.pickle and CORPUS/lines.pickle."""
    labelled = labelled_pairs()
    save(corpus / "labelled.pickle", labelled)
    print({name: len(pairs) for name, pairs in labelled.items()})
    lines = tokenised_lines({x for pair in labelled["ntrex"] for x in pair.languages})
    save(corpus / "lines.pickle", lines)
    print(f"{len(lines):,} lines, with {sum(len(line) - 1 for line in lines):,} translations")


if __name__ == "__main__":
    run(main)
