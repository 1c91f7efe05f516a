"""What holds for all the commands, because they share one reader and one guard."""

import os
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from spacy_wordalign.cli import app
from spacy_wordalign.cli import options as opt
from spacy_wordalign.streaming.settings import AlignerSettings

PAIRS = "a b\tc d\t0-0 1-1\n" * 10
FILES = {
    "pairs": PAIRS,
    "source": "a b\n",
    "target": "c d\n",
    "links": "0-0 1-1\n",
    "reverse": "0-0\n",
    "labelled": "a B-PER\nb O\n",
    "weights": "not read",
}
# The arguments, all of whose files are inputs, and an extension that the command writes.
RUNS = {
    "align": ("source --target target --preset weights", "jsonl"),
    "sentences": ("source target --preset weights", "tsv"),
    "evaluate": ("pairs --preset weights", None),
    "score": ("links reverse", None),
    "convert": ("source --target target --links links", "jsonl"),
    "symmetrize": ("links reverse", "align"),
    "project": ("labelled target --links links --preset weights", "spacy"),
    "markup": ("source --target target --preset weights", "txt"),
    "check": ("source --target target --links links --preset weights", "jsonl"),
    "lexicon": ("source --target target --links links --preset weights", "csv"),
    "edits": ("source --target target --links links --preset weights", "jsonl"),
    "show": ("source --target target --links links --preset weights", "html"),
    "train": ("source --target target --links links --dev pairs --preset weights", "safetensors"),
    "adapt": ("source --target target --preset weights", "safetensors"),
}
COMMANDS = typer.main.get_command(app).commands
WRITERS = [name for name, (_, extension) in RUNS.items() if extension]


@pytest.fixture
def fails(tmp_path, monkeypatch):
    """Run a command that must stop before it loads a model or changes a file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(AlignerSettings, "load_pipeline", lambda *_, **__: pytest.fail("loaded"))
    for name, text in FILES.items():
        Path(name).write_text(text)

    def fails(command):
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert result.exit_code and {p: p.read_bytes() for p in tmp_path.iterdir()} == before
        return result.stderr

    return fails


def test_every_command_is_tried():
    assert {*RUNS, "init"} == set(COMMANDS)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("name", WRITERS)
def test_no_command_replaces_an_input(fails, name, link):
    arguments, extension = RUNS[name]
    for file in FILES.keys() & arguments.split():
        link(file, f"{file}.{extension}")
        assert "already an input" in fails(f"{name} {arguments} -o {file}.{extension}"), file


@pytest.mark.parametrize("name", WRITERS)
def test_an_extension_that_cannot_be_honoured_is_refused(fails, name):
    assert "out.xlsx" in fails(f"{name} {RUNS[name][0]} -o out.xlsx")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[Script Info]\nTitle: Hello\n", "subtitles"),
        (b"\x1f\x8b\x08\x00 cut short", "compressed data is damaged"),
    ],
    ids=["subtitles", "gzip"],
)
@pytest.mark.parametrize("name", RUNS)
def test_every_command_opens_its_input_through_the_one_reader(fails, name, content, cause):
    arguments, extension = RUNS[name]
    Path(arguments.split()[0]).write_bytes(content)
    output = f" -o out.{extension}" if extension else ""
    assert cause in fails(f"{name} {arguments.removesuffix(' --preset weights')}{output}")


@pytest.mark.parametrize("name", [name for name in RUNS if name not in ("sentences", "project")])
def test_commands_that_read_pairs_take_the_same_options(name):
    flags = {flag for parameter in COMMANDS[name].params for flag in parameter.opts}
    assert {"--input-format", "--columns", "--delimiter", "--header", "--encoding"} <= flags


def test_a_command_may_redeclare_or_leave_out_a_shared_option():
    seen, single = [], typer.Typer()

    @single.command()
    @opt.expand(without=["links"])
    def command(encoding: str = "cp1252", *, inputs: opt.InputOptions):
        seen.append((encoding, inputs.encoding, inputs.delimiter))

    assert CliRunner().invoke(single, "--links a").exit_code == 2
    CliRunner().invoke(single, "--delimiter ';'")
    assert seen == [("cp1252", "cp1252", ";")]
