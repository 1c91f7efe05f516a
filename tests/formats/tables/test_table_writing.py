import csv

import pytest

from spacy_wordalign.errors import InputWarning
from spacy_wordalign.formats import Record, read_records, write_records
from spacy_wordalign.links import WordAlignment

FORMULAS = ["=1+1", "@SUM(A1)", "- Yes .", "+ 1", "＝1", "\u3000=1", "'=1", "''-", "' - a", "'tis"]


def test_csv_runs_no_formula_and_reads_back(tmp_path):
    written = [Record.from_text(text, text, extra={"=note": text}) for text in FORMULAS]
    write_records(tmp_path / "a.csv", written)
    rows = csv.reader((tmp_path / "a.csv").read_text("utf-8").splitlines())
    assert not [cell for row in rows for cell in row if cell.lstrip()[0] in "=+-@＝"]
    read = list(read_records(tmp_path / "a.csv"))
    assert [(r.source, r.target, r.extra) for r in read] == [
        (r.source, r.target, r.extra) for r in written
    ]


def test_another_programs_apostrophes_are_text(read, texts):
    assert texts(read("a.csv", "'-x,'=y\n")) == [("'-x", "'=y")]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_own_columns_survive_after_an_empty_first_row(tmp_path, name):
    extra = {"score": "0.87", "source": "wiki"}
    pair = Record.from_text("a", "b", alignment=WordAlignment([(0, 0)]), extra=extra)
    write_records(tmp_path / name, [Record(), pair])
    _, read = read_records(tmp_path / name)
    assert read.extra == {"score": "0.87", "input_source": "wiki"}
    assert (read.source, read.alignment.to_pharaoh()) == (("a",), "0-0")


def test_an_id_alone_gives_tsv_no_header(tmp_path):
    write_records(tmp_path / "a.tsv", [Record.from_text("a", "b", extra={"id": "7"})])
    assert (tmp_path / "a.tsv").read_text() == "a\tb\n"


def test_tsv_keeps_a_first_pair_in_quotation_marks(tmp_path, texts):
    write_records(tmp_path / "a.tsv", [Record.from_text('"a"', '"b"')])
    assert texts(read_records(tmp_path / "a.tsv")) == [('"a"', '"b"')]


def test_a_key_that_comes_late_is_not_dropped_silently(tmp_path):
    records = [Record.from_text("a", "b")] * 100 + [Record.from_text("a", "b", extra={"late": 1})]
    with pytest.warns(InputWarning, match="'late' is left out"):
        write_records(tmp_path / "a.csv", records)
