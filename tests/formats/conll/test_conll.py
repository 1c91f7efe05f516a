import pytest

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats.conll import reading as conll
from spacy_wordalign.formats.labelled import tag_schemes
from spacy_wordalign.formats.source import open_source


@pytest.fixture
def read(tmp_path):
    def read(text, reader=conll.read):
        path = tmp_path / "corpus.conll"
        path.write_bytes(text.encode())
        with open_source(path) as source:
            found = reader(source)
            return found if isinstance(found, bool) else list(found)

    return read


def conllu(*rows):
    """Rows of ID, FORM, UPOS, FEATS and MISC."""
    return "".join("{}\t{}\t_\t{}\t_\t{}\t_\t_\t_\t{}\n".format(*row.split()) for row in rows)


@pytest.mark.parametrize(
    ("labels", "scheme"),
    [
        ("B-PER I-PER B-PER O B-LOC", "IOB2"),
        ("I-PER I-PER B-PER O I-LOC", "IOB2"),
        ("B-PER E-PER S-PER O S-LOC", "BIOES"),
        ("B-PER L-PER U-PER O U-LOC", "BILUO"),
    ],
)
@pytest.mark.parametrize("row", ["{1}\t{2}", "{1}  NN I-NP {2} ", "{0}\t{1}\t{2}\t-\t-"])
def test_schemes_and_layouts(read, labels, scheme, row):
    rows = [
        row.format(k, *cells)
        for k, cells in enumerate(zip("#bcde", labels.split(), strict=True), 1)
    ]
    text = "\ufeff-DOCSTART- -X- O\r\n\r\n# id = 1\r\n" + "\r\n".join(rows)
    [sentence] = read(text)
    assert sentence.words == list("#bcde")
    assert sentence.layers == [[(0, 2, "PER"), (2, 3, "PER"), (4, 5, "LOC")]]
    assert sentence.attributes.get("tag") == (["NN"] * 5 if "NN" in row else None)
    assert sentence.place.endswith("line 4")
    assert sentence.scheme == scheme
    written = tag_schemes.encode(sentence.layers[0], sentence.words, scheme)
    assert written == labels.split() or labels.startswith("I")
    assert read(text, conll.looks_like_conll)


def test_conllu(read):
    text = "# text = du\tRhin.\n" + conllu(
        "1-2 du _ _ _",
        "1 de ADP _ _",
        "2 le DET Gender=Masc|Number=Sing _",
        "2.1 est AUX _ _",
        "3 Rhin PROPN _ NE=B-LOC|SpaceAfter=No",
        "4 . PUNCT _ _",
    )
    [sentence] = read(text)
    assert sentence.words == ["de", "le", "Rhin", "."]
    assert sentence.spaces == [True, True, False, True]
    assert sentence.attributes["pos"] == ["ADP", "DET", "PROPN", "PUNCT"]
    assert sentence.attributes["morph"] == ["", "Gender=Masc|Number=Sing", "", ""]
    assert sentence.layers == [[(2, 3, "LOC")]]
    assert read(text, conll.looks_like_conll)


def test_conllu_plus_names_its_columns(read):
    [sentence] = read("# global.columns = ID UPOS FORM NER\n1\tPROPN\tAda\tB-PER\n2\tX\tO\t_\n")
    assert (sentence.words, sentence.layers) == (["Ada", "O"], [[(0, 1, "PER")]])
    assert sentence.attributes == {"pos": ["PROPN", "X"]}


@pytest.mark.parametrize("first", [["1996", "12"], ["1", "2", "3"], ["1"], ["1-0", "2.5"]])
def test_a_first_sentence_of_numbers_is_words(read, first):
    text = "".join(f"{word} CD O\n" for word in first) + "\nMarta NNP B-PER\nlives VBZ O\n"
    assert [sentence.words for sentence in read(text)] == [first, ["Marta", "lives"]]


def test_a_first_sentence_of_one_numbered_word(read):
    assert [s.words for s in read("1 Hi O\n\n1 Ada B-PER\n2 ran O\n")] == [["Hi"], ["Ada", "ran"]]


@pytest.mark.parametrize("row", ["{}\t{}\t{}\t{}", "{1} {2} {3}", "{1} NN {2} {3}"])
def test_two_label_columns(read, row):
    rows = [(1, "Uni", "B-ORG", "O"), (2, "Bonn", "I-ORG", "B-LOC"), (3, "wächst", "O", "O")]
    [sentence] = read("".join(row.format(*cells) + "\n" for cells in rows))
    assert sentence.layers == [[(0, 2, "ORG")], [(1, 2, "LOC")]]


@pytest.mark.parametrize(
    "comment", ["#\thttp://example.org\t[2009]", "# id 7\tdomain=en", "# text = a\tO", "#\tnote"]
)
@pytest.mark.parametrize("rows", ["#x\tB-A\nb\tO\n", "1\t#x\tB-A\n2\tb\tO\n"])
def test_comments_may_hold_tabs(read, comment, rows):
    assert [s.words for s in read(f"{comment}\n{rows}\n" * 2)] == [["#x", "b"]] * 2


def test_a_heading_is_no_word(read):
    assert read("Token\tLabel\nAda\tB-PER\nran\tO\n")[0].words == ["Ada", "ran"]
    assert read("word\tO\nAda\tB-PER\n")[0].words == ["word", "Ada"]


def test_a_column_of_parts_of_speech(read):
    [sentence] = read("word NOUN\nruns VERB\n")
    assert (sentence.attributes["pos"], sentence.layers) == (["NOUN", "VERB"], [])


def test_words_are_read_whatever_the_labels(read):
    assert read("a O\nb PER\n", conll.read_words)[0].words == ["a", "b"]


@pytest.mark.parametrize("text", ["O sol ||| O sun\n", "a red car\tO carro\n", "Plan A\nPlan B\n"])
def test_sentences_do_not_look_like_conll(read, text):
    assert not read(text, conll.looks_like_conll)


@pytest.mark.parametrize(
    ("text", "message"),
    [("a O\n\nb\n", "line 3: expected a word and 2 columns"), ("a O\nb PER\n", "line 2: 'PER'")],
)
def test_a_bad_line_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_label_may_come_first(read):
    [sentence] = read("B-PER\tAda\nO\tran\n")
    assert (sentence.words, sentence.layers) == (["Ada", "ran"], [[(0, 1, "PER")]])


@pytest.mark.parametrize("row", ["{},{}", "{};{}", '"{}"\t"{}"'])
def test_a_spreadsheet_export_is_named(read, row):
    with pytest.raises(InputError, match="save it with tabs"):
        read(row.format("Ada", "B-PER") + "\n" + row.format("ran", "O"))
