"""Whether `markup` keeps real gettext catalogues valid, with `msgfmt -c` as the judge.

Each catalogue that `msgfmt -c` accepts is tried in two ways. In the first, the translators' tags
are taken out of their translations. In the second, each message with no tags is given some: `<b>`
around a word and `<br/>` before or after another. The links are random, so that tags go anywhere.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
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
    """The lines at which `msgfmt -c` finds an error."""
    run = subprocess.run(["msgfmt", "-c", "-o-", path], capture_output=True, env={"LC_ALL": "C"})
    return set(map(int, re.findall(rb"(?m)^.*?:(\d+):(?! warning)", run.stderr)))


def entries(path):
    return [e.msgstr_plural or {0: e.msgstr} for e in polib.pofile(path)]


def measure(path, change, limit, scratch):
    catalogue = polib.pofile(path, wrapwidth=0)
    translated = catalogue.translated_entries()
    DICE.shuffle(translated)
    catalogue[:] = [entry for entry in translated if change(entry)][:limit]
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
    options.add_argument("folder", type=Path, help="every .po file under it is tried")
    options.add_argument("--limit", type=int, default=100, help="messages of each catalogue")
    args = options.parse_args()
    paths = [str(path) for path in sorted(args.folder.rglob("*.po")) if not rejected(path)]
    print(
        "| Tags | Catalogues | Translations | Given tags | Rejected before | Rejected after "
        "| Newly rejected | Texts changed |"
    )
    print("| --- " * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, change in {"The translators'": take_out, "Planted": plant}.items():
            total = sum((measure(x, change, args.limit, Path(scratch)) for x in paths), Counter())
            print(f"| {name} | {' | '.join(f'{total[k]:,}' for k in range(7))} |")


if __name__ == "__main__":
    main()
