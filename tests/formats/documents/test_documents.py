"""Every kind of document gives the paragraphs of its plain text. The texts are model-written."""

import gzip
import io
import sys
import zipfile

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats.documents import archives, reading

PARAGRAPHS = ["Café & bar", "We are open every day. Call ls.", "Bread", "Milk", "Tea", "2 €"]
TEXT = "\n\n".join(PARAGRAPHS)
BODY = """<h1>Caf&eacute; &amp; bar</h1><script src="a.js"/><p>We are <b>op</b>en
    every day.<a epub:type="noteref" href="#n">1</a> Call <code>ls</code>.</p><!-- No. -->
    <pre><code>rm x</code></pre><ul><li>Bread<ul><li>Milk</li></ul></li></ul><p hidden="">No.</p>
    <table><tr><td>Tea</td><td>2 €</td></tr></table><script>var a = "<p>";</script>"""
MARKDOWN = """---\ntitle: No\n---\n# Café &amp; bar\n\nWe are **op**en
[every day](a.html). Call `ls`.

```\nrm x\n```\n\n    rm y\n\n- [x] Bread\n  1. Milk\n\n| Tea | 2 € |\n| --- | --- |\n"""
SRT = """1\n00:00:01,000 --> 00:00:03,000\nI told you that\nthe train\n
2\n00:00:03,100 --> 00:00:05,000\n{\\an8}leaves at noon.\n
3\n00:00:06,000 --> 00:00:08,000\n- Are you sure\n- <i>Yes</i> & no\n
4\n01:00:00,000 --> 01:00:01,000\n1984\n"""
VTT = """WEBVTT - A film\nKind: captions\n\nSTYLE\n::cue { color: red }\n
one\n00:01.000 --> 00:03.000 line:0\n<v Ann>I told <00:01.500>you that\nthe train\n
NOTE Check\nthis.\n\ntwo\n00:03.100 --> 00:05.000\nleaves at noon.\n
00:06.000 --> 00:08.000\n- Are you sure\n- <c.loud>Yes</c> &amp; no\n
01:00:00.000 --> 01:00:01.000\n1984\n"""


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def epub(more=()):
    first, second = BODY.split("<table>")
    package = """<package xmlns="http://www.idpf.org/2007/opf"><manifest>
        <item id="b" href="a.xhtml"/><item id="a" href="../text/z%201.xhtml"/>
        <item id="toc" href="toc.xhtml" properties="nav"/></manifest>
        <spine><itemref idref="toc"/><itemref idref="a"/><itemref idref="b"/></spine></package>"""
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="o/p.opf"/></container>',
        "o/p.opf": package,
        "o/a.xhtml": f"<html><head><title>No</title></head><table>{second}".encode("utf-16"),
        "text/z 1.xhtml": f"<html><head><title/></head><body>{first}</body></html>",
        "o/toc.xhtml": "<p>Contents</p>",
    }
    return zipped({name: text for name, text in (files | dict(more)).items() if text})


