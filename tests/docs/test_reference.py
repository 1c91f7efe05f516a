import pkgutil
import re

import catalogue
import pytest
import typer

from scripts.manual.markdown import docstring
from scripts.manual.pages import FOLDER, MODULES, pages
from spacy_wordalign.cli import app
from spacy_wordalign.formats.registry import READABLE, WRITABLE

COMMANDS = typer.main.get_command(app).commands


def sections(page):
    parts = re.split(r"(?m)^#{2,3} (.*)\n", (FOLDER / page).read_text("utf-8"))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def test_the_generated_pages_are_up_to_date():
    stale = [name for name, text in pages().items() if (FOLDER / name).read_text("utf-8") != text]
    assert not stale, "Run `python -m scripts.manual`."


@pytest.mark.parametrize("module", MODULES)
def test_every_public_name_is_described(module):
    described = sections("python.md")
    for name in pkgutil.resolve_name(module).__all__:
        assert re.search(r"```\n\n[^#\s]", described.get(name, "").partition("####")[0]), name


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_described_with_all_its_flags(name):
    listed = set(re.findall(r"`(-[\w-]+)", sections("cli.md")[name]))
    options = [x for x in COMMANDS[name].params if x.param_type_name == "option" and not x.hidden]
    assert {flag for x in options for flag in x.opts + x.secondary_opts} <= listed
    assert [x.name for x in COMMANDS[name].params if not x.help and not x.hidden] == []


def test_every_registered_name_and_setting_is_described():
    page = (FOLDER / "config.md").read_text("utf-8")
    names = [key[-1] for key in catalogue.REGISTRY if key[-1].startswith("spacy-wordalign.")]
    assert names and [name for name in names if f'"{name}"' not in page] == []
    assert re.findall(r"(?m)^\| `(\w+)` .*\|  \|$", page) == []


def test_every_format_is_described():
    page = (FOLDER / "formats.md").read_text("utf-8")
    assert [name for name in {*READABLE, *WRITABLE} if f"`{name}`" not in page] == []


def test_a_paragraph_of_fields_becomes_a_table():
    def function():
        """Writes a<b or `<c>`.

        note: this paragraph is
        running text.

        one, two: either a | b
            or c.
        """

    assert docstring(function).splitlines() == [
        "Writes a&lt;b or `<c>`.",
        "",
        "note: this paragraph is",
        "running text.",
        "",
        "| Name | Meaning |",
        "| --- | --- |",
        r"| `one`, `two` | Either a \| b or c. |",
    ]
