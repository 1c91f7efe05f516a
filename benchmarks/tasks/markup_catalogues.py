"""Whether `markup` keeps real gettext catalogues valid, with `msgfmt -c` as the judge.

Each catalogue is tried in two ways. In the first, the translators' tags
are taken out of their translations. In the second, each message with no tags is given some: `<b>`
around a word and `<br/>` before or after another. The links are random, so that tags go anywhere.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from copy import copy
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import polib

from spacy_wordalign import WordAlignment
from spacy_wordalign.formats.localisation import editable_po
from spacy_wordalign.formats.localisation.messages import tags_in
from spacy_wordalign.formats.source import open_source
from spacy_wordalign.tasks.markup.units import transfer_units

DICE = random.Random(0)


def random_links(pairs):
    return [
        WordAlignment((i, DICE.randrange(len(target))) for i in range(len(source)))
        for source, target in pairs
    ]


def without_tags(text):
    for tag in reversed(tags_in(text)):
        text = text[: tag.start()] + text[tag.end() :]
    return text


def take_out(entry):
    if tags_in(entry.msgid):
        entry.msgstr = without_tags(entry.msgstr)
        entry.msgstr_plural = {k: without_tags(x) for k, x in entry.msgstr_plural.items()}
        return True


def plant(entry):
    words = list(re.finditer(r"(?<!\S)[^\W\d_]+(?!\S)", entry.msgid))
    if words and not tags_in(entry.msgid) and not entry.msgid_plural:
        start, end = DICE.choice(words).span()
        text = f"{entry.msgid[:start]}<b>{entry.msgid[start:end]}</b>{entry.msgid[end:]}"
        k = DICE.choice([k for word in re.finditer(r"\S+", text) for k in word.span()])
        entry.msgid = f"{text[:k]}<br/>{text[k:]}"
        return True


def rejected(path):
    """The numbers of the entries in which `msgfmt -c` finds an error."""
    run = subprocess.run(["msgfmt", "-c", "-o-", path], capture_output=True, env={"LC_ALL": "C"})
    lines = Path(path).read_bytes().split(b"\n")
    faults = map(int, re.findall(rb"(?m)^[^:]*:(\d+):(?!\d*:? warning)", run.stderr))
    return {sum(line.startswith(b"msgid ") for line in lines[:k]) for k in faults}


def entries(path):
    return [e.msgstr_plural or {0: e.msgstr} for e in polib.pofile(path)]


def load(path):
    """A compiled catalogue has lost its flags, and is taken to be a C program's."""
    if path.suffix == ".po":
        return polib.pofile(path, wrapwidth=0)
    text = subprocess.check_output(["msgunfmt", path])
    text = subprocess.check_output(["msgconv", "--to-code=UTF-8"], input=text)
    catalogue = polib.pofile(text.decode(), wrapwidth=0)
    for entry in catalogue:
        entry.flags = ["c-format"] * ("%" in entry.msgid)
    return catalogue


def measure(original, change, limit, scratch):
    translated = original.translated_entries()
    DICE.shuffle(translated)
    catalogue = polib.POFile(wrapwidth=0, encoding=original.encoding)
    catalogue.metadata = original.metadata
    catalogue.extend(islice(filter(change, map(copy, translated)), limit))
    before, after = str(scratch / "in.po"), scratch / "out.po"
    catalogue.save(before)
    with open_source(before) as source:
        file = editable_po.read(source)
    aligner = SimpleNamespace(align_words=random_links)
    units = [unit for unit in file.units if unit.state == "plain"]
    if not units:
        return Counter()
    options = {"source_lang": "und", "target_lang": "und", "native_codes": None}
    outcomes = list(transfer_units(lambda: aligner, units, **options))
    done = [(outcome.unit, outcome.insertions) for outcome in outcomes if outcome.result]
    after.write_bytes(file.with_tags(done))
    changed = sum(
        without_tags(new[form]) != without_tags(old[form])
        for old, new in zip(entries(before), entries(str(after)), strict=True)
        for form in old
    )
    was, now = rejected(before), rejected(after)
    counts = len(units), len(done), len(was), len(now), len(now - was), changed
    return Counter(dict(enumerate((1, *counts))))


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("files", nargs="+", type=Path, help=".po or .mo files")
    options.add_argument("--limit", type=int, default=50, help="messages of each catalogue")
    args = options.parse_args()
    changes = {"The translators'": take_out, "Planted": plant}
    totals = {name: Counter() for name in changes}
    with tempfile.TemporaryDirectory() as scratch:
        for catalogue in map(load, args.files):
            for name, change in changes.items():
                totals[name] += measure(catalogue, change, args.limit, Path(scratch))
    print(
        "| Tags | Catalogues | Translations | Given tags | Rejected before | Rejected after "
        "| Newly rejected | Texts changed |"
    )
    print("| --- " * 8 + "|")
    for name, total in totals.items():
        print(f"| {name} | {' | '.join(f'{total[k]:,}' for k in range(7))} |")


if __name__ == "__main__":
    main()
