import bz2
import gzip
import json
import lzma

import pytest

from spacy_wordalign.errors import InputError, InputWarning
from spacy_wordalign.formats import read_records

pytestmark = pytest.mark.filterwarnings("ignore::spacy_wordalign.errors.InputWarning")

PAIRS = [("the café", "le café"), ("a , b", "c")]
BITEXT = "the café ||| le café\na , b ||| c\n"
TMX = """<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx><header srclang="en-GB"/><body>
<tu><tuv xml:lang="fr"><seg>le café</seg></tuv>
<tuv xml:lang="en-GB"><seg>the <bpt>&lt;b></bpt>café<ept>&lt;/b></ept></seg></tuv></tu>
<tu><tuv lang="EN-GB"><seg>a <hi>,</hi> b</seg></tuv><tuv lang="FR"><seg>c</seg></tuv></tu>
</body></tmx>"""


SAME_PAIRS = {
    "bom.txt": BITEXT.encode("utf-8-sig"),
    "crlf.txt": BITEXT.replace("\n", "\r\n"),
    "cr.txt": BITEXT.replace("\n", "\r"),
    "utf16.txt": BITEXT.encode("utf-16"),
    "utf16-no-mark.txt": BITEXT.encode("utf-16-be"),
    "blanks.txt": "  the \t café  |||le café \na , b|||c",
    "gzip": gzip.compress(BITEXT.encode()),
    "a.bz2": bz2.compress(BITEXT.encode()),
    "a.xz": lzma.compress(BITEXT.encode()),
    "tabs.txt": "the café\tle café\na , b\tc\n",
    "title.tsv": "My corpus\n\nid\tTarget\tSource\n1\tle café\tthe café\n2\tc\ta , b\t\n",
    "quoted.tsv": '"en"\t"fr"\n"the café"\t"le café"\n"a , b"\t"c"\n',
    "plain.csv": 'the café,le café\n"a , b", c\n',
    "semicolons.csv": "Export;\nEnglish;French\nthe café;le café\na , b;c\n",
    "excel.csv": "sep=;\nthe café;le café\na , b;c\n",
    "text.jsonl": "".join(json.dumps({"src": a, "tgt": b}) + "\n" for a, b in PAIRS),
    "tokens": "\n".join(json.dumps({"source": a.split(), "target": b.split()}) for a, b in PAIRS),
    "memory.tmx": TMX.encode("latin-1"),
    "utf16-memory": TMX.replace("ISO-8859-1", "UTF-16").encode("utf-16"),
}


@pytest.mark.parametrize("name", SAME_PAIRS)
def test_untidy_files_give_the_same_pairs(read, texts, name):
    assert texts(read(name, SAME_PAIRS[name])) == PAIRS


def test_only_ascii_blanks_split_and_only_line_feeds_end(read):
    (record,) = read("a.txt", "a\u2028b \u3000 c\x85 ||| 10\u00a0km\n")
    assert record.source == ("a\u2028b", "\u3000", "c\x85")
    assert record.target == ("10\u00a0km",)


def test_empty_rows_and_sides_keep_their_places(read, texts):
    assert texts(read("a.txt", "\n||| b\na |||\n")) == [("", ""), ("", "b"), ("a", "")]


def test_columns_are_chosen_by_name_or_number(read, texts):
    table = "key,en,de,fr\n7,cat,Katze,chat\n"
    for columns in (("fr", "en"), ("4", "2")):
        (record,) = read("a.csv", table, columns=columns)
        assert texts([record]) == [("chat", "cat")]
        assert record.extra == {"key": "7", "de": "Katze"}


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.txt", "a b ||| c d\n", {"links": "0-1 1p0\n"}),
        ("a.txt", "a b ||| c d\n", {"links": "1-2 2?1\n", "gold_base": 1}),
        ("a.txt", "a b ||| c d\n", {"links": "1-0 0p1\n", "gold_reversed": True}),
        ("a.txt", "a b ||| c d\n", {"links": "01 2 1 P\n01 1 2 S\n01 0 1\n", "gold_base": 1}),
        ("xl-wa.tsv", "a b\tc d\t0-1 0-1 1p0\n", {}),
        ("multimwa.tsv", "0:0\ta b\tN/A\tc d\tN/A\t1\t1\t0-1\t1-0\t\t \n", {}),
        ("a.jsonl", '{"source":"a b","target":"c d","links":[[0.0,1]],"possible":"1-0"}', {}),
    ],
)
def test_gold_keeps_sure_and_possible_apart(read, name, content, options):
    (record,) = read(name, content, **options)
    assert record.alignment.to_pharaoh() == "0-1 1p0"
    assert record.alignment.source_length == 2


