"""The gold standards that the benchmarks read, from the folder in WORDALIGN_DATA."""

from scripts.corpora.fetch import fetch
from scripts.presets import ntrex
from spacy_wordalign.formats import Record, read_records

XL_WA = ("bg", "es", "hu", "it", "nl", "pt", "ru")


def classic() -> dict[str, list[Record]]:
    folder = fetch("classic")
    return {
        name: list(
            read_records(
                folder / f"{name}.src-tgt", links_path=folder / f"{name}.gold", gold_base=1
            )
        )
        for name in ("enfr", "roen", "zhen", "jaen")
    }


def xl_wa(part: str) -> dict[str, list[Record]]:
    folder = fetch("xl-wa")
    return {lang: list(read_records(folder / lang / f"{part}.tsv")) for lang in XL_WA}


def ntrex_dev() -> dict[str, list[Record]]:
    records = ntrex.labelled("dev")
    return {lang: [x for x in records if x.target_lang == lang] for lang in ("jpn", "zho-CN")}


def multimwa(name: str) -> list[Record]:
    return list(read_records(fetch("multimwa") / f"{name}.tsv"))


def texts(records: list[Record]) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    return [(record.source, record.target) for record in records]
