"""The gold standards, as records, from the folder in WORDALIGN_DATA."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import srsly

from spacy_wordalign.formats import Record, read_records
from spacy_wordalign.links import TokenTexts, WordAlignment

from .fetch import fetch

XL_WA = ("bg", "es", "hu", "it", "nl", "pt", "ru")

Suite = dict[str, list[Record]]


def classic() -> Suite:
    folder = fetch("classic")
    return {name: one_based(folder / name) for name in ("enfr", "roen", "zhen", "jaen")}


def rwth() -> Suite:
    return {"deen": one_based(fetch("rwth") / "deen")}


def czenali() -> list[Record]:
    """Without the 25 pairs that have a link out of range."""
    folder = fetch("czenali")
    records = read_records(
        folder / "text.en",
        target_path=folder / "text.cs",
        links_path=folder / "gold.en-cs.aligned",
        gold_base=1,
        on_error="skip",
    )
    return [record for record in records if not record.error]


def swedish() -> list[Record]:
    rows: Any = srsly.read_jsonl(fetch("swedish") / "swedish.jsonl")
    return [
        Record(tuple(x["src_words"]), tuple(x["tgt_words"]), WordAlignment(x["alignment"]))
        for x in rows
    ]


def xl_wa(part: str) -> Suite:
    folder = fetch("xl-wa")
    return {lang: list(read_records(folder / lang / f"{part}.tsv")) for lang in XL_WA}


def helfi(part: str) -> Suite:
    folder = fetch("helfi")
    return {x: list(read_records(folder / f"{x}.{part}.jsonl")) for x in ("fi-grc", "fi-he")}


def multimwa(name: str) -> list[Record]:
    return list(read_records(fetch("multimwa") / f"{name}.tsv"))


def without_doubt(records: list[Record]) -> list[Record]:
    """Possible links as sure ones, which is MultiMWA's Sure+Poss setting."""
    return [
        replace(x, alignment=WordAlignment((x.alignment or WordAlignment()).pairs)) for x in records
    ]


def texts(records: list[Record]) -> list[TokenTexts]:
    return [(record.source, record.target) for record in records]


def one_based(stem: Path) -> list[Record]:
    text, links = stem.with_suffix(".src-tgt"), stem.with_suffix(".gold")
    return list(read_records(text, links_path=links, gold_base=1))
