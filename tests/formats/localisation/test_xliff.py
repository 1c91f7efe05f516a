import pytest

from spacy_wordalign import InputError, read_records
from spacy_wordalign.errors import InputWarning

V1 = """<?xml version="1.0" encoding="{encoding}"?>
<x:xliff version="1.2" xmlns:x="urn:oasis:names:tc:xliff:document:1.2" xmlns:my="urn:my">
<x:file source-language="en" target-language="fr-CA"><x:body>{}</x:body></x:file></x:xliff>"""
V2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0"
srcLang="en" trgLang="de">
<file id="f">{}</file></xliff>"""


def v1(units, encoding="UTF-8"):
    return V1.format(units.replace("<", "<x:").replace("<x:/", "</x:"), encoding=encoding)


def read(tmp_path, text, encoding="utf-8", name="a.xlf", **options):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return list(read_records(tmp_path / name, **options))


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "windows-1252"])
@pytest.mark.parametrize("name", ["a.xlf", "A.SDLXLIFF", "a.xml"])
def test_a_unit_is_tokenised_in_its_declared_languages(tmp_path, encoding, name):
    unit = """<trans-unit id="u"><source>Don't <g id="1">wait</g>.</source>
        <target>C'est l'été.</target><alt-trans><target>non</target></alt-trans></trans-unit>"""
    [record] = read(tmp_path, v1(unit, encoding), encoding, name)
    assert record.source == ("Do", "n't", "wait", ".")
    assert record.target == ("C'", "est", "l'", "été", ".")
    assert (record.source_lang, record.target_lang, record.extra) == ("en", "fr-CA", {"id": "u"})
    assert record.codes == (('<g id="1">',), ())


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('a <bpt id="1">&lt;b></bpt>b<ept id="1">&lt;/b></ept>c', "a bc"),
        ('door<x id="1" ctype="lb"/><x id="2"/>Open', "door Open"),
        ('a.<ept id="1">&lt;/p></ept><bpt id="2">&lt;p></bpt>“b”', "a. “b”"),
        ('<g id="1" ctype="x-html-li">a</g><g id="2" ctype="bold">b</g>c', "a bc"),
        ('a<bx id="1" equiv-text="&lt;td>"/>b', "a b"),
        ('see<ph id="1">{<sub>note</sub>}</ph>.', "see."),
        ('Fi<ph id="1">&amp;</ph>le', "File"),
        ('<mrk mtype="x-sdl-deleted">old</mrk><mrk mtype="term">new</mrk>', "new"),
    ],
)
def test_codes_are_not_text(tmp_path, source, text):
    [record] = read(tmp_path, v1(f'<trans-unit id="1"><source>{source}</source></trans-unit>'))
    assert (record.source_text, record.target) == (text, ())


def test_segments_are_paired_by_their_ids_and_structure_is_left_out(tmp_path):
    marks = '<mrk mtype="seg" mid="{}">{}</mrk>'.format
    sources = f"<source>A. B.</source><seg-source>{marks(1, 'A.')} {marks(2, 'B.')}</seg-source>"
    units = f"""<trans-unit id="s" translate="no"><source><x id="1"/></source></trans-unit>
        <trans-unit id="u">{sources}<target>{marks(2, "b.")}{marks(1, "a.")}</target></trans-unit>
        <trans-unit id="w">{sources}<target>a b.</target></trans-unit>"""
    found = [(r.extra["id"], r.source_text, r.target_text) for r in read(tmp_path, v1(units))]
    assert found == [("u/1", "A.", "a."), ("u/2", "B.", "b."), ("w", "A. B.", "a b.")]


def test_version_2(tmp_path):
    unit = """<unit id="1">
        <m:matches xmlns:m="urn:m"><m:match><source>x</source></m:match></m:matches>
        <segment><source>Click <pc id="1">Save</pc>.</source><target>Speichern.</target></segment>
        <ignorable><source> </source></ignorable><segment><source>Go</source></segment></unit>"""
    found = [(r.source, r.target, r.target_lang) for r in read(tmp_path, V2.format(unit))]
    assert found == [(("Click", "Save", "."), ("Speichern", "."), "de"), (("Go",), (), "de")]


def test_characters_original_data_and_copies(tmp_path):
    unit = """<unit id="1"><originalData><data id="p">&lt;p></data><data id="k">_</data>
        </originalData><segment>
        <source>a<pc id="1" dataRefStart="p">Fi<ph id="2" dataRef="k"/>le</pc></source>
        <target><pc id="1">b<cp hex="1B"/>c</pc> <pc id="3" copyOf="1">d</pc></target>
        </segment></unit><group translate="no"><unit id="2"><segment><source>e</source>
        </segment></unit></group>"""
    [record] = read(tmp_path, V2.format(unit))
    assert (record.source_text, record.target_text) == ("a File", "b\x1bc d")
    assert record.codes == (('<pc id="1">', '<ph id="2">'), ('<pc id="1">',))


def test_a_control_character_spoils_its_own_unit_only(tmp_path):
    unit = '<trans-unit id="1"><source>{}</source><target>b</target></trans-unit>'.format
    records = read(tmp_path, v1(unit("&#x1F;") + unit("a")), on_error="skip")
    assert [(bool(r.error), r.source) for r in records] == [(True, ()), (False, ("a",))]


def test_a_language_option_that_contradicts_the_file(tmp_path):
    unit = '<trans-unit id="1"><source>a</source><target>b</target></trans-unit>'
    with pytest.warns(InputWarning, match="says that the target is fr-CA, but it is read as de"):
        read(tmp_path, v1(unit), target_lang="de")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE xliff [<!ENTITY a "b">]><xliff>&a;</xliff>', "declares XML entities"),
        ("<xliff><file>", "not well-formed XML"),
        ("<resources/>", "not XLIFF: <resources>"),
        (v1('<trans-unit id="7"/>'), "unit 7.* no <source>"),
        (v1("", "x-none"), "x-none"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