def word(document=None):
    if document is None:
        document = docx.Document()
        document.add_heading(PARAGRAPHS[0])
        document.add_paragraph("We are op").add_run("en every day. Call ls.").bold = True
        for item in PARAGRAPHS[2:4]:
            document.add_paragraph(item, "List Bullet")
        for cell, text in zip(document.add_table(1, 2).rows[0].cells, PARAGRAPHS[4:], strict=True):
            cell.text = text
    document.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def document(tmp_path):
    def read(name, content, encoding=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return reading.read_document(tmp_path / name, encoding)

    return read


FILES = {
    "a.txt": TEXT,
    "a.HTM": BODY,
    "page": f"<!DOCTYPE html><style>p {{}}</style>{BODY}",
    "a.html.gz": gzip.compress(BODY.encode("utf-16")),
    "declared.html": f'<meta charset="iso-8859-1">{BODY}'.encode("cp1252"),
    "a.md": "\ufeff" + MARKDOWN.replace("\n", "\r\n"),
    "a.docx": word(),
    "a.epub": epub(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_text(document, name):
    assert document(name, FILES[name]).text == TEXT


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        (
            "a.html",
            "<title>Shop</title>One<br>two<div>Three</div>4",
            "Shop\n\nOne\ntwo\n\nThree\n\n4",
        ),
        ("a.html", "<p><ruby>漢<rt>kan</rt></ruby>字を\n  書く</p>", "漢字を書く"),
        ("a.html", "<nav><a>Home</a><a>Hel&shy;p</a></nav><p>&nbsp;</p>", "Home\n\nHelp"),
        ("a.md", "One.[^a]\n\n[^a]: A note.", "One.\n\nA note."),
        ("a.html", "", ""),
        ("a.srt", "", ""),
    ],
)
def test_what_is_text(document, name, content, text):
    assert document(name, content).text == text


def test_word_gives_the_text_with_changes_accepted_and_its_notes(document):
    def runs(*texts):
        return [f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>' for text in texts]

    kept, new, old, field, box, note = runs("We ", "sell ", "buy ", "tea.", "A box.", "A note.")
    box = f"<w:txbxContent><w:p>{box}</w:p></w:txbxContent>"
    paragraph = f"""<w:p {nsdecls("w")}
        xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">{kept}
        <w:ins>{new}</w:ins><w:moveFrom>{old}</w:moveFrom><w:sdt>{field}</w:sdt>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>No.</w:t></w:r>
        <w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r></w:p>"""
    file = docx.Document()
    file.element.body.insert(0, parse_xml(paragraph))
    notes = f"<w:footnotes {nsdecls('w')}><w:p>{note}</w:p></w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes, file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    assert document("a.docx", word(file)).text == "We sell tea.\n\nA box.\n\nA note."


@pytest.mark.parametrize(("name", "content"), [("a.srt", SRT), ("a.vtt", VTT), ("a.txt", SRT)])
def test_a_sentence_runs_across_cues_and_keeps_their_times(document, name, content):
    found = document(name, content.replace("\n", "\r\n"))
    first, *rest = found.text.split("\n\n")
    assert first == "I told you that the train leaves at noon."
    assert rest == ["Are you sure", "Yes & no", "1984"]
    assert found.times(0, len(first)) == ("00:00:01.000", "00:00:05.000")
    assert found.times(len(first) + 2, len(first) + 5) == ("00:00:06.000", "00:00:08.000")


def test_cues_without_stops_stay_apart(document):
    cues = "1\n00:00:01,000 --> 00:00:02,000\n你好\n\n2\n00:00:02,000 --> 00:00:03,000\n再见\n"
    assert document("a.srt", cues).text == "你好\n\n再见"


LOCK = '<encryption><CipherReference URI="o/a.xhtml"/></encryption>'
ENTITIES = '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
BAD_FILES = {
    "cut.docx": (FILES["a.docx"][:-99], "is damaged"),
    "holed.docx": (FILES["a.docx"][:300] + b"\0" * 50 + FILES["a.docx"][350:], "is damaged"),
    "book.docx": (epub(), "is not a Word document"),
    "empty.epub": (b"", "is not an EPUB book"),
    "chapter.epub": (epub({"o/a.xhtml": ""}), "o/a.xhtml"),
    "package.epub": (epub({"o/p.opf": "<package>"}), "is damaged"),
    "entities.epub": (epub({"o/p.opf": ENTITIES}), "Entities"),
    "locked.epub": (epub({"META-INF/encryption.xml": LOCK}), "DRM"),
    "times.srt": (SRT.replace("03,100", "0"), "line 7: .* is not a cue's two times"),
    "cut.vtt": (VTT[: VTT.index("05.000")], "line 16: .* is not a cue's two times"),
    "prose.srt": ("Only words.", "does not start with a cue"),
    "latin.html": ("<p>\nforêt".encode("cp1252"), "line 2: this is not UTF-8"),
    "latin.md": ("forêt".encode("cp1252"), "line 1: this is not UTF-8"),
    "a.pdf": ("%PDF-1.4", "pdftotext"),
    "picture.html": (b"\x89PNG", "a picture"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_damaged_file_gets_one_line(document, name):
    content, cause = BAD_FILES[name]
    with pytest.raises(InputError, match=rf"^[^\n]*{name}[^\n]*{cause}[^\n]*$"):
        document(name, content)


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_BYTES", "MAX_UNPACKED"])
@pytest.mark.parametrize("name", ["a.docx", "a.epub"])
def test_an_archive_past_a_limit_is_not_unpacked(document, monkeypatch, name, limit):
    monkeypatch.setattr(archives, limit, 4)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(InputError, match=f"{name} unpacks to .*; the limit is 4"):
        document(name, FILES[name])


def test_text_past_the_limit_is_refused(document, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 99)
    with pytest.raises(InputError, match="over the limit of 99 bytes"):
        document("a.html.gz", FILES["a.html.gz"])


def test_a_missing_library_names_the_extra(document, monkeypatch):
    reading.load.cache_clear()
    monkeypatch.delitem(sys.modules, "spacy_wordalign.formats.documents.subtitles", raising=False)
    monkeypatch.setitem(sys.modules, "pysubs2", None)
    with pytest.raises(InputError, match=r"needs pysubs2: .*\[documents\]"):
        document("a.srt", SRT)
