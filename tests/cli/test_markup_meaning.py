"""`markup` changes no string's meaning. The links are given: words link to their copies."""

import json
import random
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from spacy_wordalign import WordAlignment
from spacy_wordalign.streaming.settings import AlignerSettings

FILES = {}
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
V1 = '<xliff version="1.2"><file><body>{}</body></file></xliff>'
V2 = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0"><file>{}</file></xliff>'


def same_word(a, b):
    return a.lower() == b.lower()


@pytest.fixture
def markup(run, monkeypatch):
    def markup(name, content, link=same_word):
        def align(source, target):
            cells = [(i, j) for i in range(len(source)) for j in range(len(target))]
            return WordAlignment((i, j) for i, j in cells if link(source[i], target[j]))

        aligner = SimpleNamespace(align_words=lambda pairs: [align(*pair) for pair in pairs])
        monkeypatch.setattr(AlignerSettings, "load", lambda _: aligner)
        Path(name).write_text(content, encoding="utf-8")
        notes = run(f"markup {name} -o out-{name} --report tags.jsonl").stderr
        return Path(f"out-{name}").read_text("utf-8"), notes

    return markup


def entry(source, target):
    return f'{HEADER}msgid "{source}"\nmsgstr "{target}"\n'


def segment(source, target, attributes=""):
    return f"<segment{attributes}><source>{source}</source><target>{target}</target></segment>"


def v2(*parts):
    return V2.format(f'<unit id="u">{"".join(parts)}</unit>')


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (r"<b>a</b> b\a\033[0m", r"b a \a\33\x1b[0m\\a", r"b <b>a</b> \a\33\x1b[0m\\a"),
        ("<b>café</b> b", r"b caf\303\251", r"b <b>caf\303\251</b>"),
        (r"<a t=\"\033\\\">a</a> b", "b a", r"b <a t=\"\033\\\">a</a>"),
        ("<b>a</b> b", 'b "\n"a \\33"\n"1', 'b <b>a</b> \\33"\n"1'),
        (r"\n<br>a b<br>\n", r"\nb a\n", r"\n<br>b a<br>\n"),
        (r"a b\n<br>\n", r"b a\n\n", r"b a\n<br>\n"),
        ("<b>caf&eacute;</b> b", "b&nbsp;Caf&#233;", "b&nbsp;<b>Caf&#233;</b>"),
        ("<b>_Open</b> b", "b o_pen", "b <b>o_pen</b>"),
        ("<b>Op&en</b> b", "b &open", "b <b>&open</b>"),
        ("<b>Open</b> b", "b &amp;open", "b <b>&amp;open</b>"),
        ("<b>~Été</b> b", "b ~&eacute;té", "b <b>~&eacute;té</b>"),
        ("x rule_<i>N</i>", "x rule_N", "x rule_<i>N</i>"),
        ("<b>copy</b> <source> <a@b.c>", "<from> copy", "<from> <b>copy</b>"),
        ("<b>PRIu64</b> b", "b %<PRIu64>", "b %<PRIu64><b></b>"),
        (r"<a h=\"%s\">a</a> b %d", "a %d b", r"<a h=\"%s\">a</a> %d b"),
        (r"<a h=\"%1$s\">a</a> %2$s", "%2$s a", r"%2$s <a h=\"%1$s\">a</a>"),
        (r"<a h=\"http://x/%2F\">a</a> %s", "%s a", r"%s <a h=\"http://x/%2F\">a</a>"),
        ("a <b>%s</b> b c <i>%s</i>", "b c %s a %s", "b c <b>%s</b> a <i>%s</i>"),
    ],
)
def test_a_message_keeps_its_syntax(markup, source, target, expected):
    assert markup("a.po", entry(source, target))[0] == entry(source, expected)


def test_the_report_counts_the_characters_of_the_message(markup):
    markup("a.po", entry("b <b>open</b>", r"&lt;\tb o_pen"))
    row = json.loads(Path("tags.jsonl").read_text("utf-8"))
    assert row["markup"] == "&lt;\tb <b>o_pen</b>"
    assert row["target"][row["tags"][0]["start"] : row["tags"][0]["end"]] == "o_pen"


@pytest.mark.parametrize(
    ("source", "target", "note"),
    [
        ("copy <source> <folder>", "copy A B", None),
        (r"<a h=\"%s\">a</a> b %s", "b %s a", "arguments in their order"),
        (r"<a h=\"{}\">a</a> <a h=\"{}\">b</a>", "b a", "arguments in their order"),
        (r"<a h=\"%s\">a</a>", "a (%s)", "arguments in their order"),
        (r"<a h=\"%s\">a</a>", "a (%1$s)", "arguments in their order"),
        ("{n, plural, other {<b>a</b>}}", "{n, plural, other {a}}", "inside the placeholder"),
        ("<b>a", "a", "never closed"),
    ],
)
def test_a_message_that_is_left_alone(markup, source, target, note):
    written, notes = markup("a.po", entry(source, target))
    assert written == entry(source, target)
    assert note in notes if note else "Left" not in notes


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
def test_msgfmt_takes_the_output_whatever_the_links(markup):
    directives = {
        "c": ["%s", "%-20s", "%'d", "%<PRIu64>", "%%", "%.*s", "%llu", "%m", "%5.2f"],
        "python": ["%(a_b)s", "%(n)-5d", "%%"],
        "python-brace": ["{a_b}", "{n:>10}", "{{", "}}", "{a.b[0]}"],
        "qt": ["%1", "%L2"],
        "sh": ["$a_b", "${c}"],
    }
    dice, entries = random.Random(0), []
    for number in range(150):
        flag = dice.choice(list(directives))
        words = dice.choices([*directives[flag], "a", "_b", "c&eacute;", r"\033", "d."], k=5)
        start, end = dice.choices(["", r"\n"], k=2)
        target = start + " ".join(words) + end
        k = dice.randrange(5)
        words[k] = f"<b>{words[k]}</b>"
        words.insert(dice.randrange(6), "<br/>")
        source = start + " ".join(words) + end
        entries.append(f'#, {flag}-format\nmsgctxt "{number}"\nmsgid "{source}"\nmsgstr "{target}"')
    content = HEADER + "\n\n".join(entries) + "\n"
    written, _ = markup("a.po", content, lambda *_: dice.random() < 0.2)
    assert written.count("<b>") > 150 + 140
    for text in (content, written):
        subprocess.run(["msgfmt", "-c", "-o-", "-"], input=text.encode(), check=True)


