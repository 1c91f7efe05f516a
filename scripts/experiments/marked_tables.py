"""A model that marks every word, with either head, beside the papers' figures for that head."""

from pathlib import Path
from statistics import mean

from spacy_wordalign.formats import Record
from spacy_wordalign.links import WordAlignment
from spacy_wordalign.presets import read_blueprint
from spacy_wordalign.presets.loading import build, place
from spacy_wordalign.training.command import run

from ..corpora import gold
from .binaryalign_tables import SETS, TABLE_1, TABLE_6, print_table_6
from .scores import macro_scores, micro_scores, print_row
from .span_head import ARCHITECTURE, SpanBlueprint
from .stored_links import stored_links

# Tables 1 and 6 of Latouche, Carbonneau and Swanson (2024), in the order of SETS.
PAPER_AER = {
    "The paper's BinaryAlign": TABLE_1,
    "The paper's SpanAlign": (13.3, 25.9, 2.9, 15.5, 41.0),
    "The paper's AccAlign": (13.5, 20.8, 2.8, 11.3, 37.0),
}
SPAN_TABLE_6 = {
    "untranslated": (81.5, 85.2, 88.6, 79.3, 86.6),
    "one_to_many": (27.6, 11.0, 5.6, 48.8, 21.6),
    "non_contiguous": (11.0, 2.2, 2.5, 8.9, 4.7),
}
_THRESHOLDS = (0.5, 0.4, 0.3, 0.2, 0.1)
_DEV_EVERY = 5


def main(tables: str, file: Path, device: str = "auto", every: int = 1) -> None:
    """TABLES is unseen (BinaryAlign's Tables 1 and 6) or mtref. --every N takes a sample."""
    if tables not in ("unseen", "mtref"):
        raise ValueError(f"The tables are unseen or mtref, not {tables!r}.")
    blueprint = read_blueprint(file)
    if is_span := blueprint.architecture == ARCHITECTURE:
        blueprint = SpanBlueprint(**vars(blueprint))
    model = place(build(blueprint, file), blueprint, device)
    label = file.parent.name + (f", 1 pair in {every}" if every > 1 else "")

    def links_of(records: list[Record], threshold: float) -> list[WordAlignment]:
        folder = file.with_name("links")
        found = stored_links(model, file, gold.texts(records), folder, min(_THRESHOLDS))
        return [WordAlignment(x for x in links if x.score > threshold) for links in found]

    def error_rate(records: list[Record], threshold: float) -> float:
        return 100 * micro_scores(links_of(records, threshold), records).aer

    usual = model.default_threshold
    if tables == "mtref":
        records = gold.multimwa("mtref-test")[::every]
        scores = macro_scores(links_of(records, usual), records)
        print_row("MTRef test, Sure+Poss", "F1", "EM", header=True)
        print_row("The paper's QA-based aligner", 92.1, 21.3)
        return print_row(label, *scores)
    sets = {name: records[::every] for name, records in (gold.classic() | gold.rwth()).items()}
    chosen = min(_THRESHOLDS, key=lambda x: error_rate(gold.swedish()[::_DEV_EVERY], x))
    ours = {
        name: [error_rate(sets[x], threshold) for x in SETS]
        for name, threshold in ((label, usual), (f"At {chosen}, the best on dev", chosen))
    }
    print_row("Table 1, AER", *SETS, "Mean", "Without de-en", header=True)
    for name, errors in (*PAPER_AER.items(), *ours.items()):
        print_row(name, *errors, mean(errors), mean(errors[1:]))
    links = {name: links_of(sets[name], usual) for name in SETS}
    print_table_6(links, sets, SPAN_TABLE_6 if is_span else TABLE_6)


if __name__ == "__main__":
    run(main)
