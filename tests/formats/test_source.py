import gzip
import io
import subprocess
import sys
import tarfile
import tracemalloc
import zipfile

import pytest

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats import source, xml_stream
from spacy_wordalign.formats.tables import rows

SRT = "1\n00:00:01,000 --> 00:00:03,000\nGood night.\n"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return data.getvalue()


def test_the_one_file_of_a_zip_is_read_by_its_own_name(read, texts):
    files = {"d/": "", "d/a.csv": "a,b\n", "d/README.md": "c", "__MACOSX/d/._a.csv": "d"}
    assert texts(read("a.zip", zipped(files))) == [("a", "b")]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-16", "utf-32"])
def test_unicode_that_starts_in_another_script(read, texts, encoding):
    assert texts(read("a", "да нет ||| yes no\n".encode(encoding))) == [("да нет", "yes no")]


@pytest.mark.parametrize("target", [None, "a\nb\nc\n"], ids=["alone", "as a side"])
@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.srt", SRT, "subtitles"),
        ("a.txt", SRT.replace("\n", "\r\n").encode("utf-16"), "subtitles"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:03.000\nHi\n", "subtitles"),
        ("a.ass", "[Script Info]\nTitle: a\n", "subtitles"),
        ("a.sub", "{0}{25}Hi\n", "subtitles"),
        ("a.sbv", "0:00:01.000,0:00:03.000\nHi\n", "subtitles"),
        ("a.csv", zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "workbook"),
        ("a.zip", zipped({"a.en": "a", "a.fr": "b"}), "2 files"),
        ("a.zip", zipped({"a.txt": "a ||| b"})[:-9], "damaged"),
        ("a.tgz", tarred(), "archive"),
        ("a.pdf", "%PDF-1.4\na\tb\n", "PDF"),
        ("a.parquet", b"PAR1\x15\x04", "database"),
        ("a.html", "<!DOCTYPE html>\n<p>a\tb</p>\n", "HTML"),
        ("a.sgm", '<doc>\n<seg id="1">a</seg>\n</doc>\n', "XML"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_other_kinds_are_never_read_as_lines(read, name, content, kind, target):
    with pytest.raises(InputError, match=kind):
        read(name, content, target=target, on_error="skip")


@pytest.fixture
def small_limit(monkeypatch):
    for module in (source, rows, xml_stream):
        monkeypatch.setattr(module, "MAX_RECORD", 100_000)


@pytest.mark.parametrize(
    ("name", "start", "body"),
    [
        ("a.txt", "a ||| b\n", "a "),
        ("a.tsv", "a\tb\n", "a\t"),
        ("a.csv", 'a,"', "a\n"),
        ("a.csv", "", '"\n",'),
        ("a.jsonl", '{"source": "', "a"),
        ("a.wa", "1 1 1\n", "1"),
        ("a.tmx", "<tmx><body><tu><tuv><seg>", "a\n"),
        ("a.tmx", '<tmx><body><tu tuid="', "a"),
    ],
)
def test_a_huge_record_is_refused_without_being_held(read, small_limit, name, start, body):
    content = gzip.compress((start + body * (30_000_000 // len(body))).encode(), 1)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="longer than the limit"):
            read(f"{name}.gz", content)
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()


def test_a_huge_line_can_be_skipped(read, texts, small_limit):
    records = read("a.txt", f"a ||| b\n{'a ' * 200_000}\nc ||| d\n", on_error="skip")
    assert texts(records) == [("a", "b"), ("", ""), ("c", "d")]


def test_plain_text_is_read_and_written_without_the_heavy_libraries(tmp_path):
    (tmp_path / "a.txt").write_text("a ||| b ||| 0-0\n")
    program = (
        "import sys; from spacy_wordalign.formats import read_records, write_records\n"
        "write_records(sys.argv[1] + '.gold', read_records(sys.argv[1]))\n"
        "print(*{'spacy', 'torch', 'icu4py', 'polib', 'lxml'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, tmp_path / "a.txt"], text=True)
    assert (loaded.strip(), (tmp_path / "a.txt.gold").read_text()) == ("", "0-0\n")
