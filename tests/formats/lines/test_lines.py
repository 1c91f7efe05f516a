import pytest

from spacy_wordalign.errors import InputError, InputWarning

PAIRS = [("a red car", "une voiture rouge"), ("he sleeps", "il dort")]
LINKS = ["0-0 1-2 2-1", "0-0 1-1"]
GIZA = """# Sentence pair (1) source length 3 target length 3 alignment score : 0.002
une voiture rouge
NULL ({ }) a ({ 1 }) red ({ 3 }) car ({ 2 })
# Sentence pair (2) source length 2 target length 2 alignment score : 1e-05
il dort
NULL ({ }) he ({ 1 }) sleeps ({ 2 })
""".replace("rouge\n", "rouge \n")


def links_of(records):
    return [record.alignment.to_pharaoh() for record in records]


def conll(side, row):
    sentences = (enumerate(pair[side].split(), 1) for pair in PAIRS)
    return "\n".join("".join(row.format(k, word) + "\n" for k, word in s) for s in sentences)


CONLLU = "{}\t{}" + "\t_" * 8
FILES = {
    "naacl": (
        "<s snum=0007> a red car </s>\n<s snum=0009> he sleeps </s>\n",
        '\n<s snum="9">il dort</s>\n<s snum="7">une voiture rouge</s>\n',
        "9 1 1\n7 1 1 S\n07 2 3\n7 3 2\n9 2 2\n9 0 1\n",
    ),
    "simalign": (
        "0\ta red car\n1\the sleeps\n\n",
        "0\tune voiture rouge\n1\til dort\n",
        "1\t0-0 1-1\n0\t0-0 1-2 2-1\n",
    ),
    "identifiers": (
        "d1:4\ta red car\nd2:1\the sleeps\n",
        "d1:4\tune voiture rouge\nd2:1\til dort\n",
        "0-0 1-2 2-1\n0-0 1-1\n",
    ),
    "conllu": (conll(0, CONLLU), conll(1, CONLLU), "\n".join(LINKS)),
    "conll-and-lines": (conll(0, "{1} O"), "une voiture rouge\nil dort\n", "\n".join(LINKS)),
    "lines-and-conll": ("a red car\nhe sleeps\n", conll(1, "{1}\tX\tB-PER"), GIZA),
    "parts-of-speech": (conll(0, "{1} NOUN"), conll(1, "{1} S-PER"), "\n".join(LINKS)),
    "giza": (GIZA, None, None),
    "third-field": (
        "a red car ||| une voiture rouge ||| 0-0 1-2 2-1\nhe sleeps ||| il dort |||0-0 1-1\n",
        None,
        None,
    ),
    "third-field-and-score": (
        "".join(f"{a} ||| {b} ||| {c} ||| -3.5\n" for (a, b), c in zip(PAIRS, LINKS, strict=True)),
        None,
        None,
    ),
    "number-and-links-after-tabs": (
        "0\ta red car ||| une voiture rouge\t0-0 1-2 2-1\n1\the sleeps ||| il dort\t0-0 1-1\n",
        None,
        None,
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_the_fields_formats_give_the_same_pairs(read, texts, name):
    source, target, links = FILES[name]
    records = read("a", source, links, target)
    assert (texts(records), links_of(records)) == (PAIRS, LINKS)


@pytest.mark.parametrize(
    ("content", "links"),
    [
        ("0-0P 1-2S 2-1s\n", ["0p0 1-2 2-1"]),
        ("0-0-P 1-2-S 2-1/P\n", ["0p0 1-2 2p1"]),
        ("0-0 1-2\t-12.5\t-14\n\t-1\t-2\n\t-1\t-2\n", ["0-0 1-2", "", ""]),
        ("0-0 1-2 ||| -12.5\n ||| -3\n", ["0-0 1-2", ""]),
        ("0-0 1-2 0.75\n", ["0-0 1-2"]),
        ("0-0\t1-2\n0-1\t1-1\n", ["0-0 1-2", "0-1 1-1"]),
        ("0\t0-0 1p2\n1\n2\t\n", ["0-0 1p2", "", ""]),
        ("5\t0-0\t0.5\n", ["0-0"]),
    ],
)
def test_links_as_other_aligners_write_them(read, content, links):
    assert links_of(read("a", content)) == links


def test_a_link_may_carry_its_score(read):
    (record,) = read("a", "0-0:0.9 1-1-0.25 2-2/1\n")
    assert [link.score for link in record.alignment] == [0.9, 0.25, 1]


def test_a_reverse_giza_run_is_turned_round_whole(read, texts):
    content = "# Sentence pair (1)\nhe sleeps\nNULL ({ 1 }) ({ ({ }) x ({ }) dort ({ 2 })\n"
    records = read("a", content, gold_reversed=True)
    assert (texts(records), links_of(records)) == ([("he sleeps", "({ x dort")], ["1-2"])


def test_naacl_may_leave_out_a_pair_with_no_links(read):
    text = "".join(f"<s snum={k}> a </s>\n" for k in (2, 4, 6, 8))
    with pytest.warns(InputWarning, match="ends at pair 6, so 1 later"):
        assert links_of(read("a", text, "2 1 1\n6 1 1\n", text)) == ["0-0", "", "0-0", ""]


def test_conllu_keeps_its_tokens_and_its_spacing(read):
    row = "{}\t{}" + "\t_" * 7 + "\t{}\n"
    side = row.format(1, "New York", "SpaceAfter=No") + row.format(2, ".", "_")
    (record,) = read("a.conllu", side, target=side)
    assert (record.target, record.target_text) == (("New York", "."), "New York.")


@pytest.mark.parametrize(
    "side",
    [
        "Die U-Bahn kommt\nDie S-Bahn steht\n",
        "Take I-95 north\n",
        "1.\tOpen it\nThen close it\n",
        '{"a": 1} is JSON\nThis is not\nNor this\n',
        "2-1\nWe won\n",
        "<b>Bold</b> text\n",
        "It ran from 0:01:02.5 to the end\n",
    ],
)
def test_plain_lines_are_not_taken_for_another_format(read, side):
    assert [r.source_text for r in read("a.pt", side, target=side)] == side.splitlines()


@pytest.mark.parametrize(
    ("source", "target", "links", "message"),
    [
        ("a\nb\n", "c\n", None, "different lengths.*`wordalign sentences .*a .*target-a`"),
        ("0\ta\n1\tb\n", "0\ta\n2\tb\n", None, "line 2: .*target-a has no pair number 1"),
        ("0\ta\n", "0\ta\n", "0\t0-0\n1\t0-0\n", "links, line 2: .*has no pair number 1"),
        ("<s snum=7> a </s>", "<s snum=7> b </s>", "1 1 1\n", "has no pair number 1"),
        ("<s snum=7> a </s>\n", None, None, "one side of the pairs.*--target"),
        ("Marta B-PER\nlives O\n", None, None, "one side of the pairs.*--target"),
        (conll(0, CONLLU), None, None, "one side of the pairs.*--target"),
        ("a ||| b\n", "c\n", None, "holds whole pairs"),
        ("a b\n", "0-0 1-1\n", None, "holds links"),
        ("a\n", '{"text": "b"}\n', None, "holds JSON"),
        ("a\n", "<tmx><body/></tmx>\n", None, "holds tmx"),
        ("a ||| b ||| c\n", None, None, "2 .* separators"),
        ("0-0 1-1\n0-0 1\n", None, None, "line 2: '1' is not a link"),
        (GIZA[:-38], None, None, "line 4: the file ends inside this pair"),
        (GIZA.replace(" a ({ 1 })", ""), None, None, "line 1: the pair has 2 source"),
        (GIZA.replace("({ 3 })", "({ x })"), None, None, "line 1: expected 'NULL"),
        ("a b c d ||| e f g\na b ||| c d\n", None, GIZA, r"are for \(3, 3\) tokens"),
    ],
    ids=lambda value: value[:20] if value else "",
)
def test_what_does_not_match_is_refused(read, source, target, links, message):
    with pytest.raises(InputError, match=message):
        read("a", source, links, target)


def test_the_format_text_forces_plain_lines(read, texts):
    assert texts(read("a", "1\ta\n", target="b\tc\n", format="text")) == [("1 a", "b c")]


def test_numbered_links_out_of_order_are_doubted(read):
    with pytest.warns(InputWarning, match="pair 0 comes after pair 1"):
        read("a", "a ||| b\nc ||| d\n", "1\t0-0\n0\t0-0\n")


def test_a_first_pair_with_no_target_is_doubted(read):
    with pytest.warns(InputWarning, match="is it a title"):
        read("a", "My corpus |||\na ||| b\n")
