import pytest

from spacy_wordalign.errors import InputError, InputWarning
from spacy_wordalign.formats import Record, read_records, write_records
from spacy_wordalign.formats.localisation import editable_xml
from spacy_wordalign.formats.reading import PairInput
from spacy_wordalign.formats.source import open_source

pytestmark = pytest.mark.filterwarnings("ignore::spacy_wordalign.errors.InputWarning")


def unit(texts, attributes=""):
    """Given only languages, each one's text is its own tag."""
    texts = {tag: tag for tag in texts.split()} if isinstance(texts, str) else texts
    variants = (f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in texts.items())
    return f"<tu {attributes}>{''.join(variants)}</tu>"


def memory(*units, srclang="en"):
    return f'<tmx version="1.4"><header srclang="{srclang}"/><body>{"".join(units)}</body></tmx>'


@pytest.fixture
def chosen(tmp_path):
    def chosen(content, source=None, target=None):
        (tmp_path / "a.tmx").write_text(content, encoding="utf-8")
        pairs = PairInput(tmp_path / "a.tmx", source_lang=source, target_lang=target)
        return [r.error or " ".join(r.source + r.target) for r in pairs.read_unchecked()]

    return chosen


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('door<ph type="lb">&lt;br/></ph>Open', "door Open"),
        ('door.<ph type="x-tab"/>(Open)', "door. (Open)"),
        ('door<ph x="1"/>Open', "door Open"),
        ("door<ph>{0}</ph>Open", "door Open"),
        ("door<ut>\\par </ut>Open", "door Open"),
        ("door<ept>&lt;/li></ept><bpt>&lt;li></bpt>Open", "door Open"),
        ('door<it pos="end">&lt;/p></it>Open', "door Open"),
        ("<hi>door<ph>&lt;img/></ph></hi>Open", "door Open"),
        ("door <ph>&lt;br/></ph>Open", "door Open"),
        ("<bpt>&lt;b></bpt>O<ept>&lt;/b></ept>pen", "Open"),
        ("<ph>&lt;u></ph>O<ph>&lt;/u></ph>pe<ph>&amp;shy;</ph>n", "Open"),
        ('Open<ph type="fnote">{<sub>A note</sub>}</ph>.', "Open."),
    ],
)
def test_codes_part_words_only_where_they_stand_for_a_break(read, segment, text):
    (record,) = read("a.tmx", memory(unit({"en": segment, "fr": "x"})))
    assert record.source_text == text


def test_codes_and_the_units_id_are_kept(read):
    (record,) = read("a.tmx", memory(unit({"en": "a <ph>{0}</ph>", "fr": "b"}, 'tuid="u1"')))
    assert (record.codes, record.extra) == ((("{0}",), ()), {"id": "u1"})


@pytest.mark.parametrize(
    ("units", "source", "target", "pairs"),
    [
        (["en-GB de", "en-GB fr-FR", "en-GB"], "en", "fr", ["", "en-GB fr-FR", ""]),
        (["en", "fr en", ""], None, None, ["", "en fr", ""]),
        (["en pt-BR", "en pt-PT"], "en", "pt_br", ["en pt-BR", ""]),
        (["en pt-PT pt-BR pt"], None, "pt-BR", ["en pt-BR"]),
        (["en pt-PT pt"], "en", "pt", ["en pt"]),
        (["en zh-TW", "en zh-CN"], "en", "zh-Hans", ["", "en zh-CN"]),
        (["en sr-Cyrl", "en sr-Latn"], "en", "sr-Latn", ["", "en sr-Latn"]),
        (["en km"], "eng", "khm", ["en km"]),
        (["en-GB en-US"], "en", "en-GB", ["en-US en-GB"]),
        (["en gl cy"], "en", "gl", ["en gl"]),
        (["en fr"], "fr", None, ["fr en"]),
        (["en fr", "de fr en"], None, None, ["en fr", "en fr"]),
    ],
)
def test_the_languages_of_each_unit(chosen, units, source, target, pairs):
    assert chosen(memory(*map(unit, units)), source, target) == pairs


def test_a_units_own_source_language_comes_before_the_headers(chosen):
    own = unit("fr en", 'srclang="en"')
    assert chosen(memory(own, unit("fr en"), srclang="*all*")) == ["en fr", "en fr"]
    with pytest.warns(InputWarning, match="unit 2 has en as its source"):
        assert chosen(memory(unit("en fr"), own, srclang="fr")) == ["fr en", "en fr"]
    assert chosen(memory(own), "fr", "en") == ["fr en"]