PC = '<pc id="1" canReorder="firstNo">a</pc> <pc id="2" canReorder="no">b</pc>'
HALVES = segment('<sc id="1"/>a', "a"), 'b<ec startRef="1"/> '
DATA = '<originalData><data id="d">{0}</data><data id="e">{0}</data></originalData>'.format
TWO = 's a <ph id="1" dataRef="d"/>b c <ph id="2" dataRef="e"/>d e', "s c d a b e"
PLAIN = '<source><g id="1">a</g> b</source><target{}>b a</target>'.format


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (V1.format(f'<group translate="no"><trans-unit>{PLAIN("")}</trans-unit></group>'), "inher"),
        (v2(segment(PC, "a b")).replace("<file", '<file translate="no"'), "inherits"),
        (V1.format(f'<trans-unit approved="yes">{PLAIN("")}</trans-unit>'), "review"),
        (V1.format("<trans-unit>" + PLAIN(' state="signed-off"') + "</trans-unit>"), "review"),
        (v2(segment(PC, "a b", ' state="final"')), "review"),
        (v2(segment(PC, "b a")), "canReorder"),
        (v2(segment(PC + ' <pc id="3">c</pc>', "a c b")), "canReorder"),
        (v2(DATA("%s"), segment(*TWO)), "arguments in their order"),
        (v2(segment('a<ph id="1"/>', "a"), segment("b", 'b<ph id="1"/>')), "shares codes"),
        (v2(HALVES[0], segment(HALVES[1], "b", ' state="final"')), "shares codes"),
        (v2(HALVES[0], segment(HALVES[1] + PC, "b a")), "shares codes"),
    ],
)
def test_a_unit_that_is_left_alone(markup, content, note):
    written, notes = markup("a.xlf", content)
    assert (written, note in notes) == (content, True)


@pytest.mark.parametrize(
    ("before", "source", "target", "expected"),
    [
        ("", PC + " c", "c a b", "c " + PC),
        (
            "",
            '<pc id="1">a</pc><cp hex="7"/>',
            'a<cp hex="07"/>',
            '<pc id="1">a</pc><cp hex="07"/>',
        ),
        ("", '<pc id="1">é</pc> b', "b&#13;<!--c-->&#xE9;", 'b&#13;<pc id="1"><!--c-->&#xE9;</pc>'),
        ("", '<pc id="1">a</pc> b', "<![CDATA[b & a]]>", 'b &amp; <pc id="1">a</pc>'),
        (DATA("{0}"), *TWO, 's c <ph id="2" dataRef="e"/>d a <ph id="1" dataRef="d"/>b e'),
        (HALVES[0].replace(">a</t", '><sc id="1"/>a</t'), HALVES[1], "b", 'b<ec startRef="1"/>'),
    ],
)
def test_a_unit_that_gets_its_codes(markup, before, source, target, expected):
    written, _ = markup("a.xlf", v2(before, segment(source, target)))
    assert written == v2(before, segment(source, expected))


def test_codes_whose_data_is_formatting_keep_their_order(markup):
    written, _ = markup("a.xlf", v2(DATA("&lt;b>"), segment(*TWO)))
    assert written.rindex('id="1"') < written.rindex('id="2"')


def test_a_unit_may_undo_the_lock_of_its_group(markup):
    unit = f'<group translate="no"><trans-unit translate="yes">{PLAIN("")}</trans-unit></group>'
    assert '<target>b <g id="1">a</g></target>' in markup("a.xlf", V1.format(unit))[0]


def test_a_copied_code_declares_its_namespaces(markup):
    source = '<source xmlns:m="urn:é"><g id="1"><x id="2" m:n="o"/>a</g> b<x id="3"/></source>'
    unit = f'<trans-unit>{source}<target xmlns:m="urn:other">b a</target></trans-unit>'
    written, _ = markup("a.xlf", V1.format(unit))
    target = ElementTree.fromstring(written).find(".//target")
    assert target.find("g/x").attrib == {"id": "2", "{urn:é}n": "o"}
    assert written.count('<x id="3"/>') == 2


def test_keyed_files_hold_messages_too(markup, run):
    markup("a.po", entry("a", "b"))  # sets the links
    Path("en.json").write_text('{"k": "<b>a</b> b", "l": "<i>c</i>", "m": "d"}')
    Path("de.json").write_text('{"m": "d", "l": "<i>c</i>", "k": "b&nbsp;a"}')
    row = json.loads(run("markup en.json de.json").stdout)
    assert (row["id"], row["markup"]) == ("k", "b&nbsp;<b>a</b>")
