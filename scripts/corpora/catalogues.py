"""Interface text: the translation catalogues of Python packages under permissive licences."""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import polib

# The presets train on Django and Wagtail. django-allauth is for choosing, and Sphinx for reporting.
PROJECTS = {
    "django": "5.2.7",  # BSD 3-Clause, by the Django Software Foundation and its translators
    "wagtail": "7.1.1",  # BSD 3-Clause, by Torchbox and Wagtail's translators
    "django_allauth": "65.13.0",  # MIT, by Raymond Penners and contributors
    "sphinx": "8.2.3",  # BSD 2-Clause, by the Sphinx team and its translators
}
WHEELS = Path("corpus/wheels")

_CATALOGUE = re.compile(r"(?!.*/tests?/).*/locale/([^/]+)/LC_MESSAGES/[^/]+\.po")
_PLAIN = re.compile(r"[^%{}<>\n]{2,160}")  # no placeholder and no markup


@cache
def translations(project: str) -> dict[str, dict[str, str]]:
    """For each locale, its finished translations of plain English strings."""
    found: dict[str, dict[str, str]] = {}
    with ZipFile(wheel_of(project)) as wheel:
        for name in sorted(wheel.namelist()):
            if (match := _CATALOGUE.fullmatch(name)) and not match[1].startswith("en"):
                for entry in polib.pofile(wheel.read(name).decode()).translated_entries():
                    texts = entry.msgid.strip(), entry.msgstr.strip()
                    if texts[0] != texts[1] and all(map(_PLAIN.fullmatch, texts)):
                        found.setdefault(match[1], {}).setdefault(*texts)
    return found


def wheel_of(project: str) -> Path:
    """The wheel, which is downloaded if it is not there yet."""
    path = WHEELS / f"{project}-{PROJECTS[project]}-py3-none-any.whl"
    if not path.exists():
        options = ["--quiet", "--no-deps", "--only-binary", ":all:", "--dest", str(WHEELS)]
        requirement = f"{project}=={PROJECTS[project]}"
        subprocess.run([sys.executable, "-m", "pip", "download", *options, requirement], check=True)
    return path
