import logging

import pytest

from spacy_wordalign.errors import InputError, InputWarning

pytestmark = pytest.mark.filterwarnings("ignore::spacy_wordalign.errors.InputWarning")

PAIR = ("Open the file", "Ouvrez le fichier")
ROW = ",".join(PAIR)


@pytest.mark.parametrize(
    ("content", "pair"),
    [
        (
            "I came; I saw,Je suis venu\nHe ran; she hid,Il a couru",
            ("I came; I saw", "Je suis venu"),
        ),
        ("Hello, you;Bonjour, toi\n", ("Hello, you", "Bonjour, toi")),
        ("Yes, sir;Oui\nNo, sir;Non\n", ("Yes, sir", "Oui")),
        ("a; b,c; d\n", ("a; b", "c; d")),
        ('a,"b;c"\n', ("a", "b;c")),
        ('"a,b";c\n', ("a,b", "c")),
        ("1,5 kg;1.5 kg\nb;c\n", ("1,5 kg", "1.5 kg")),
        ("a, b|c; d\n", ("a, b", "c; d")),
        ("a,b\tc;d\n", ("a,b", "c;d")),
        ('"a\nb; c",d\n', ("a b; c", "d")),
        ("source,target\na;b,c\n", ("a;b", "c")),
    ],
)
def test_the_delimiter_is_found_when_only_one_fits(read, texts, content, pair):
    assert texts(read("a.csv", content))[0] == pair


@pytest.mark.parametrize(
    "content", ["a;b,c\nd;e,f\n", "a; b, c\n", "1,5 kg;1.5 kg\n", "a|b,c\n", "a ; b , c\n"]
)
def test_two_delimiters_that_fit_are_a_question(read, content):
    with pytest.raises(InputError, match="a.csv: both the .* --delimiter"):
        read("a.csv", content)


@pytest.mark.parametrize(
    ("name", "delimiter", "pair"),
    [
        ("a.csv", ",", ("a;b", "c~d")),
        ("a.tsv", "semicolon", ("a", "b,c~d")),
        ("a.txt", "~", ("a;b,c", "d")),
    ],
)
def test_the_delimiter_can_be_named(read, texts, name, delimiter, pair):
    assert texts(read(name, "a;b,c~d\n", delimiter=delimiter)) == [pair]


@pytest.mark.parametrize(
    "content",
    [
        f"ID,English,Tagalog\n1,{ROW}",
        f"No,English,French\n1,{ROW}",
        f"id,en,id\nq1,{ROW}",
        f"en,id\n{ROW}",
        f"en-US,km_KH\n{ROW}",
        f",en,gl\n0,{ROW}",
        f"source,source_text,target_text\nwiki,{ROW}",
        f"source,text,translation\nNew York Times,{ROW}",
        f"source,English,French\nwiki,{ROW}",
        f"source_lang,target_lang,input,output\nen,fr,{ROW}",
        f"source_id,source,target_id,target\n1,{PAIR[0]},2,{PAIR[1]}",
        f"Source Language,Target Language\n{ROW}",
        f"Source (English),Target (French),link\n{ROW},see the wiki",
        f"text_en,text_fr,gold\n{ROW},0.5",
        f"Exported,1 May\nid,source,target\n1,{ROW}",
    ],
)
def test_a_header_gives_the_columns_that_hold_the_text(read, texts, content):
    assert texts(read("a.csv", content)) == [PAIR]


@pytest.mark.parametrize(
    "content",
    [
        f"ID,English,Klingon\n1,{ROW}",
        f"id,English\n1,{PAIR[0]}",
        f"source,target,input,output\nen,fr,{ROW}",
        f"source,target,left,right\nen,fr,{ROW}",
        f"source,target,English,French\nweb,print,{ROW}",
        f"source_lang,target_lang,left,right\nen,fr,{ROW}",
        f"source,source_text,target\nwiki,{ROW}",
        f"source,sentence,target\nwiki,{ROW}",
        f"source,target_fr,target_de\n{ROW},Öffne die Datei",
        f"en,fr,de\n{ROW},Öffne die Datei",
        f"source,target,gold,alignment\n{ROW},0-0,0-1",
        "1,Open the file\n2,Close the file",
        "doc1,Open the file\ndoc2,Close the file",
        f"source,body,target\nwiki,{ROW}",
        "source_language,target_language,prompt,completion\nen,zh,Hello,你好",
    ],
)
def test_two_choices_of_columns_are_a_question(read, content):
    with pytest.raises(InputError, match="--columns"):
        read("a.csv", content)


@pytest.mark.parametrize("columns", [("English", "Klingon"), ("2", "3")])
def test_chosen_columns_leave_out_the_header(read, texts, columns):
    assert texts(read("a.csv", f"ID,English,Klingon\n1,{ROW}", columns=columns)) == [PAIR]


def test_the_columns_taken_are_named(read, caplog):
    with caplog.at_level(logging.INFO):
        read("a.csv", f"Target,Source\n{ROW}")
    assert "'Source' as the source, 'Target' as the target" in caplog.text
    with pytest.warns(InputWarning, match="'de' as the source, 'fr' as the target"):
        read("a.csv", f"de,fr\n{ROW}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"English,Klingon\n{ROW}", "line 1 is read as a pair; if it is a header"),
        (f"Englisch,Französisch\n{ROW}\n{ROW}", "line 1 is read as a pair; if it is a header"),
        (f"source,target\n{ROW}\nsource,target\n{ROW}", "line 3 repeats the header"),
    ],
)
def test_a_row_that_may_be_a_header_is_doubted(read, content, message):
    with pytest.warns(InputWarning, match=message):
        read("a.csv", content)


def test_a_term_list_with_notes_is_not_doubted(read, texts):
    content = "source,target,note\nHauskatze,pet cat,not a lion\n"
    assert texts(read("a.csv", content)) == [("Hauskatze", "pet cat")]


@pytest.mark.parametrize(
    ("content", "options", "pairs"),
    [
        ('"a b"\t"c"\n"d"\t"e ""f"""\n', {}, [("a b", "c"), ("d", 'e "f"')]),
        ('7\t"a b"\t"c"\n', {"columns": ("2", "3")}, [("a b", "c")]),
        ('"a b"\t"c"\n', {"format": "tsv"}, [('"a b"', '"c"')]),
        ('" a "\t" c "\n', {}, [('" a "', '" c "')]),
        ('"a"\t"c"\nd\te\n', {}, [('"a"', '"c"'), ("d", "e")]),
    ],
)
def test_tsv_loses_its_quotation_marks_only_if_all_have_them(read, texts, content, options, pairs):
    assert texts(read("a.tsv", content, **options)) == pairs


def test_a_spreadsheets_quoted_commas_are_pointed_out(read, texts):
    content = '"a, b"\tc\nd\te\n'
    with pytest.warns(InputWarning, match="--input-format csv"):
        read("a.tsv", content)
    assert texts(read("a.tsv", content, format="csv")) == [("a, b", "c"), ("d", "e")]


def test_columns_on_another_format_are_not_ignored_silently(read):
    with pytest.warns(InputWarning, match="--columns has no effect"):
        read("a.txt", "a ||| b\n", columns=("2", "1"))