def test_empty_pairs_are_counted(chosen):
    with pytest.warns(InputWarning, match="2 of 3 units lack en with fr"):
        chosen(memory(unit("en de"), unit("en fr"), unit("en")), "en", "fr")


def test_regional_variants_are_never_mixed_silently(chosen):
    apart = memory(unit("en pt-BR"), unit("en pt-PT"))
    assert "--target-lang" in chosen(apart)[1]
    with pytest.warns(InputWarning, match="pt-PT as its target, where earlier units have pt-BR"):
        chosen(apart, "en", "pt")
    with pytest.raises(InputError, match="pt-BR and pt-PT, which both fit pt"):
        chosen(memory(unit("en pt-BR pt-PT")), "en", "pt")


@pytest.mark.parametrize("stray", [b"&#xB;", b"&#31;", b"&#x0;", b"&#xD800;", b"\x0b", b"\xe9"])
def test_a_stray_character_spoils_only_its_unit(read, stray):
    units = (unit({"en": text, "fr": "x"}) for text in ("a", "b!", "c"))
    content = memory(*units).encode().replace(b"!", stray)
    records = read("a.tmx", content, on_error="skip")
    assert [(r.source, bool(r.error)) for r in records] == [
        (("a",), False),
        ((), True),
        (("c",), False),
    ]


def test_a_stray_reference_is_found_wherever_the_blocks_end(read):
    records = read("a.tmx", memory(unit({"en": "&#xB;" * 20_000, "fr": "x"})), on_error="skip")
    assert "control character" in records[0].error


def test_what_is_written_reads_back(tmp_path):
    langs = {"source_lang": "en", "target_lang": "pt_BR"}
    written = Record.from_text("a <b> & c", "d", extra={"id": "7", "score": 0.5}, **langs)
    write_records(tmp_path / "a.tmx", [written, Record.from_text("alone", "", **langs)])
    pair, alone = read_records(tmp_path / "a.tmx")
    assert (pair.source_text, pair.target_lang, pair.extra) == ("a <b> & c", "pt-BR", {"id": "7"})
    assert not alone.source and "<seg>alone</seg>" in (tmp_path / "a.tmx").read_text()
    with pytest.raises(InputError, match="--source-lang"):
        write_records(tmp_path / "b.tmx", [Record.from_text("a", "b")])


def editable(tmp_path, content, source=None):
    (tmp_path / "b.tmx").write_text(content, encoding="utf-8")
    with open_source(tmp_path / "b.tmx", None) as file:
        return editable_xml.read(file, "tmx", source)


@pytest.mark.parametrize(
    ("tags", "srclang", "asked", "source"),
    [
        ("fr en", "en-US", None, "en"),
        ("fr en", "*all*", None, "fr"),
        ("fr en", "fr", "eng", "en"),
        ("zh-CN zh-TW", "en", "zh-Hant", "zh-TW"),
        ("fr en", "de", None, "fr"),
    ],
)
def test_markup_takes_the_source_that_the_reader_takes(
    chosen, tmp_path, tags, srclang, asked, source
):
    content = memory(unit({tag: f"<hi>{tag}</hi>" for tag in tags.split()}), srclang=srclang)
    assert chosen(content, asked)[0].split()[0] == source
    assert [x.source_lang for x in editable(tmp_path, content, asked).units] == [source]


def test_markup_names_a_source_language_that_no_unit_has(tmp_path):
    with pytest.raises(InputError, match="has pt-PT, fr, and no unit has pt-BR"):
        editable(tmp_path, memory(unit("pt-PT fr")), "pt-BR")


def test_targets_are_replaced_in_place_after_emoji(tmp_path):
    content = memory(unit({"en": "😀 <hi>a</hi>", "fr": "𠮷 b", "de": "😀 c"}))
    content = content.replace("<seg>", '<seg note="😀 > 𞤀">')
    file = editable(tmp_path, content)
    assert [x.source_markup for x in file.units] == ["😀 <hi>a</hi>"] * 2
    written = file.with_tags((x, [(0, "["), (3, "]")]) for x in file.units).decode()
    assert written == content.replace("𠮷 b", "[𠮷 b]").replace("😀 c", "[😀 c]")
