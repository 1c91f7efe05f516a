"""How often `check` agrees with `msgfmt -c` on real PO entries that were broken at random.

The entries are those with a format flag in the catalogues of Django, Wagtail, Sphinx and
django-allauth, and those of Debian's C programs that have a directive, flagged `c-format`. One edit
is made to one msgstr; some edits are harmless. The two agree if both or neither report the entry,
with `check` limited to the kinds `placeholder` and `format`. No model is needed.
"""

import argparse
import random
import subprocess
import warnings
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
import regex

from benchmarks.tasks.check.catalogues import LOCALES, PROJECTS, catalogues
from benchmarks.tasks.check.checking import print_table, share
from spacy_wordalign.formats.reading import PairInput
from spacy_wordalign.tasks.check.placeholders import compare_placeholders

WHEELS = ["django", "wagtail", "sphinx", "django_allauth"]
DIRECTIVE = regex.compile(r"%(?:\(\w+\)|\d\$)?[-#'.*\d]*(?:<PRI\w+>|[hlz]*[a-zA-Z])|\{\w*\}")
SPARE = ["%s", "%d", "%lu", "%1$s", "%2$d", "%5.2f", "%(name)s", "{name}", "%%", "%", "%m", "%*d"]


def broken(text, dice):
    """The text with one random edit at or near a directive, or at one of its ends."""
    found = list(DIRECTIVE.finditer(text))
    start, end = dice.choice(found).span() if found else (0, 0)
    old, at = text[start:end], dice.randint(start, max(start, end - 1))
    edits = [
        text[:start] + text[end:],
        text[:start] + dice.choice(SPARE) + text[end:],
        text[:end] + " " + dice.choice([old, *SPARE]) + text[end:],
        text[:at] + text[at + 1 :],
        text[:at] + dice.choice("sdifuxcl 5-$") + text[at:],
        text[: max(0, end - 1)] + dice.choice("sdifuxcrS") + text[end:],
        text[:start] + old.upper() + text[end:],
        text.removesuffix("\n") if text.endswith("\n") else text + "\n",
        "\n" + text,
    ]
    if len(found) > 1:
        a, b = sorted(dice.sample(found, 2), key=lambda x: x.start())
        edits.append(text[: a.start()] + b[0] + text[a.end() : b.start()] + a[0] + text[b.end() :])
    return dice.choice(edits) or "x"


def broken_catalogue(project, locale, limit, dice):
    catalogue, entries = polib.POFile(wrapwidth=0), {}
    for text in catalogues(project, locale):
        charset = regex.search(rb"charset=([\w-]+)", text)[1].decode()
        parsed = polib.pofile(text.decode(charset))
        catalogue.metadata = catalogue.metadata or parsed.metadata
        if parsed.metadata.get("Plural-Forms") == catalogue.metadata.get("Plural-Forms"):
            entries |= {(x.msgid, x.msgctxt): x for x in parsed.translated_entries()}
    catalogue.metadata["Content-Type"] = "text/plain; charset=UTF-8"
    for entry in entries.values() if project not in WHEELS else ():
        entry.flags = ["c-format"] * bool(DIRECTIVE.search(entry.msgid) and "%" in entry.msgid)
    flagged = [
        x for x in entries.values() if any(regex.match("(?!no).*format", y) for y in x.flags)
    ]
    for entry in dice.sample(flagged, min(limit, len(flagged))):
        if not (forms := entry.msgstr_plural):
            entry.msgstr = broken(entry.msgstr, dice)
        else:
            form = dice.choice(list(forms))
            forms[form] = broken(forms[form], dice)
        catalogue.append(entry)
    return catalogue


def verdicts(catalogue):
    """For each entry, what msgfmt says and what `check` says."""
    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        catalogue.save(path := str(Path(folder, "a.po")))
        command = ["msgfmt", "-c", "-o", str(Path(folder, "a.mo")), path]
        said = subprocess.run(command, capture_output=True, text=True, errors="replace").stderr
        blocks = Path(path).read_text("utf-8").split("\n\n")
        entry_at = [k - 1 for k, block in enumerate(blocks) for _ in range(block.count("\n") + 2)]
        theirs, ours = defaultdict(list), defaultdict(list)
        for line, message in regex.findall(r"a\.po:(\d+): (?!warning)(.*)", said):
            theirs[entry_at[int(line) - 1]].append(message)
        for record in PairInput(path).read_unchecked():
            faults = compare_placeholders(*record.located(), record.codes, record.entry).faults
            ours[entry_at[int(record.place.split()[-1]) - 1]] += [x.message for x in faults]
    return [(entry, theirs[k], ours[k]) for k, entry in enumerate(catalogue)]


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--limit", type=int, default=50, help="entries of a project and language")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--show", action="store_true", help="print each disagreement")
    args = options.parse_args()
    dice, results = random.Random(args.seed), defaultdict(list)
    for project in WHEELS + PROJECTS["Debian"][:4]:
        for locale in LOCALES:
            catalogue = broken_catalogue(project, locale, args.limit, dice)
            for entry, theirs, ours in verdicts(catalogue) if catalogue else ():
                for name in (next(x for x in entry.flags if x.endswith("format")), "All"):
                    results[name].append((bool(theirs), bool(ours)))
                if args.show and bool(theirs) != bool(ours):
                    print(entry.flags, repr(entry.msgid_plural or entry.msgid))
                    print("   ", repr(entry.msgstr or entry.msgstr_plural), theirs, ours)
    print_table(
        ["Flag", "Agreement", "Rejected by both", "By msgfmt alone", "By `check` alone"],
        (
            [name, share(a == b for a, b in both)]
            + [str(both.count(x)) for x in ((True, True), (True, False), (False, True))]
            for name, both in sorted(results.items(), key=lambda x: (x[0] == "All", x[0]))
        ),
    )


if __name__ == "__main__":
    main()
