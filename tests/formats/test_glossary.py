import pytest

from spacy_wordalign.errors import InputError, InputWarning
from spacy_wordalign.formats.glossary import read_glossary

EXPECTED = {"file": ["Datei"], "disk": ["Platte", "Laufwerk"]}
NOTE = '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>'
TBX = f"""<martif><text><body>
<termEntry><langSet xml:lang="de-DE"><tig><term>Datei</term></tig><tig><term>File</term>{NOTE}</tig>
</langSet><langSet xml:lang="en"><ntig><termGrp><term>file</term></termGrp></ntig></langSet>
<langSet xml:lang="fr"><tig><term>fichier</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="en"><tig><term>disk</term></tig></langSet><langSet xml:lang="de">
<tig><term>Platte</term></tig><tig><term>Laufwerk</term></tig></langSet></termEntry>
</body></text></martif>"""
TBX_3 = TBX.replace("termEntry", "conceptEntry").replace("langSet", "langSec")


def read(tmp_path, text, langs=("en", "de")):
    (tmp_path / "terms").write_text(text, "utf-8")
    return read_glossary(tmp_path / "terms", langs)


@pytest.mark.parametrize(
    "text",
    [
        "file,Datei\ndisk,Platte\n\ndisk,Laufwerk\n",
        "file\tDatei\ndisk\tPlatte | Laufwerk\n",
        "Our terms\nTerm;Translation;Note\nfile;Datei;a\ndisk;Platte|Laufwerk;b\n",
        "German,fr,en-US\nDatei,fichier,file\nPlatte|Laufwerk,disque,disk\n",
        "source,target,status\nfile,Datei,\nfile,File,Forbidden\ndisk,Platte|Laufwerk,approved\n",
        TBX,
        TBX_3.replace("<martif>", '<martif xmlns="urn:iso:std:iso:30042:ed-2">'),
    ],
)
def test_forms_of_a_glossary(tmp_path, text):
    assert read(tmp_path, text) == EXPECTED


def test_a_term_with_no_translation_is_named(tmp_path):
    with pytest.warns(InputWarning, match="line 2 lacks a term or its translation"):
        assert read(tmp_path, "file,Datei\ndisk,\n") == {"file": ["Datei"]}


@pytest.mark.parametrize(
    ("text", "langs", "message"),
    [
        (TBX, ("en", "ja"), "has de, en, fr, and the translations are in en and ja"),
        (TBX, (None, None), "--source-lang"),
        ("en,fr\nfile,fichier\n", ("en", "de"), "has en, fr"),
        ("1,file,Datei\n", ("en", "de"), "line 1 has more than two columns"),
        ("", ("en", "de"), "has no term"),
    ],
)
def test_refusals(tmp_path, text, langs, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, langs)
