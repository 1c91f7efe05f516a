import pytest

GLOSSARY = {"house": "Haus", "disk": ["Platte", "Laufwerk"], "hard disk": "Festplatte"}
GLOSSARY |= {"log in": "anmelden", "IT": "EDV", "mouse": "Maus"}


@pytest.mark.parametrize(
    ("source", "target", "links", "expected"),
    [
        ("the houses", "den Häusern", "houses=Häusern", []),
        ("the house door", "die Haustür", "house=Haustür door=Haustür", []),
        ("the disk", "des Laufwerks", "disk=Laufwerks", []),
        ("log in now", "melde dich an", "log=melde in=an", []),
        ("Mr Housener", "Herr Housener", "", []),
        ("take it", "nimm es", "it=es", []),
        ("the {house}", "das {house}", "", []),
        ("two mice", "zwei Ratten", "mice=Ratten", [("mice", "Ratten")]),
        (
            "hard disks",
            "harte Platten",
            "hard=harte disks=Platten",
            [("hard disks", "harte Platten")],
        ),
        ("the house", "das", "", [("house", None)]),
        # The approved word is in the sentence, but translates another.
        ("house and home", "Bau und Haus", "house=Bau home=Haus", [("house", "Bau")]),
    ],
)
def test_german(findings, source, target, links, expected):
    assert findings(source, target, "de", links, "term", glossary=GLOSSARY) == expected


@pytest.mark.parametrize(
    ("lang", "approved", "right", "wrong"),
    [("ja", "保存する", "保存しました", "削除しました"), ("ko", "저장", "저장을", "삭제를")],
)
def test_languages_with_no_dictionary(findings, lang, approved, right, wrong):
    assert findings("saved", right, lang, "", "term", glossary={"save": approved}) == []
    assert findings("saved", wrong, lang, "", "term", glossary={"save": approved})
