"""NTREX-128's sentences, and the model-labelled links for them in `assets/ntrex-links.tsv`."""

import csv
from functools import cache
from pathlib import Path

from spacy_wordalign.formats import Record
from spacy_wordalign.links import WordAlignment

from ..corpora.fetch import fetch

LINKS = Path("assets/ntrex-links.tsv")


@cache
def sentences(language: str) -> list[str]:
    """One language's lines, by its NTREX code."""
    kind = "src" if language == "eng" else "ref"
    text = (_folder() / f"newstest2019-{kind}.{language}.txt").read_bytes().decode()
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")]


def training_lines() -> list[int]:
    """The 0-based lines that presets may train on. Every tenth document is held out."""
    documents = (_folder() / "DOCUMENT_IDS.tsv").read_text("utf-8").split()
    held_out = set(list(dict.fromkeys(documents))[9::10])
    return [line for line, document in enumerate(documents) if document not in held_out]


def labelled(*parts: str) -> list[Record]:
    """The pairs of these parts (train, stack, corrected or dev), English first."""
    with LINKS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader((x for x in file if not x.startswith("#")), delimiter="\t"))
    return [_record(row) for row in rows if row["part"] in parts]


@cache
def _folder() -> Path:
    return fetch("ntrex")


def _record(row: dict[str, str]) -> Record:
    def words(language: str, offsets: str) -> tuple[str, ...]:
        text = sentences(language)[int(row["line"]) - 1]
        return tuple(text[slice(*map(int, span.split(":")))] for span in offsets.split())

    def links(sign: str) -> list[tuple[int, ...]]:
        return [tuple(map(int, x.split(sign))) for x in row["links"].split() if sign in x]

    return Record(
        words("eng", row["english_tokens"]),
        words(row["language"], row["other_tokens"]),
        WordAlignment(links("-"), possible=links("p")),
        source_lang="eng",
        target_lang=row["language"],
    )
