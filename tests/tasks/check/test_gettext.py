"""`msgfmt -c` is the oracle."""

import json
import re
import shutil
import subprocess
from itertools import product

import pytest

from spacy_wordalign.formats.reading import PairInput
from spacy_wordalign.tasks.check.placeholders import compare_placeholders

pytestmark = pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext's msgfmt")

TWO = "nplurals=2; plural=n != 1;"
RUSSIAN = "nplurals=2; plural=n%10 != 1 || n%100 == 11;"
STRINGS = {
    "c": """x|%%|%m|%s|%S|%ls|%d|%i|%'d|%u|%x|%lu|%zu|%<PRIu64>|%<PRIuMAX>|%ju|%5.2f|%lf|%Lf|%c
        |%s %d|%d %s|%2$d %1$s|%2$d|%1$s %d|%1$s %1$s|%*d|%d %d|%2$*1$d|%.*s|100%|% s|%y""",
    "objc": "x|%@|%s|%@ %d|%2$d %1$@",
    "python": "x|%%|%s|%r|%d|%x|%f|%s %d|%(a)s|%(a)d|%(b)s|%(a)s %(b)s|%(a)s %s|%(a)|%*d|5%",
    "javascript": "x|%s|%d|%f|%s %d|%2$d %1$s|%2$d|%y",
    "php": "x|%s|%d|%'*5d|%s %d|%2$d %1$s|%2$d|%y",
    "python-brace": "x|{a}|{b}|{a} {b}|{0}|{a.b}|{a|{{a}}",
    "sh": "x|$a|${a}|$b|$a $b|$1|${a",
    "qt": "x|%1|%2|%1 %2|%2 %1|%10|1%",
    "kde": "x|%1|%1 %2|%2 %1",
    "java": "x|{0}|{0} {1}|{1} {0}|l'{0}|l''{0}|{0|{a}",
    "csharp": "x|{0}|{0:N}|{1} {0}|{0} {1}|{0|{{0}}",
}


def verdicts(tmp_path, entries, rule=TWO):
    """The numbers of the entries that msgfmt rejects, and of those that we do."""
    header = json.dumps(f"Content-Type: text/plain; charset=UTF-8\nPlural-Forms: {rule}\n")
    lines, entry_at = ['msgid ""', f"msgstr {header}"], {}
    for k, (flag, msgids, msgstrs) in enumerate(entries):
        names = [f"msgstr[{n}]" for n in range(len(msgstrs))] if msgids[1:] else ["msgstr"]
        fields = [*zip(("msgid", "msgid_plural"), msgids), *zip(names, msgstrs)]  # noqa: B905
        for line in (f"#, {flag}", f'msgctxt "{k}"', *(f"{x} {json.dumps(y)}" for x, y in fields)):
            lines.append(line)
            entry_at[len(lines)] = k
    (tmp_path / "a.po").write_text("\n".join(lines))
    said = subprocess.run(["msgfmt", "-c", "a.po"], cwd=tmp_path, capture_output=True, text=True)
    named = re.findall(r"a\.po:(\d+)", said.stderr)
    theirs = {entry_at[int(line)] for line in named if int(line) in entry_at}
    ours = {
        entry_at[int(record.place.split()[-1])]
        for record in PairInput(tmp_path / "a.po").read_unchecked()
        if compare_placeholders(*record.located(), record.codes, record.entry).faults
    }
    return theirs, ours


@pytest.mark.parametrize("name", STRINGS)
def test_every_pair_of_strings(tmp_path, name):
    flag, strings = f"{name}-format", [x.rstrip("\n ") for x in STRINGS[name].split("|")]
    invalid, ours = verdicts(tmp_path, [(flag, [x], ["%1$y {{{ ${"]) for x in strings])
    valid = [x for k, x in enumerate(strings) if k in invalid and x != "x"] or strings
    entries = [(flag, [a], [b]) for a, b in product(valid, strings)]
    if name != "python-brace":  # gettext 0.21 lets a plural form invent an argument
        entries += [(flag, ["x", a], [b, a]) for a, b in product(valid, strings)]
    theirs, ours = verdicts(tmp_path, entries)
    assert theirs and [entries[k] for k in sorted(theirs ^ ours)] == []


@pytest.mark.parametrize(
    ("entry", "rule", "is_wrong"),
    [
        (("c-format", ["A file", "%d files"], ["a", "%d b"]), TWO, False),
        (("c-format", ["A file", "%d files"], ["a", "%d b"]), RUSSIAN, True),
        (("c-format, range: 1..20", ["A file", "%d files"], ["a", "%d b"]), RUSSIAN, False),
        (("c-format", ["A file", "%d files"], ["%d a", "b"]), TWO, True),
        (("c-format", ["A file", "%d files"], ["%d a"]), TWO, True),
        (("c-format", ["A file", "%d files"], ["%d a"] * 3), TWO, True),
        (("no-c-format", ["%d of %s"], ["%s"]), TWO, False),
        (("no-wrap", ["a\n"], ["b"]), TWO, True),
        (("no-wrap", ["a"], ["\nb"]), TWO, True),
    ],
)
def test_plural_forms_and_line_feeds(tmp_path, entry, rule, is_wrong):
    assert verdicts(tmp_path, [entry], rule) == ({0} if is_wrong else set(),) * 2


@pytest.mark.parametrize("rule", ["nplurals=2; plural=n+1;", "nplurals=2; plural=(;", "plural=0;"])
def test_a_header_that_is_wrong(tmp_path, rule):
    assert verdicts(tmp_path, [("no-wrap", ["a", "b"], ["c", "d"])], rule)[1] == {0}
