import pytest

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats import conll
from spacy_wordalign.formats.source import open_source


def read(tmp_path, text):
    path = tmp_path / "corpus.conll"
    path.write_bytes(text.encode())
    with open_source(path) as source:
        return list(conll.read(source))


@pytest.mark.parametrize(
    "labels",
    [
        "B-PER I-PER B-PER O B-LOC",
        "I-PER I-PER B-PER O I-LOC",
        "B-PER E-PER S-PER O S-LOC",
        "B-PER L-PER U-PER O U-LOC",
    ],
)
@pytest.mark.parametrize("row", ["{1}\t{2}", "{1}  NN I-NP {2} ", "{0}\t{1}\t{2}\t-\t-"])
def test_schemes_and_layouts(tmp_path, labels, row):
    rows = [
        row.format(k, *cells)
        for k, cells in enumerate(zip("#bcde", labels.split(), strict=True), 1)
    ]
    text = "\ufeff-DOCSTART- -X- O\r\n\r\n# id = 1\r\n" + "\r\n".join(rows)
    [sentence] = read(tmp_path, text)
    assert sentence.words == list("#bcde")
    assert sentence.entities == [(0, 2, "PER"), (2, 3, "PER"), (4, 5, "LOC")]
    assert sentence.tags == (["NN"] * 5 if "NN" in row else None)
    assert sentence.place.endswith("line 4")


def test_conllu(tmp_path):
    rows = ["1-2 du _ _ _", "1 de de ADP P", "2 le le DET _"]
    text = "# text = du\n" + "".join(row.replace(" ", "\t") + "\t_" * 5 + "\n" for row in rows)
    assert read(tmp_path, text)[0][:4] == (["de", "le"], None, ["ADP", "DET"], ["P", ""])


@pytest.mark.parametrize(
    ("text", "message"),
    [("a O\n\nb\n", "line 3: expected a word and 2 columns"), ("a O\nb PER\n", "line 2: 'PER'")],
)
def test_a_bad_line_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