def test_alibi(tmp_path, texts):
    (tmp_path / "story").mkdir()
    for name, text in {
        "Chat_sents": "le chat",
        "Cat_sents": "cat",
        "ali_w2w_Chat_Cat": "0p0 1-0",
    }.items():
        (tmp_path / "story" / f"{name}.txt").write_text(f"0\t{text}\n")
    (record,) = read_records(tmp_path)
    assert texts([record]) == [("le chat", "cat")]
    assert record.alignment.to_pharaoh() == "0p0 1-0"


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", "a ||| b\nc d\n", {}, r"a.txt, line 2: no ' \|\|\| '"),
        ("a.txt", "a ||| b ||| c\n", {}, "line 1: 2 .* separators"),
        ("a.txt", b"a ||| b\n\xe9 ||| c\n", {}, "line 2: this is not UTF-8.*--encoding"),
        ("a.gz", gzip.compress(BITEXT.encode())[:-9], {}, "cut short"),
        ("a.xlsx", b"PK\x03\x04", {}, "save it as CSV"),
        ("a.tsv", "a\tb\nc\td\te\nf\tg\n", {}, "line 2: 3 columns"),
        ("a.tsv", "1\ta\tb\n", {}, "--columns 2,3"),
        ("a.csv", "target,links\na,0-0\n", {}, "no source column"),
        ("a.csv", 'a,b\n"c,d\ne,f\n', {"on_error": "skip"}, "line 2: a quotation mark"),
        ("a.jsonl", '{"source": ["a", 1], "target": []}', {}, "list of strings"),
        ("a.jsonl", '{"version": 3, "source": [], "target": [], "links": []}', {}, "version 3"),
        ("a.txt", "a ||| b\nc ||| d\n", {"links": "0-0\n"}, "has 2 lines.*has 1"),
        ("a.txt", "a b ||| c d\n", {"links": "1-1 2-2\n"}, "links, line 1.*look 1-based"),
        ("a.txt", "a ||| b c\n", {"links": "0-0 1-0\n"}, "look reversed"),
        ("a.txt", "a ||| b\n", {"links": "0-0\n", "gold_base": 1}, "are 0-based"),
        ("a.tmx", TMX.encode("latin-1"), {"target_lang": "de"}, "has fr, en-GB.*no unit has"),
        ("a.spacy", b"x\x9c", {}, "not a readable .spacy"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_mistakes_name_their_place_and_cause(read, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read(name, content, **options)


def test_skipping_keeps_a_record_for_the_bad_line(read, texts):
    records = read("a.txt", b"a ||| b\n\xff\nc ||| d\n", on_error="skip")
    assert texts(records) == [("a", "b"), ("", ""), ("c", "d")]
    assert [bool(record.error) for record in records] == [False, True, False]


def test_gold_in_range_but_with_no_zero_is_doubted(read):
    with pytest.warns(InputWarning, match="look 1-based"):
        read("a.tsv", "a b\tc d\t1-1\n" * 20)


def test_tmx_entities_are_not_read(read, tmp_path):
    (tmp_path / "other").write_text("private")
    doctype = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(InputError, match="entities"):
        read("a.tmx", doctype + '<tmx><tu><tuv lang="en"><seg>&e;</seg></tuv></tu></tmx>')
