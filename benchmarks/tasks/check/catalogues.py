"""How many entries of released PO catalogues `check` flags, in ten languages.

No preset trains on these projects. Sphinx and django-allauth come from their wheels. The others are
the catalogues that Debian's packages have installed, which `msgunfmt` gives without format flags.
`--dev` takes the projects on which thresholds are chosen. `--show N` prints N flagged entries.
"""

import random
import subprocess
import warnings
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from benchmarks.tasks.cached_aligner import parser
from benchmarks.tasks.check.checking import Checking, print_findings, print_table, share
from scripts.corpora.catalogues import wheel_of
from spacy_wordalign.formats.reading import PairInput

LOCALES = ["de", "es", "fr", "ja", "ko", "pl", "pt_BR", "ru", "tr", "zh_CN"]
PROJECTS = {"wheel": ["sphinx"], "Debian": ["bash", "coreutils", "dpkg", "glib20", "gtk30"]}
DEV_PROJECTS = {"wheel": ["django_allauth"], "Debian": ["apt", "gtk20", "shadow", "tar", "wget"]}
INSTALLED = Path("/usr/share/locale")


def catalogues(project, locale):
    """The text of each of a project's PO files."""
    compiled = INSTALLED / locale / "LC_MESSAGES" / f"{project}.mo"
    if project not in (*PROJECTS["Debian"], *DEV_PROJECTS["Debian"]):
        ends = tuple(f"/{x}/LC_MESSAGES" for x in (locale, locale.replace("zh_CN", "zh_Hans")))
        with ZipFile(wheel_of(project)) as files:
            names = [x for x in sorted(files.namelist()) if x.endswith(".po")]
            yield from (files.read(x) for x in names if x.rpartition("/")[0].endswith(ends))
    elif compiled.exists():
        yield subprocess.run(["msgunfmt", compiled], capture_output=True, check=True).stdout


def reviewed_entries(project, locale):
    """The records of each entry that is translated and not fuzzy."""
    entries = defaultdict(list)
    for text in catalogues(project, locale):
        with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            (path := Path(folder, "a.po")).write_bytes(text)
            for x in PairInput(path).read_unchecked():
                if x.target and x.source and "fuzzy" not in x.extra:
                    named = replace(x, place=project, source_lang="en", target_lang=locale)
                    entries[x.entry.msgid, x.extra.get("context")].append(named)
    return list(entries.values())


def sample(projects, locale, limit):
    entries = [entry for project in projects for entry in reviewed_entries(project, locale)]
    return random.Random(locale).sample(entries, min(limit, len(entries)))


def main():
    options = parser(__doc__, "entries of each language and origin (default: 200)")
    options.add_argument("--dev", action="store_true")
    options.add_argument("--show", type=int, default=0)
    args = options.parse_args()
    checking, origins = Checking(args), DEV_PROJECTS if args.dev else PROJECTS
    results = defaultdict(list)
    for locale in LOCALES:
        for origin, projects in origins.items():
            entries = sample(projects, locale, args.limit or 200)
            pairs = iter(checking.checked(record for entry in entries for record in entry))
            for entry in entries:
                flagged = [pair for pair in [next(pairs) for _ in entry] if pair.faults]
                for key in ((x, y) for x in (locale, "All") for y in (origin, "All")):
                    results[key].append(flagged)
    columns = [*origins, "All"]
    print_table(
        ["Language", origins["wheel"][0], *columns[1:]],
        ([x, *(share(results[x, y]) for y in columns)] for x in (*LOCALES, "All")),
    )
    flagged = [pairs[0] for pairs in results["All", "All"] if pairs]
    print(Counter(kind for pair in flagged for kind in {fault.kind for fault in pair.faults}))
    for pair in random.Random(0).sample(flagged, min(args.show, len(flagged))):
        print_findings(pair)


if __name__ == "__main__":
    main()
