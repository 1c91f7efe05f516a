import pytest

from spacy_wordalign import InputError, read_records
from spacy_wordalign.errors import InputWarning

CATALOGUE = r"""#No space, which gettext allows
msgid ""
msgstr ""
"Language: ru_RU\n"
"Content-Type: text/plain; charset={}\n"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Старый"

msgctxt "menu"
msgid ""
"Open the "
"\"file\"."
msgstr "Откройте файл."

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"

msgid "New"
msgstr ""
# The end
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.po").write_bytes(text.encode(encoding))
    return list(read_records(tmp_path / "a.po"))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("cp1251", "\r\n"), ("cp1251", "\r")]
)
def test_messages(tmp_path, encoding, newline):
    records = read(tmp_path, CATALOGUE.format(encoding).replace("\n", newline), encoding)
    assert [(r.source_text, r.target_text, r.extra) for r in records] == [
        ('Open the "file".', "Откройте файл.", {"context": "menu"}),
        ("%d file", "%d файл", {"plural_form": 0}),
        ("%d files", "%d файла", {"plural_form": 1}),
        ("New", "", {}),
    ]
    assert (records[0].target, records[0].target_lang) == (("Откройте", "файл", "."), "ru_RU")
    assert records[0].place.endswith("line 15")


def test_a_record_knows_its_entrys_flags_and_plural_forms(tmp_path):
    rule = "nplurals=2; plural=n != 1;"
    text = CATALOGUE.format(f"utf-8\\nPlural-Forms: {rule}")
    entry = read(tmp_path, text.replace('msgid "%d', '#, c-format\nmsgid "%d'))[2].entry
    assert entry == (("c-format",), "%d file", "%d files", ("%d файл", "%d файла"), 1, rule)


def test_every_escape_of_c(tmp_path):
    [record] = read(tmp_path, 'msgid "a"\n' + r'msgstr "\a\033[\x1b[\303\251\\a\42\n"')
    assert record.target_text == '\a\x1b[\x1b[é\\a"\n'


def test_fuzzy_translations_are_named(tmp_path):
    with pytest.warns(InputWarning, match="1 of the translations are marked fuzzy"):
        [record] = read(tmp_path, '#, fuzzy\nmsgid "a\u2028b"\nmsgstr "c"')
    assert (record.source_text, record.extra) == ("a\u2028b", {"fuzzy": True})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr "cut sho', "line 2: the string lacks a quotation mark"),
        ('msgid "a"\nmsgstr "b"\n\nmsgid "c"\n', "2 messages and 1 msgstr"),
        ('msgid "a"\nmsgstr "b"\n<<<<<<< HEAD\n', r"not a well-formed PO file \(line 3\)"),
        ('msgid "a"\nmsgstr "é"\n', "line 2: this is not UTF-8"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, "latin-1")
