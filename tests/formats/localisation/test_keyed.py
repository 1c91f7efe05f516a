import pytest

from spacy_wordalign import InputError, read_records
from spacy_wordalign.errors import InputWarning

ENGLISH = '{"menu": {"open": "Open", "no": "No"}, "days": ["Monday"], "size": 3}'
GERMAN = {
    "de.json": '\ufeff{\r\n"days":["Montag"], "menu.no": "Nein", "menu": {"open": "\\u00d6ffnen"}}',
    "de.YML": "# Menü\nmenu:\n  no: Nein\n  open: >-\n    Öffnen\ndays: [Montag]\nsize: 4\n",
    "de.yaml": "menu:\n  <<: [{open: Öffnen, no: x}]\n  no: &a Nein\ndays:\n- Montag\n",
    "de.properties": "! a\ndays.0 Montag\r\nmenu.no : Nein\nmenu.open=\\u00d6ff\\\n   nen\n",
}


@pytest.fixture
def pairs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def pairs(source, target, names=("en.json", "de.json"), **options):
        for name, text in zip(names, (source, target), strict=True):
            (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        records = read_records(names[0], target_path=names[1], **options)
        return [(x.extra.get("id"), x.source_text, x.target_text) for x in records]

    return pairs


@pytest.mark.filterwarnings("error::spacy_wordalign.errors.InputWarning")
@pytest.mark.parametrize("name", GERMAN)
def test_strings_are_paired_by_key(pairs, name):
    assert pairs(ENGLISH, GERMAN[name], ("en.json", name)) == [
        ("menu.open", "Open", "Öffnen"),
        ("menu.no", "No", "Nein"),
        ("days.0", "Monday", "Montag"),
    ]


def test_keys_that_one_side_lacks_or_repeats_are_named(pairs):
    with pytest.warns(InputWarning) as caught:
        found = pairs('{"a": "A", "b": "B", "c": "C"}', '{"a": "x", "a": "y", "c": null, "d": "z"}')
    assert found == [("a", "A", "y"), ("b", "B", ""), ("c", "C", "")]
    assert [str(warning.message) for warning in caught] == [
        "de.json has the key a more than once, and its last string is read",
        "de.json lacks 1 of the keys of en.json (read as untranslated): b",
        "en.json lacks 1 of the keys of de.json (left out): d",
    ]


@pytest.mark.filterwarnings("error::spacy_wordalign.errors.InputWarning")
def test_the_languages_and_plural_forms_of_rails(pairs):
    english, names = "en:\n  n: {one: a, other: b}", ("en.yml", "x.yml")
    assert pairs(english, "id:\n  n: {other: y}", names) == [("n.other", "b", "y")]
    assert ("n.few", "b", "z") in pairs(english, "ru:\n  n: {one: x, few: z, other: y}", names)
    record = next(read_records("en.yml", target_path="x.yml"))
    assert (record.target_lang, record.place) == ("ru", "x.yml, key n.one")


def test_notes_for_translators_are_not_strings(pairs):
    noted = '{"a": {"message": "A", "description": "a note"}}'
    assert pairs(noted, '{"a": {"message": "x"}}') == [("a", "A", "x")]
    noted = '{"@@locale": "en", "a": "A", "@a": {"description": "a note"}}'
    assert pairs(noted, '{"a": "x"}', ("en.arb", "de.arb")) == [("a", "A", "x")]


def test_the_format_of_files_whose_names_do_not_tell(pairs):
    expected = [("a", "A", "x")]
    assert pairs('{\n "a": "A"\n}', '{"a": "x"}', ("en", "de")) == expected
    assert pairs("a=A", "a=x", ("en", "de"), format="properties") == expected
    assert pairs("a: A", "a: x", ("en.yml", "de.yml"), format="text") == [(None, "a: A", "a: x")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("de.json", '{"a": "x",\n}', "de.json cannot be read as json.*line"),
        ("de.json", '["x"]', "de.json has no keys"),
        ("de.json", '{"b": "x"}', "no key in common"),
        ("de.json", '{"a": "\\u0000"}', "de.json, key a: there is a NUL"),
        ("de.yml", "a: x\n b: y", "de.yml cannot be read as yaml.*line 2"),
        ("de.yml", "a: &a [*a]", "nested too deeply|aliases"),
        ("de.properties", "a=\\u12", "de.properties cannot be read"),
    ],
)
def test_refusals(pairs, name, text, message):
    with pytest.raises(InputError, match=message):
        pairs('{"a": "A"}', text, ("en.json", name))


def test_one_file_alone(tmp_path):
    (tmp_path / "de.yml").write_text("a: x")
    with pytest.raises(InputError, match="one language's strings by key"):
        list(read_records(tmp_path / "de.yml"))
