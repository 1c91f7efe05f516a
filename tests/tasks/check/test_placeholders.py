import pytest

FILES = "{n, plural, one {# file in {dir}} other {# files in {dir}}}"
SELECT = "{x, select, cat {a} other {b}}"
FLUENT = "{ $n ->\n [one] One tab of { -brand }\n *[other] { $n } tabs of { -brand }\n}"


@pytest.mark.parametrize(
    ("source", "target", "lang"),
    [
        ("{0} of %1$s", "%1$s von {0}", "de"),
        ("%s has %d", "%2$d hat %1$s", "de"),
        ("{name} and {name}", "{name}", "de"),
        ("5% of 50% sure", "%5 ve 50%ige", "tr"),
        ('<a title="x">a</a> <Enter>', '<a title="y">a</a> <Eingabe>', "de"),
        ("{n, plural, one {file} other {files}}", "{n, plural, other {文件}}", "zh"),
        ("%-10s %*d", "%3$*2$d %1$-12s", "de"),
        ("%B %d, %Y", "%-d. %B %Y", "de"),
        ("%1 of %2", "%L2 von %1", "de"),
        ("See https://example.org/a.", "见https://example.org/a了解", "zh"),
        ("Write to <a@example.org>", "An a@example.org oder de@example.org", "de"),
        ('The [guide](a.md "Guide")', 'Die [Anleitung](a.md "Anleitung")', "de"),
        ("<b>a</b> <i>b</i>", "<i>b <b>a</b></i>", "de"),
        (FILES, "{n, plural, =1 {Eine in {dir}} other {# in {dir}}}", "de"),
        (FILES, "{dir}: {n, plural, one {#} few {#} many {{n}} other {#}}", "ru"),
        (FILES, "{dir} 中有 {n} 个文件", "zh"),
        ("<b>{n}</b> files", "{n, plural, one {<b>#</b> Datei} other {<b>#</b> Dateien}}", "de"),
        ("{g, select, male {he} female {she} other {they}}", "o", "tr"),
        (FLUENT, "{-brand} 的 {$n} 个标签页", "zh"),
        ("{ -brand }", '{ -brand.gender ->\n [f] a\n *[m] b\n} { -brand(case: "gen") }', "ru"),
    ],
)
def test_another_spelling_is_no_finding(findings, source, target, lang):
    kinds = {found[0] for found in findings(source, target, lang)}
    assert not kinds & {"placeholder", "format", "number"}


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Hi {name}", "Hi {Name}", [("{name}", "{Name}")]),
        ("Hi {{name}}", "Hi {name}", [("{{name}}", "{name}")]),
        ("Hi %(user)s", "Hi", [("%(user)s", None)]),
        ("%s and %s", "%s and", [("%s", None)]),
        ("%s has %d", "%d has %s", [("%s", "%d"), ("%d", "%s")]),
        ("Hi %user", "Hi %usager", [("%user", "%usager")]),
        ("Hi", "Hi %1", [(None, "%1")]),
        ("a <b>b</b>", "a <b>b", [("</b>", None)]),
        ("a <b>b</b>", "a </b>b<b>", [(None, "</b>")]),
        ("<b><i>a</i></b>", "<b><i>a</b></i>", [(None, "</b>")]),
        ('<a href="a">a</a>', '<a href="b">a</a>', [('<a href="a">', '<a href="b">')]),
        ("Page %1 of", "Page 1% of", [("%1", None)]),
        ("%9 %10", "%9 %11", [("%10", "%11")]),
        ("at http://a.org/a.", "at http://a.org/b.", [("http://a.org/a", "http://a.org/b")]),
        ("at a@a.org.", "at b@a.org.", [("a@a.org", "b@a.org")]),
        ("the [guide](a.md)", "the [guide] (a.md)", [("](a.md)", None)]),
        ("Hi { $name }", "Hi { $Name }", [("$name", "$Name")]),
        ("Hi { $name }", "Hi { $name", [(None, None)]),
        (FLUENT, "{ $n } tabs of Brand", [("-brand", None)]),
        (FILES, FILES.replace("dir", "Ordner"), [("{dir}", "{Ordner}")]),
        (FILES, FILES.replace(" in {dir}", "", 1), [("{dir}", None)]),
        (FILES, FILES.replace("# files", "files"), [("#", None)]),
        (FILES, FILES.replace("other", "andere"), [(None, None)]),
        (FILES, FILES.replace("one", "eins"), [(None, None)]),
        (SELECT, SELECT.replace("cat", "Katze"), [(None, None)]),
        ("{n, number} of {x}", "{n, number} d'{x}", [("{x}", None)]),
    ],
)
def test_placeholders(findings, source, target, expected):
    assert findings(source, target, kind="placeholder") == expected


def test_russian_needs_its_plural_forms_and_the_count_in_each(findings):
    target = "{n, plural, one {файл} other {# файла}} {dir}"
    assert findings(FILES, target, "ru", kind="placeholder") == [("#", None)]
    assert findings(FILES, target, "ru", kind="format") == [(None, None)]
